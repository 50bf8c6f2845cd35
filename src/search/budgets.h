/* Points of the frontier by a search at each budget, for when that costs less than a sweep. */
#ifndef PN_BUDGETS_H
#define PN_BUDGETS_H

#include "model/subproblem.h"

/* The one of this rank among `count` budgets that are spread evenly up to the capacity. */
static inline int64_t pn_budget_at(int64_t capacity, size_t rank, size_t count) {
    return count > 1 ? (int64_t)((pn_wide)capacity * rank / (count - 1)) : capacity;
}

/* The first of those budgets that is at least `weight`. */
static inline int64_t pn_budget_for(size_t points, int64_t capacity, int64_t weight) {
    pn_wide steps = (pn_wide)points - 1;
    if (steps < 0 || steps >= capacity)
        return weight;
    if (steps == 0)
        return capacity;
    return (int64_t)((weight * steps + capacity - 1) / capacity * capacity / steps);
}

/* Sets each point to the best value within its budget, at the least weight that has that value. The
 * items may be in any order, and stay in it. PN_FOUND, PN_STOPPED or PN_NO_MEMORY. */
pn_outcome pn_search_budgets(const pn_subproblem *sub, int64_t capacity, pannier_point *points,
                             size_t count);

#endif
