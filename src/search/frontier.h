/* The frontier: the best value at every budget up to the capacity, as the points at which it rises.
 *
 * The last row of the dynamic program lists just those points (Nemhauser and Ullmann, 1969), so one
 * sweep with no bounds finds them all. The row is an option row if the items are in groups, and
 * otherwise whichever form the 0/1 leaf would choose. If options.points asks for only a few evenly
 * spread budgets, a sweep that would be long gives way to a search of each: by the leaf for a 0/1
 * knapsack (budgets.h), and for groups by the caller (scenario/budget_solves.h). */
#ifndef PN_SEARCH_FRONTIER_H
#define PN_SEARCH_FRONTIER_H

#include "search/budgets.h"

/* Returns room for `count` points, or NULL. */
typedef pannier_point *pn_point_store(void *context, size_t count);

/* Stores the points, from the lightest selection on. With options.points, only the last one within
 * each budget is stored. Returns PN_FOUND, PN_STOPPED or PN_NO_MEMORY, or PN_OPEN if a sweep of
 * groups gives way. */
pn_outcome pn_trace_frontier(pn_frontier_problem problem, pn_point_store *store, void *context);

#endif
