/* A policy tells Hirschberg's recursion how to treat each of its subproblems: which bounds to apply
 * before a sweep, and which forms of row to sweep with. The caller chooses one for the whole
 * recursion. */
#ifndef PN_DP_POLICY_H
#define PN_DP_POLICY_H

#include "model/subproblem.h"

struct pn_sweep;

typedef struct pn_policy {
    /* Applies bounds before the rows are swept. PN_OPEN unless they settle the subproblem, or it
     * fails. */
    pn_outcome (*bound)(struct pn_sweep *sweep);
    const struct pn_row_form *form; /* NULL for whichever is best at each subproblem */
    /* The rows of two halves together never take more memory than their parent's did. */
    bool halves_fit_together;
} pn_policy;

/* Fixes items and drops states by bounds, and chooses a form of row for each subproblem. */
extern const pn_policy pn_pruning_policy;

/* Dense rows only, with nothing fixed and no state dropped: O(n W) time, in the memory of two rows.
 */
extern const pn_policy pn_dense_policy;

#endif
