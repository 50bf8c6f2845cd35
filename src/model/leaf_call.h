/* One call to the 0/1 leaf (leaf/leaf.h). A plain problem, a node's relaxation, a budget of the
 * frontier and a technique that rewrites the items all describe their knapsack this way. */
#ifndef PN_MODEL_LEAF_CALL_H
#define PN_MODEL_LEAF_CALL_H

#include "model/pool.h"

typedef struct pn_leaf_call {
    /* Every item fits the capacity, the ids run from 0, and there are no flags yet. The items
     * are overwritten. */
    pn_subproblem knapsack;
    pn_wide cutoff;  /* only selections worth this much are sought */
    pn_wide ceiling; /* if positive, the search may end at a selection that is worth this much */
    int64_t step;    /* as in pn_pool, like the next two */
    int64_t origin;
    bool reported;
    double work_limit; /* INFINITY for none */
    unsigned depth; /* of leaf calls around this one, which limits the techniques for structure */
    /* The answer. The caller ends the pool, whatever the outcome. */
    pn_pool pool;
    double work;
} pn_leaf_call;

/* PN_NONE is the proof: no selection is left that reaches the pool's cutoff, so the pool's own, if
 * it has one, is optimal. PN_OPEN at the work limit; or a failure. */
typedef pn_outcome pn_leaf_solver(pn_leaf_call *call);

#endif
