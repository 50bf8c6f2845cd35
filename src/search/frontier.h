/* The best value at every budget, from one sweep with no bounds. */
#ifndef PN_FRONTIER_H
#define PN_FRONTIER_H

#include "problem/item.h"

/* Returns room for `count` points, or NULL. */
typedef pannier_point *pn_point_store(void *context, size_t count);

/* Stores the points where the value rises; with options.points, only the last one within each of
 * that many budgets. Overwrites the items. If it fails, the run has stopped. */
void pn_sweep_frontier(pn_run *run, pn_item *items, size_t n, int64_t capacity,
                       pn_point_store *store, void *context);

#endif
