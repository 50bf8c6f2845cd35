/* One step of the dual simplex method. As the prices move along a line, each group climbs its
 * convex hull, and the step ends where the climbing has repaired a constraint. That place is found
 * by selection, with no sorting, as in Dyer's and Zemel's methods. */
#ifndef PN_BOUND_RATIO_TEST_H
#define PN_BOUND_RATIO_TEST_H

#include "bound/basis.h"

/* From a group's key to another vertex. It pays once the step is longer than cost / gain. */
typedef struct pn_breakpoint {
    double cost, gain; /* not negative; positive */
    pn_basic to;
} pn_breakpoint;

static inline bool pn_is_steeper(const pn_breakpoint *a, const pn_breakpoint *b) {
    return a->cost * b->gain >= b->cost * a->gain;
}

/* The climbs of a group are neighbours, and all are overwritten. Moves the keys to the end of the
 * step, and returns the climb that is under way there. That is the barrier, which may have no
 * gain, if those before it gain less than is needed. It means nothing if the run halts. */
pn_basic pn_take_long_step(pn_run *run, pn_breakpoint *climbs, size_t n, double need,
                           const pn_breakpoint *barrier, uint32_t *keys);

#endif
