/* A core with one capacity, as the steps of a row. The weights are turned round if need be, so that
 * it is their high side that has a price. */
#ifndef PN_DP_STAGE_ORDER_H
#define PN_DP_STAGE_ORDER_H

#include "dp/fathoming.h"
#include "presolve/core.h"

/* A change, as totals. */
typedef struct pn_option {
    pn_option_state first, unit;
    const pn_flip *flip;
    uint32_t stage;
} pn_option;

/* Of an option alone. */
pn_option_completion pn_completion_of_option(const pn_option *option);

/* The options of one group. */
typedef struct pn_stage {
    pn_option_completion completion;
    uint32_t from, to;
} pn_stage;

typedef struct pn_stage_order {
    const pn_core *core;
    pn_option *options; /* one for each change, in the core's order */
    pn_stage *stages;   /* those that move weight most cheaply come first */
    size_t stage_count;
    pn_goal goal[PN_AXES];
    int sign; /* of the weights */
} pn_stage_order;

/* False if memory runs out or the run halts; end it either way. */
bool pn_order_stages(const pn_core *core, pn_stage_order *order);
void pn_stage_order_end(pn_stage_order *order);

/* For each of some steps, the outlook once it has been taken, and one more for the start: first
 * that, and last the `beyond`. NULL if memory runs out; free it with PN_DELETE. */
pn_option_completion *pn_list_completions(const pn_stage_order *order, pn_block stages,
                                          const pn_option_completion *beyond);

/* No changes with these totals, or better ones, cost more. */
int32_t pn_cost_of_totals(const pn_stage_order *order, const pn_option_state *totals);

#endif
