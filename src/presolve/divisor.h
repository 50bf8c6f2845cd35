/* Division by common divisors. If g divides every free weight, it divides every total, so
 *
 *     sum w[j] x[j] <= W    exactly if    sum (w[j] / g) x[j] <= floor(W / g).
 *
 * That shortens dense rows by the factor g, and tightens the bounds. Values are divided likewise,
 * and the target is then rounded up (pn_needed). */
#ifndef PN_PRESOLVE_DIVISOR_H
#define PN_PRESOLVE_DIVISOR_H

#include "model/subproblem.h"

/* Divides them out of the free items' weights, and of their values. PN_OPEN or PN_STOPPED. */
pn_outcome pn_divide(pn_subproblem *sub);

#endif
