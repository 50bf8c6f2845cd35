/* The base case of Hirschberg's recursion for 0/1 items: they all fit, or they are so few that
 * trying every subset is faster than sweeping two rows. */
#ifndef PN_DP_BASE_CASE_H
#define PN_DP_BASE_CASE_H

#include "model/subproblem.h"

/* Solves such a subproblem, sorted by weight and with its total set, by fixing every item:
 * PN_FOUND, PN_NONE or PN_STOPPED. Any other stays PN_OPEN. */
pn_outcome pn_solve_base_case(pn_subproblem *sub);

#endif
