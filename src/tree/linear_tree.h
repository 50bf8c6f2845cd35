/* A form of tree that solves a linear relaxation at each node, as a general solver for integer
 * programs does (Dakin, 1965).
 *
 * A node's two children fix one binary variable, each in its own way. Its relaxation (tableau.h)
 * starts from its parent's, and proposes the dual proof (dual_proof.h) that prunes it or fixes more
 * variables. A whole solution does not end a node, since runners-up may be wanted and the tableau
 * may be wrong: only a proof does, or having no variable left. */
#ifndef PN_TREE_LINEAR_TREE_H
#define PN_TREE_LINEAR_TREE_H

#include "tree/tree_form.h"

extern const pn_tree_form pn_linear_tree;

#endif
