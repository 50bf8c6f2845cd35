/* What a memory limit leads to: depth-first branch and bound on the items that are costliest to
 * flip, with a call to the leaf for the rest once that may fit. Each level halves the rows at best,
 * and doubles the time at worst. It needs O(n) memory for all its nodes together. */
#ifndef PN_LEAF_LOW_MEMORY_BRANCHING_H
#define PN_LEAF_LOW_MEMORY_BRANCHING_H

#include "model/leaf_call.h"
#include "presolve/reducer.h"

/* Returns as a pn_leaf_solver does. PN_NO_MEMORY means that not even a small search fits. */
pn_outcome pn_branch_on_items(pn_reducer *r, pn_leaf_solver *solve_leaf);

#endif
