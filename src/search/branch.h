/* Searches the two cases of the cardinality bound apart. */
#ifndef PN_BRANCH_H
#define PN_BRANCH_H

#include "search/search.h"

/* Its reducer has the branches. Returns as pn_search_step, with PN_OPEN only if no work is left. */
pn_outcome pn_branch(pn_searcher *searcher);

#endif
