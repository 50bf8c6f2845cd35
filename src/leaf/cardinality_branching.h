/* Searches the two cases of the cardinality bound apart. */
#ifndef PN_LEAF_CARDINALITY_BRANCHING_H
#define PN_LEAF_CARDINALITY_BRANCHING_H

#include "leaf/leaf_search.h"

/* Its reducer has the branches. Returns as pn_leaf_step, with PN_OPEN only if no work is left. */
pn_outcome pn_branch_on_cardinality(pn_leaf_search *searcher, pn_leaf_step *step);

#endif
