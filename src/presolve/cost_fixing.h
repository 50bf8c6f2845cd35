/* Reduced-cost fixing in a program's domain (Dembo and Hammer, 1980). By the equation in
 * bound/program_bound.h, a point that reaches the cutoff has, with gap = L(y) - cutoff,
 *
 *     |x[j] - best[j]| <= gap / |r[j]|   and   slack[i] <= gap / |y[i]|.
 *
 * Propagate after either function. */
#ifndef PN_PRESOLVE_COST_FIXING_H
#define PN_PRESOLVE_COST_FIXING_H

#include "bound/program_bound.h"
#include "presolve/propagation.h"

/* The bound was evaluated within this domain. */
void pn_fix_by_reduced_costs(pn_domain *domain, const pn_program_bound *bound, pn_wide gap);

/* Holds each unit constraint that can afford no slack to its side. The domain is the program's
 * whole one, and this is never undone. */
void pn_fix_slacks(pn_domain *domain, const pn_program_bound *bound, pn_wide gap);

#endif
