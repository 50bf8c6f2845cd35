/* Searches the two cases of the cardinality bound apart (Martello and Toth, 1997): a selection has
 * at most as many items as the greedy prefix, or more. Each case has multipliers of its own, which
 * fix far more items than the linear bound does for both together. */
#ifndef PN_LEAF_CARDINALITY_BRANCHING_H
#define PN_LEAF_CARDINALITY_BRANCHING_H

#include "leaf/leaf_search.h"

/* The search's reducer has the two cases. Returns as pn_leaf_step, with PN_OPEN only if no work is
 * left. */
pn_outcome pn_branch_on_cardinality(pn_leaf_search *search, pn_leaf_step *step);

#endif
