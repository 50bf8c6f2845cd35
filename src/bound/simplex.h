/* Proposes prices for the constraints: a dual simplex method on the linear relaxation, in floating
 * point. Nothing here prunes, and any prices give a true bound.
 *
 * Each group has a key, which it takes unless a basic edge leads from there to another vertex
 * (Dantzig and Van Slyke's generalised upper bounds), so a basis has one entry for each constraint.
 */
#ifndef PN_BOUND_SIMPLEX_H
#define PN_BOUND_SIMPLEX_H

#include "bound/basis.h"

/* A basis of the same items under fewer or looser constraints is a good start. Adds to the work.
 * False if memory runs out or the run halts. */
bool pn_run_simplex(const pn_model *c, pn_basis *basis, double *work);

/* A row of factors on the constraints for each entry. False if the basis is singular. */
bool pn_invert_basis(const pn_model *c, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]);

#endif
