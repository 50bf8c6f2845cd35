/* Reduction by one Lagrangian relaxation (bound/multipliers.h), in three steps. The lattice bound
 * lowers the bound, and with it the most that flips can cost. Then each item that costs more than
 * that by itself is fixed (fix.h), and each that does together with cheaper items of its weight
 * (equal_weights.h). */
#ifndef PN_PRESOLVE_REDUCED_COSTS_H
#define PN_PRESOLVE_REDUCED_COSTS_H

#include "presolve/reducer.h"

/* With the linear bound's multipliers. */
pn_outcome pn_fix_by_ratio(pn_reducer *r);

/* With those of the limit on the count, which must have some. */
pn_outcome pn_fix_by_count(pn_reducer *r);

#endif
