/* Postsolve: undoes presolve, and writes a pool's selections as the ranks of a result (result.h).
 * Each rank has its changes and the value that the search gave it, in the caller's sign.
 *
 * Neither function returns NULL, and the run must not halt during them. A selection that breaks the
 * structure that presolve built, such as a group, gives a failed result. */
#ifndef PN_API_POSTSOLVE_H
#define PN_API_POSTSOLVE_H

#include "api/index_map.h"
#include "api/plain_root.h"
#include "model/pool.h"

/* Joins the leaf's pieces into copies of items. If the search has ended with no selection, the
 * greedy fallback makes one, and may lower the pool's bound. */
pannier_result *pn_postsolve_plain(const pn_plain_root *root, pn_pool *pool, pn_outcome outcome);

/* Sorts the pool, and maps its items back to the caller's positions. */
pannier_result *pn_postsolve_model(const pn_index_map *map, pn_pool *pool);

#endif
