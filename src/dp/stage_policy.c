/* The recursion's policy for the stages of a core, with its base case. */
#include "dp/form.h"
#include "dp/policy.h"

#include <assert.h>

static size_t stage_count(const pn_dp_problem *problem) {
    return problem->stages.to - problem->stages.from;
}

static bool is_zero(const pn_option_state *state) { return state->key == 0 && state->value == 0; }

/* A target of zero is met by the base, in any number of stages. */
static bool is_small(const pn_dp_problem *problem) {
    return stage_count(problem) <= 1 || is_zero(&problem->stages.target);
}

/* A state of a single stage is the base, or first + t unit for one option and some t in
 * [0, repeats]. */
static pn_assignment assignment_for(const pn_stage_order *order, const pn_stage *stage,
                                    const pn_option_state *state) {
    const pn_option *option = &order->options[stage->from];
    pn_assignment base = order->core->lagrangian->base[option->flip->assignment.group];
    for (; option < order->options + stage->to; option++) {
        const pn_option_state *unit = &option->unit;
        pn_wide times = unit->key     ? (state->key - option->first.key) / unit->key
                        : unit->value ? ((pn_wide)state->value - option->first.value) / unit->value
                                      : 0;
        if (times < 0 || times > option->flip->repeats)
            continue;
        pn_option_state own = pn_shifted(option->first, unit, (int64_t)times);
        if (own.key == state->key && own.value == state->value)
            return pn_assignment_along(option->flip, (int64_t)times);
    }
    assert(is_zero(state));
    return base;
}

static pn_outcome base_case(pn_dp_problem *problem) {
    const pn_stage_problem *own = &problem->stages;
    if (!is_small(problem))
        return PN_OPEN;
    for (size_t i = own->from; i < own->to; i++)
        own->assignments[i] = assignment_for(own->order, &own->order->stages[i], &own->target);
    return PN_FOUND;
}

/* No stage is fixed. The rows have a bound of their own, in the fathoming test. */
static pn_outcome prepare(pn_dp_problem *problem, pn_sweep *sweep) {
    sweep->stages = &problem->stages;
    return PN_OPEN;
}

const pn_policy pn_stage_policy = {.size = stage_count,
                                   .is_small = is_small,
                                   .base_case = base_case,
                                   .prepare = prepare,
                                   .form = &pn_option_form};
