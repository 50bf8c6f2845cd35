/* A core with one capacity, and perhaps a limit on the count, as the stages of a dynamic programme.
 * A stage is a group, and its options are the group's flips.
 *
 * As in Pisinger's MCKNAP (1995), the stages that move weight at the least cost per unit come
 * first, and those that move it down and up take turns. A row then stays near the capacity, and
 * the rates of the stages still to come rise quickly, which strengthens the fathoming test.
 *
 * If it is the floor on weight that has a multiplier, or there is no ceiling, all weights are
 * negated. So a row always has a ceiling, and a lighter state is the better one. */
#ifndef PN_DP_STAGE_ORDER_H
#define PN_DP_STAGE_ORDER_H

#include "dp/fathoming.h"
#include "presolve/core.h"

/* A flip as totals. It stands for the run first + t unit, for t in [0, flip->repeats]. */
typedef struct pn_option {
    pn_option_state first, unit;
    const pn_flip *flip;
    uint32_t stage;
} pn_option;

typedef struct pn_stage {
    pn_option_completion completion; /* of this stage alone */
    uint32_t from, to;               /* its options */
} pn_stage;

typedef struct pn_stage_order {
    pn_run *run;
    const pn_core *core;
    pn_option *options; /* one for each flip, in the core's order */
    pn_stage *stages;
    size_t stage_count;
    pn_goal goal[PN_AXES];
    int sign; /* of the weights */
} pn_stage_order;

/* False if memory runs out or the run halts; end it either way. One that is all zero may be ended
 * too. */
bool pn_order_stages(const pn_core *core, pn_stage_order *order);
void pn_stage_order_end(pn_stage_order *order);

pn_option_completion pn_completion_of_option(const pn_option *option);

/* Lists to - from + 1 completion bounds. The i-th is that of the stages [from + i, to) together
 * with `beyond`. NULL if memory runs out; free it with PN_DELETE. */
pn_option_completion *pn_list_completions(const pn_stage_order *order, size_t from, size_t to,
                                          const pn_option_completion *beyond);

/* A gap that affords any flips with these totals, or with less weight or more value. */
int32_t pn_cost_of_totals(const pn_stage_order *order, const pn_option_state *totals);

#endif
