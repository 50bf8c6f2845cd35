/* The best value at every budget, from one sweep with no bounds; or at a few, by a search of each.
 */
#ifndef PN_FRONTIER_H
#define PN_FRONTIER_H

#include "model/subproblem.h"

/* Returns room for `count` points, or NULL. */
typedef pannier_point *pn_point_store(void *context, size_t count);

/* Stores the points where the value rises; with options.points, only the last one within each of
 * that many budgets. Returns PN_FOUND, PN_STOPPED or PN_NO_MEMORY. The subproblem needs no flags.
 */
pn_outcome pn_trace_frontier(pn_subproblem sub, pn_point_store *store, void *context);

#endif
