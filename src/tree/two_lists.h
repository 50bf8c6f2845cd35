/* Solves a core with any constraints by meeting in the middle (Horowitz and Sahni, 1974). The
 * groups are divided between two lists. Each holds every set of its binary variables (binaries.h)
 * that the gap affords, in the order of value. A set of the first list is then tried with those of
 * the second that bring it into the window
 *
 *     cutoff <= value <= bound.
 *
 * That pays where the window is narrow and reduced costs prune little, as when only an exact fill
 * is missing: two lists of s sets (set_list.h) do the work of a tree with up to s^2 leaves.
 *
 * A constraint i whose total can only be t[i], as a count's often can, narrows the search further.
 * The lists are then ordered by key = value + sum f[i] a[i] x, and the window moves by
 * sum f[i] t[i]. That holds for any factors f, and large ones keep other totals out of it. */
#ifndef PN_TREE_TWO_LISTS_H
#define PN_TREE_TWO_LISTS_H

#include "presolve/core_solve.h"

/* PN_NONE once it has offered every selection that is sought; PN_OPEN, perhaps at once, if that
 * would take more than its limit on work, or more memory than there is; or a failure. */
pn_outcome pn_join_two_lists(pn_core_solve *solve);

/* A heuristic, whose lists have at most about `most_sets`. If that is too few, each gets about
 * half of the gap, so that most pairs of sets fit it, and takes only the first flips. It tries only
 * a few sets of a wide window. False if memory runs out or the run halts. */
bool pn_sample_two_lists(pn_core_solve *solve, double most_sets);

#endif
