/* The dual simplex method (Lemke, 1954) on a model's linear relaxation, in floating point. It only
 * proposes multipliers: lagrangian.h makes a true bound of any, so nothing here needs to be exact.
 *
 * It is made for a few constraints and up to millions of items. The basis has a variable for each
 * constraint (basis.h), and is inverted afresh in each iteration. The variable that leaves is
 * chosen by the steepest edge rule (Forrest and Goldfarb, 1992). The one that enters comes from a
 * long step (ratio_test.h), which moves the keys of many groups at once, so an iteration takes O(n
 * m) time for m constraints, and one constraint usually needs a single iteration. */
#ifndef PN_BOUND_SIMPLEX_H
#define PN_BOUND_SIMPLEX_H

#include "bound/basis.h"

/* A basis of the same items under fewer or looser constraints is a good start. Adds to the work.
 * False if memory runs out or the run halts. */
bool pn_run_simplex(const pn_model *model, pn_basis *basis, double *work);

/* Writes the inverse of the basis matrix, as [basic variable][constraint]. False if it is
 * singular. */
bool pn_invert_basis(const pn_model *model, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]);

#endif
