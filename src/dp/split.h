/* One level of Hirschberg's recursion: try the base case, apply bounds, sweep two rows, and join
 * them. The rows are freed before it returns. */
#ifndef PN_DP_SPLIT_H
#define PN_DP_SPLIT_H

#include "dp/halves.h"
#include "dp/policy.h"

/* Decides some of a subproblem's items or stages. With PN_FOUND the rest, if any, are in the
 * halves. Sets `work`. */
pn_outcome pn_split(pn_run *run, const pn_policy *policy, pn_dp_problem *problem, pn_halves *halves,
                    double *work);

#endif
