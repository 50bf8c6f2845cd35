/* One step of the recursion: reduce, sweep, join. */
#ifndef PN_DP_SPLIT_H
#define PN_DP_SPLIT_H

#include "dp/form.h"
#include "dp/policy.h"

/* Fixes some of the items, which are sorted by weight with equal ones in the order of their ids.
 * With PN_FOUND, the rest are in the halves; a leaf has empty ones. Adds to `work`. */
pn_outcome pn_split(const pn_policy *policy, pn_subproblem *sub, pn_halves *halves, double *work);

#endif
