/* Common divisors. */
#ifndef PN_PRESOLVE_DIVISOR_H
#define PN_PRESOLVE_DIVISOR_H

#include "model/subproblem.h"

/* Divides them out of the free items' weights, and of their values. PN_OPEN or PN_STOPPED. */
pn_outcome pn_divide(pn_subproblem *sub);

#endif
