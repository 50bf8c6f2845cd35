/* The 0/1 leaf: the solver for a plain knapsack. After the first selections come reductions and
 * ever larger cores, until the incumbent meets the bound. */
#ifndef PN_LEAF_LEAF_H
#define PN_LEAF_LEAF_H

#include "model/leaf_call.h"

/* The one pn_leaf_solver. */
pn_outcome pn_solve_leaf(pn_leaf_call *call);

#endif
