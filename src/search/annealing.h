/* Simulated annealing among the cheapest changes, for a good selection where a proof is far off.
 * Limits may be broken on the way, for a fine that follows how often they are. It proves nothing.
 */
#ifndef PN_SEARCH_ANNEALING_H
#define PN_SEARCH_ANNEALING_H

#include "bound/lagrangian.h"
#include "model/pool.h"

/* For a pool with the lagrangian's base. It makes about this many moves, among `breadth` times as
 * many changes as suit items of like size. False if memory runs out
 * or the run halts; what it has found by then is still offered. */
bool pn_anneal(const pn_model *c, const pn_lagrangian *lagrangian, pn_pool *pool, double moves,
               size_t breadth);

#endif
