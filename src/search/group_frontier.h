/* The best value at every budget, for a model whose only constraint is a capacity. */
#ifndef PN_SEARCH_GROUP_FRONTIER_H
#define PN_SEARCH_GROUP_FRONTIER_H

#include "model/model.h"
#include "search/frontier.h"

/* As pn_trace_frontier, from the least weight that the groups allow. Some selection fits, and the
 * weights are not negative. With options.points, the budgets are spread from 0 to `capacity`. The
 * store is called once; the count that it returns may be less than it asked for. */
pn_outcome pn_trace_rule_frontier(const pn_model *c, int64_t capacity, pn_point_store *store,
                                  void *context, size_t *count);

#endif
