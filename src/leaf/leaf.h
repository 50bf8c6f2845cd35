/* The 0/1 leaf: the solver for a plain knapsack. After the first selections, reductions take turns
 * with ever larger cores and with the techniques for structure, until the incumbent meets the bound
 * or Hirschberg's recursion solves all that is left. */
#ifndef PN_LEAF_LEAF_H
#define PN_LEAF_LEAF_H

#include "model/leaf_call.h"

/* The one pn_leaf_solver. */
pn_outcome pn_solve_leaf(pn_leaf_call *call);

#endif
