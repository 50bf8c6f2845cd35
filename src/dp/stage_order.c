/* Turns a core's flips into options and its constraints into goals, and sorts the stages. */
#include "dp/stage_order.h"

#include "runtime/workspace.h"

#include <assert.h>
#include <math.h>

/* A group's options, and the least rate at which one of them moves weight. */
typedef struct rated_group {
    double rate; /* it only orders */
    uint32_t from, to;
    bool up; /* that option adds weight */
} rated_group;

#define SORT_NAME(verb) verb##_groups
#define SORT_TYPE rated_group
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->up != (b)->up       ? (b)->up                                                            \
     : (a)->rate != (b)->rate ? (a)->rate < (b)->rate                                              \
                              : (a)->from < (b)->from)
#include "runtime/sort_template.h"

static pn_option option_of(const pn_stage_order *order, const pn_flip *flip) {
    const pn_core *core = order->core;
    const pn_model *model = core->model;
    const int64_t *weights = model->constraints[PN_WEIGHT].amounts;
    pn_option option = {.first = {.key = order->sign * pn_first_amount(core, weights, flip),
                                  .value = (int64_t)pn_first_amount(core, model->values, flip),
                                  .cost = flip->cost},
                        .unit = {.key = order->sign * pn_unit_amount(weights, flip),
                                 .value = (int64_t)pn_unit_amount(model->values, flip),
                                 .cost = flip->unit_cost},
                        .flip = flip};
    if (model->constraint_count > PN_COUNT) {
        const int64_t *counts = model->constraints[PN_COUNT].amounts;
        option.first.key += pn_key(pn_first_amount(core, counts, flip), 0);
        option.unit.key += pn_key(pn_unit_amount(counts, flip), 0);
    }
    return option;
}

/* multiplier / 2^cost_shift, rounded down to a fraction with a cost below 2^31 and a distance of
 * at most 2^80. */
static pn_rate rate_of(pn_wide multiplier, int cost_shift) {
    int dropped = (int)pn_min(cost_shift, pn_max(pn_bit_length(multiplier) - PN_COST_BITS, 0));
    if (cost_shift - dropped > PN_KEY_BITS)
        return (pn_rate){.distance = 1, .cost = 0};
    return (pn_rate){.distance = (pn_wide)1 << (cost_shift - dropped),
                     .cost = pn_clamp(multiplier >> dropped, 0, INT32_MAX)};
}

/* With y > 0 only the high limit is free of slack, with y < 0 only the low one, and with y = 0 the
 * whole range. Without a constraint on the count, every count is 0, and so is its goal. */
static pn_goal goal_of(const pn_core *core, size_t axis, int sign) {
    if (axis >= core->model->constraint_count)
        return (pn_goal){0};
    pn_wide y = sign * core->lagrangian->multipliers[axis];
    pn_wide low = sign > 0 ? core->low[axis] : -core->high[axis];
    pn_wide high = sign > 0 ? core->high[axis] : -core->low[axis];
    return (pn_goal){.low = low,
                     .high = high,
                     .free_low = y > 0 ? high : low,
                     .free_high = y < 0 ? low : high,
                     .slack = rate_of(pn_abs(y), core->cost_shift)};
}

/* Sets the options of the group whose flips start at `first`. The half keeps the rate of a flip of
 * no weight finite. */
static rated_group rate_group(pn_stage_order *order, uint32_t first) {
    const pn_core *core = order->core;
    uint32_t group = core->flips[first].assignment.group;
    rated_group own = {.rate = INFINITY, .from = first, .to = first};
    for (; own.to < core->count && core->flips[own.to].assignment.group == group; own.to++) {
        pn_option *option = &order->options[own.to];
        *option = option_of(order, &core->flips[own.to]);
        pn_wide weight = pn_weight_in(option->first.key);
        double rate = option->first.cost / ((double)pn_clamp(pn_abs(weight), 0, INT64_MAX) + 0.5);
        own.up = rate < own.rate ? weight > 0 : own.up;
        own.rate = rate < own.rate ? rate : own.rate;
    }
    return own;
}

static void widen_by(pn_option_completion *completion, const pn_option *option) {
    pn_option_state last = pn_shifted(option->first, &option->unit, option->flip->repeats);
    pn_widen_completion(completion, &option->first);
    if (option->flip->repeats > 0)
        pn_widen_completion(completion, &last);
}

pn_option_completion pn_completion_of_option(const pn_option *option) {
    pn_option_completion completion = PN_EMPTY_COMPLETION;
    widen_by(&completion, option);
    return completion;
}

static void add_stage(pn_stage_order *order, rated_group group) {
    pn_stage *stage = &order->stages[order->stage_count];
    *stage = (pn_stage){.completion = PN_EMPTY_COMPLETION, .from = group.from, .to = group.to};
    for (uint32_t i = group.from; i < group.to; i++) {
        order->options[i].stage = (uint32_t)order->stage_count;
        widen_by(&stage->completion, &order->options[i]);
    }
    order->stage_count++;
}

/* The sort puts the groups that move down before those that move up, and the two then alternate. */
static bool add_stages(pn_stage_order *order, rated_group *groups) {
    size_t count = 0;
    size_t downs = 0;
    for (uint32_t first = 0; first < order->core->count; first = groups[count++].to) {
        if (pn_stopped_at(order->run, count))
            return false;
        groups[count] = rate_group(order, first);
        downs += !groups[count].up;
    }
    if (!sort_groups(order->run, groups, count) || !PN_NEW(order->run, order->stages, count))
        return false;
    for (size_t down = 0, up = downs; order->stage_count < count;) {
        bool downs_turn = up == count || (down < downs && down <= up - downs);
        add_stage(order, groups[downs_turn ? down++ : up++]);
    }
    return true;
}

bool pn_order_stages(const pn_core *core, pn_stage_order *order) {
    assert(core->model->capacities == 1 && core->model->constraint_count <= PN_AXES);
    pn_run *run = core->model->run;
    bool negated =
        core->lagrangian->multipliers[PN_WEIGHT] < 0 || core->high[PN_WEIGHT] == PN_INFINITY;
    *order = (pn_stage_order){.run = run, .core = core, .sign = negated ? -1 : 1};
    order->goal[PN_WEIGHT] = goal_of(core, PN_WEIGHT, order->sign);
    order->goal[PN_COUNT] = goal_of(core, PN_COUNT, 1);
    rated_group *groups = NULL;
    bool done = PN_NEW(run, order->options, core->count) && PN_NEW(run, groups, core->count) &&
                add_stages(order, groups);
    PN_DELETE(run, groups, core->count);
    return done;
}

void pn_stage_order_end(pn_stage_order *order) {
    if (!order->core)
        return;
    PN_DELETE(order->run, order->options, order->core->count);
    PN_DELETE(order->run, order->stages, order->stage_count);
}

pn_option_completion *pn_list_completions(const pn_stage_order *order, size_t from, size_t to,
                                          const pn_option_completion *beyond) {
    size_t count = to - from;
    pn_option_completion *completions = NULL;
    if (!PN_NEW(order->run, completions, count + 1))
        return NULL;
    completions[count] = *beyond;
    for (size_t i = count; i-- > 0;) {
        completions[i] = completions[i + 1];
        pn_add_completion(&completions[i], &order->stages[from + i].completion);
    }
    return completions;
}

/* The flips' reduced costs total y[weight] weight + y[count] count - value. A flip that would gain
 * is listed at no cost, and all such gains together are at most the base's own cost. */
int32_t pn_cost_of_totals(const pn_stage_order *order, const pn_option_state *totals) {
    const pn_lagrangian *lagrangian = order->core->lagrangian;
    const pn_wide *y = lagrangian->multipliers;
    pn_wide cost = lagrangian->base_cost - lagrangian->scale * totals->value +
                   y[PN_WEIGHT] * order->sign * pn_weight_in(totals->key);
    if (order->core->model->constraint_count > PN_COUNT)
        cost += y[PN_COUNT] * pn_count_in(totals->key);
    return pn_in_core_units(order->core, cost);
}
