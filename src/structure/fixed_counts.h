/* Solves for the selections that take a given number of each class. */
#ifndef PN_STRUCTURE_FIXED_COUNTS_H
#define PN_STRUCTURE_FIXED_COUNTS_H

#include "structure/count_enumeration.h"
#include "structure/rewriting.h"

/* Offers the best that it finds. Returns a bound on those selections, or on any of them that reach
 * the target, and sets the price on weight that suits them. */
int64_t pn_solve_fixed_counts(pn_attempt *attempt, const pn_classes *classes,
                              const pn_counts *counts, double *price);

#endif
