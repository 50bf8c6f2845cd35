/* A core with one capacity, as the steps of a row. The weights are turned round if need be, so that
 * it is their high side that has a price. */
#ifndef PN_DP_STAGES_H
#define PN_DP_STAGES_H

#include "dp/fathoming.h"
#include "presolve/core.h"

/* A change, as totals. */
typedef struct pn_option {
    pn_partial first, unit;
    const pn_flip *flip;
    uint32_t step;
} pn_option;

/* Of an option alone. */
pn_outlook pn_outlook_of(const pn_option *option);

/* The options of one group. */
typedef struct pn_step {
    pn_outlook outlook;
    uint32_t from, to;
} pn_step;

typedef struct pn_plan {
    const pn_core *core;
    pn_option *options; /* one for each change, in the core's order */
    pn_step *steps;     /* those that move weight most cheaply come first */
    size_t step_count;
    pn_goal goal[PN_AXES];
    int sign; /* of the weights */
} pn_plan;

/* False if memory runs out or the run halts; end it either way. */
bool pn_make_plan(const pn_core *core, pn_plan *plan);
void pn_plan_end(pn_plan *plan);

/* For each of some steps, the outlook once it has been taken, and one more for the start: first
 * that, and last the `beyond`. NULL if memory runs out; free it with PN_DELETE. */
pn_outlook *pn_list_outlooks(const pn_plan *plan, pn_block steps, const pn_outlook *beyond);

/* No changes with these totals, or better ones, cost more. */
int32_t pn_cost_of_totals(const pn_plan *plan, const pn_partial *totals);

#endif
