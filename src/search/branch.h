/* Searches the two cases of the cardinality bound apart. */
#ifndef PN_BRANCH_H
#define PN_BRANCH_H

#include "reduce/reducer.h"

/* The reducer has its branches. Returns as pn_search. */
pn_outcome pn_branch(pn_reducer *r);

#endif
