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

#include "presolve/program_solve.h"

/* It suits every program. */
pn_outcome pn_search_program_tree(pn_program_solve *solve);

#endif
