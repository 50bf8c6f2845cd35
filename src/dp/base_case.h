/* Where the recursion ends. */
#ifndef PN_DP_BASE_CASE_H
#define PN_DP_BASE_CASE_H

#include "model/subproblem.h"

/* Solves a subproblem, sorted by weight, whose items all fit or are few enough to enumerate, by
 * fixing them all. Any other stays PN_OPEN. */
pn_outcome pn_solve_base_case(pn_subproblem *sub);

#endif
