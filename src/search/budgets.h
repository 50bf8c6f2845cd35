/* A few points of a 0/1 knapsack's frontier, by a search at each of options.points evenly spread
 * budgets. The searches run as tasks. Each finds the best value within its budget, and then the
 * least weight with that value: lexicographic optimisation, as in the epsilon-constraint method for
 * two objectives. */
#ifndef PN_SEARCH_BUDGETS_H
#define PN_SEARCH_BUDGETS_H

#include "model/model.h"

/* What a frontier is traced for. No weight is negative, and some selection fits. */
typedef struct pn_frontier_problem {
    pn_run *run;
    int64_t capacity; /* the last budget */
    /* Just one of these is set. */
    pn_subproblem *knapsack; /* it needs no flags, and its items are overwritten */
    const pn_model *model;   /* its only constraint is the capacity */
    pn_state origin;         /* the totals of what is taken besides; zero from the caller */
} pn_frontier_problem;

/* The first budget that is at least `weight`. With s = points - 1, budget k is floor(W k / s), so
 * k = ceil(weight s / W). If the budgets are not few, every weight is one. */
static inline int64_t pn_budget_for(const pn_frontier_problem *problem, int64_t weight) {
    pn_wide steps = (pn_wide)problem->run->options.points - 1;
    int64_t capacity = problem->capacity;
    if (steps < 0 || steps >= capacity)
        return weight;
    if (steps == 0)
        return capacity;
    return (int64_t)((weight * steps + capacity - 1) / capacity * capacity / steps);
}

/* For a knapsack: writes a point, less the origin, for each budget that some selection fits, and
 * sets their number. False if memory runs out or the run halts. */
bool pn_search_budgets(const pn_frontier_problem *problem, pn_state *points, size_t *count);

#endif
