/* A model with no groups, as a plain knapsack under one side of its first constraint. An item
 * that is taken for its negative weight starts in, and the knapsack chooses what to put back. */
#ifndef PN_SEARCH_KNAPSACK_RELAXATION_H
#define PN_SEARCH_KNAPSACK_RELAXATION_H

#include "model/model.h"
#include "search/frontier.h"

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

/* pn_trace_frontier under the high side, with every point. */
pn_outcome pn_trace_plain_frontier(const pn_model *c, pn_point_store *store, void *context,
                                   pannier_point *origin);

#endif
