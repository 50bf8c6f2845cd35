/* A model with no groups, as a plain knapsack under one side of its first constraint. An item
 * that is taken for its negative weight starts in, and the knapsack chooses what to put back. */
#ifndef PN_SEARCH_KNAPSACK_RELAXATION_H
#define PN_SEARCH_KNAPSACK_RELAXATION_H

#include "model/model.h"

typedef struct pn_plain {
    const pn_model *c;
    int side;     /* 1 to obey the high side, -1 the low one */
    bool nearest; /* the best selection is the one nearest that side, whatever its value */
    bool whole;   /* it is all that the call asks, so it obeys the gap and reports progress */
    double work_limit;
    pn_wide target; /* only selections worth this much are sought */
    /* Out. With `nearest`, the bound is on the weight times the side. */
    pn_wide bound;
    bool found; /* whether it has set the picks, one for each group */
    pn_assignment *assignments;
} pn_plain;

/* Whether the numbers fit the plain solver. */
bool pn_can_be_plain(const pn_plain *plain);

/* PN_NONE once the bound is final; PN_OPEN if the allowance runs out; or a failure. */
pn_outcome pn_search_plain(pn_plain *plain);

/* For the frontier: the knapsack under the high side, and the value of the lightest selection, from
 * which it starts. False if memory runs out or the run halts. Either way the caller frees `items`
 * and `copies`, which have `ids` places each. */
bool pn_load_knapsack(const pn_model *model, pn_subproblem *sub, int64_t *origin);

#endif
