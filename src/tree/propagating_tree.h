/* Depth-first branch and bound on a program, for a core with too many binding constraints to be a
 * model. After each decision a node propagates (presolve/propagation.h), solves its linear
 * relaxation (bound/sparse_simplex.h), and is pruned, or has variables fixed, by the integer bound
 * of those multipliers (bound/program_bound.h). It branches by pseudocosts (pseudocosts.h).
 *
 * A whole solution does not end a node, since runners-up may be wanted and floating point may be
 * wrong: only a bound does, or having no variable left. Workers share the tree in rounds
 * (runtime/rounds.h). */
#ifndef PN_TREE_PROPAGATING_TREE_H
#define PN_TREE_PROPAGATING_TREE_H

#include "model/program.h"

/* One attempt to find every point of a program that is worth a trial cutoff and belongs in the
 * pool. Lesser ones that it meets may be offered too. */
typedef struct pn_program_solve {
    const pn_program *program;
    pn_pool *pool;
    pn_wide trial_cutoff;
    double work_limit, work;
} pn_program_solve;

/* PN_NONE once it has offered them all; PN_OPEN at its limit on work; or a failure. */
pn_outcome pn_search_program_tree(pn_program_solve *solve);

#endif
