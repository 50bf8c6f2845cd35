/* The ratio test of the dual simplex method, with long steps.
 *
 * As the multipliers move a length t along a line, a vertex comes to beat its group's key by
 * t gain - cost, so each group's best vertex moves along the group's convex hull. Each such move
 * takes its gain off the primal infeasibility, and the step ends at the breakpoint where none is
 * left. That is a weighted median, and it is found by selection, in expected linear time, as in
 * the methods of Dyer (1984) and Zemel (1984) for the linear multiple-choice knapsack. */
#ifndef PN_BOUND_RATIO_TEST_H
#define PN_BOUND_RATIO_TEST_H

#include "bound/basis.h"

#define PN_NO_VARIABLE ((pn_basic){.group = PN_NOTHING, .vertex = PN_NOTHING})

/* A variable whose reduced cost changes its sign at t = cost / gain. */
typedef struct pn_breakpoint {
    double cost, gain; /* cost >= 0 and gain > 0 */
    pn_basic variable;
} pn_breakpoint;

/* a.cost / a.gain < b.cost / b.gain. */
static inline bool pn_is_earlier(const pn_breakpoint *a, const pn_breakpoint *b) {
    return !(a->cost * b->gain >= b->cost * a->gain);
}

/* Moves the keys to the end of the step, and returns the variable that enters there: the one with
 * which the gains reach `needed`, or the blocking one if that comes first. For a step that nothing
 * blocks, pass a gain of 0 and PN_NO_VARIABLE.
 *
 * The breakpoints are edges, with those of one group adjacent, and all are overwritten. The result
 * means nothing if the run halts. */
pn_basic pn_take_long_step(pn_run *run, pn_breakpoint *breakpoints, size_t count, double needed,
                           const pn_breakpoint *blocking, uint32_t *keys);

#endif
