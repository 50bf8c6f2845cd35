/* The 0/1 leaf: the solver for a plain knapsack. After the first selections, reductions take turns
 * with ever larger cores and with the techniques for structure, until the incumbent meets the bound
 * or Hirschberg's recursion solves all that is left. */
#ifndef PN_LEAF_LEAF_H
#define PN_LEAF_LEAF_H

#include "model/leaf_call.h"

/* A pn_leaf_solver. */
pn_outcome pn_solve_leaf(pn_leaf_call *call);

/* The same by the recursion alone, on dense rows of all the items. It takes no limit on work. */
pn_outcome pn_solve_leaf_densely(pn_leaf_call *call);

static inline bool pn_wants_dense_rows(const pn_run *run) {
    return run->options.method == PANNIER_METHOD_DENSE;
}

#endif
