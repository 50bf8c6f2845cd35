/* Hirschberg's recursion (1975), as Maczan applied it to the knapsack (arXiv 2608.08740). It finds
 * an optimal selection in the memory of two rows, where the textbook keeps the whole table.
 *
 * Two halves of the items are swept into two rows, f and g. The optimum is the greatest
 * f(c) + g(W - c), and that c tells each half its share of the capacity and of the value. The rows
 * are freed, and each half is solved for its share in the same way. The two shares total W, so
 * each level of dense rows costs half of the one above, and all levels together twice one sweep.
 *
 * There is one recursion for every form of row (form.h). What differs between 0/1 items and the
 * stages of a core is in a policy (policy.h). */
#ifndef PN_DP_RECURSION_H
#define PN_DP_RECURSION_H

#include "dp/policy.h"

typedef struct pn_solution {
    pn_outcome outcome; /* with PN_FOUND, the subproblem's flags are the selection */
    int64_t optimum;    /* negative if unknown; a join can prove it before a later failure */
    double work;        /* in sparse states; the same on any number of threads */
} pn_solution;

/* Solves a 0/1 knapsack, by pn_pruning_policy or pn_dense_policy. The items are sorted by weight,
 * and their ids ascend. It overwrites them. */
pn_solution pn_recurse(pn_subproblem root, const pn_policy *policy);

/* Recovers the flips behind a state of an option row; see halves.h. PN_FOUND, PN_STOPPED or
 * PN_NO_MEMORY. */
struct pn_stage_problem;
pn_outcome pn_recurse_stages(const struct pn_stage_problem *root);

/* For a form whose rows do not depend on each other: sweeps each as a task, which may leave more
 * tasks in the sweep's group. `work` is for all of them. False if any fails, or the run halts. */
struct pn_sweep;
typedef bool pn_half_sweeper(struct pn_sweep *sweep, size_t side);
bool pn_sweep_halves(struct pn_sweep *sweep, double work, pn_half_sweeper *sweep_half);

#endif
