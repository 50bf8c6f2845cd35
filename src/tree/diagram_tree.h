/* Lists a program's best points along the paths of its decision diagram (bound/diagram.h).
 *
 * A node is a set of variables, and each of its children adds one that comes after all of those.
 * The diagram's bound is all but exact for the counts and the capacity, so nearly every node leads
 * to a selection that obeys them, and the other constraints are tested in a few vector instructions
 * (side_vectors.h). That makes it the solver for many runners-up, where no linear bound can prune
 * much. Workers share the tree in rounds (runtime/rounds.h). */
#ifndef PN_TREE_DIAGRAM_TREE_H
#define PN_TREE_DIAGRAM_TREE_H

#include "presolve/program_solve.h"

pn_outcome pn_search_diagram_tree(pn_program_solve *solve);

#endif
