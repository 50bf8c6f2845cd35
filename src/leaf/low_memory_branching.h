/* What a memory limit leads to: branch and bound on the items that are costliest to change, until
 * the search of the rest fits. */
#ifndef PN_LEAF_LOW_MEMORY_BRANCHING_H
#define PN_LEAF_LOW_MEMORY_BRANCHING_H

#include "model/leaf_call.h"
#include "presolve/reducer.h"

/* Returns as pn_search. PN_NO_MEMORY means that not even a small search fits. */
pn_outcome pn_branch_on_items(pn_reducer *r, pn_leaf_solver *solve_leaf);

#endif
