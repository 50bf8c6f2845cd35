/* Basis reduction (Lenstra, Lenstra and Lovász, 1982), in the norm in which a region's box is a
 * cube. Afterwards the first vectors are short and all are nearly orthogonal, so the last
 * coordinates take few values within the box.
 *
 * Floating point only proposes the operations, which are made on the exact basis. So a rounding
 * error can leave the basis poor, but never changes the points. */
#ifndef PN_LATTICE_BASIS_REDUCTION_H
#define PN_LATTICE_BASIS_REDUCTION_H

#include "lattice/region.h"
#include "model/subproblem.h"

/* Sets the scales for which the columns of a program count as reduced. */
void pn_set_first_scales(pn_region *region);

/* What a row's scale should be: about 1 / (high - low). */
double pn_wanted_scale(const pn_region *region, size_t row);

/* A vector may move forward by `depth` places at once, which is slower than 1 but reduces better.
 * Also moves the origin to a lattice point near the box's centre (Babai, 1986). PN_FOUND; or, with
 * the region spoilt, PN_NO_MEMORY, or PN_OPEN if the effort ends or a number grows too large. */
pn_outcome pn_reduce_basis(pn_region *region, size_t depth, pn_effort *effort);

#endif
