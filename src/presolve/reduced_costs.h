/* Reductions by a Lagrangian bound: lower the bound to the lattice, and fix what costs too much. */
#ifndef PN_PRESOLVE_REDUCED_COSTS_H
#define PN_PRESOLVE_REDUCED_COSTS_H

#include "presolve/reducer.h"

/* With the linear bound's prices. */
pn_outcome pn_fix_by_ratio(pn_reducer *r);

/* With those of the limit on the count, which must have some. */
pn_outcome pn_fix_by_count(pn_reducer *r);

#endif
