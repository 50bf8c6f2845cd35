/* The program that is left within a domain. Fixed variables go into the base, the others are
 * shifted to start at 0, and constraints that can no longer bind are dropped. */
#ifndef PN_PRESOLVE_SUBPROGRAM_H
#define PN_PRESOLVE_SUBPROGRAM_H

#include "presolve/propagation.h"

/* The domain has been propagated, and is not empty. Variables that are equal in every point, or
 * with `dual` in some best one, become one variable (aggregation.h). False if memory runs out or
 * the run halts; end the subprogram either way. */
bool pn_make_subprogram(const pn_domain *domain, bool dual, pn_program *subprogram);

#endif
