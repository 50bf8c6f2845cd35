/* The bound-flipping ratio test of the sparse simplex method (Koberstein, 2005). As the multipliers
 * move, each nonbasic variable of the tableau row has a breakpoint, where its reduced cost reaches
 * 0. The step passes one if flipping its variable to the other bound still leaves the leaving
 * variable infeasible. The first that it cannot pass enters the basis.
 *
 * Unlike ratio_test.h it has no groups, and it must avoid small pivots, since the inverse is only
 * updated. */
#ifndef PN_BOUND_BOUND_FLIPPING_H
#define PN_BOUND_BOUND_FLIPPING_H

#include "runtime/integer.h"

#define PN_PRIMAL_TOLERANCE 1e-9
#define PN_DUAL_TOLERANCE 1e-12

typedef struct pn_step_breakpoint {
    double step;   /* at which it is reached */
    double pivot;  /* the size of its variable's cell in the tableau row */
    double relief; /* what a flip takes from the infeasibility */
    uint32_t variable;
} pn_step_breakpoint;

/* Moves those that are passed to the end, and returns how many are not. Unless that is 0, the one
 * that enters comes first. */
size_t pn_pass_breakpoints(pn_step_breakpoint *list, size_t count, double infeasibility);

#endif
