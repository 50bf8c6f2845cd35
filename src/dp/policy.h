/* A policy is all that Hirschberg's recursion (recursion.h) knows of its subproblems: where it
 * ends, which bounds it applies before a sweep, and in which form of row it sweeps. The caller
 * chooses one for the whole recursion. */
#ifndef PN_DP_POLICY_H
#define PN_DP_POLICY_H

#include "model/subproblem.h"

union pn_dp_problem;
struct pn_sweep;

typedef struct pn_policy {
    /* The number of items or stages. */
    size_t (*size)(const union pn_dp_problem *problem);
    /* Whether that is so few that the base case is sure to apply. */
    bool (*is_small)(const union pn_dp_problem *problem);
    /* Solves a subproblem that needs no rows. Any other stays PN_OPEN. */
    pn_outcome (*base_case)(union pn_dp_problem *problem);
    /* Points the sweep at the subproblem, and applies bounds. PN_OPEN unless they settle it, or a
     * limit is reached. */
    pn_outcome (*prepare)(union pn_dp_problem *problem, struct pn_sweep *sweep);
    const struct pn_row_form *form; /* NULL for whichever is best at each subproblem */
    /* The rows of two halves together never take more memory than their parent's did. */
    bool halves_fit_together;
} pn_policy;

/* For 0/1 items: fixes items and drops states by bounds, and chooses a form for each subproblem. */
extern const pn_policy pn_pruning_policy;

/* For 0/1 items: dense rows only, with nothing fixed and no state dropped. That takes O(n W) time,
 * in the memory of two rows. */
extern const pn_policy pn_dense_policy;

/* For the stages of a core: option rows. */
extern const pn_policy pn_stage_policy;

#endif
