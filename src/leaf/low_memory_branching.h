/* What rows that do not fit lead to: depth-first branch and bound on the items that are costliest
 * to flip, with a call to the leaf for the rest once that may fit. Each level halves the rows at
 * best, and doubles the time at worst. It needs O(n) memory for all its nodes together. */
#ifndef PN_LEAF_LOW_MEMORY_BRANCHING_H
#define PN_LEAF_LOW_MEMORY_BRANCHING_H

#include "leaf/leaf_search.h"

/* Returns as a pn_leaf_step does. Like a sweep, it is abandoned when a technique for structure is
 * due, and later starts again with more work. PN_NO_MEMORY if not even a small search fits. */
pn_outcome pn_branch_on_items(pn_leaf_search *leaf);

#endif
