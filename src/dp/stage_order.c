#include "dp/stage_order.h"

#include "runtime/workspace.h"

typedef struct ticket {
    double rate; /* it only orders */
    uint32_t from, to;
    bool up;
} ticket;

#define SORT_NAME(verb) verb##_tickets
#define SORT_TYPE ticket
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->up != (b)->up       ? (b)->up                                                            \
     : (a)->rate != (b)->rate ? (a)->rate < (b)->rate                                              \
                              : (a)->from < (b)->from)
#include "runtime/sort_template.h"

static pn_option option_of(const pn_stage_order *order, const pn_flip *flip) {
    const pn_core *core = order->core;
    const pn_model *c = core->model;
    const int64_t *weights = c->constraints[PN_WEIGHT].amounts;
    pn_option option = {{order->sign * pn_first_amount(core, weights, flip),
                         (int64_t)pn_first_amount(core, c->values, flip), flip->cost},
                        {order->sign * pn_unit_amount(weights, flip),
                         (int64_t)pn_unit_amount(c->values, flip), flip->unit_cost},
                        flip};
    if (c->constraint_count > PN_COUNT) {
        const int64_t *counts = c->constraints[PN_COUNT].amounts;
        option.first.key += pn_key(pn_first_amount(core, counts, flip), 0);
        option.unit.key += pn_key(pn_unit_amount(counts, flip), 0);
    }
    return option;
}

/* A price in the core's unit, rounded down. */
static pn_rate rate_of(pn_wide price, int unit) {
    int dropped = (int)pn_min(unit, pn_max(pn_bit_length(price) - PN_COST_BITS, 0));
    if (unit - dropped > PN_KEY_BITS)
        return (pn_rate){1, 0};
    return (pn_rate){(pn_wide)1 << (unit - dropped), pn_clamp(price >> dropped, 0, INT32_MAX)};
}

static pn_goal goal_of(const pn_core *core, size_t axis, int sign) {
    if (axis >= core->model->constraint_count)
        return (pn_goal){0};
    pn_wide price = sign * core->lagrangian->multipliers[axis];
    pn_wide low = sign > 0 ? core->low[axis] : -core->high[axis];
    pn_wide high = sign > 0 ? core->high[axis] : -core->low[axis];
    return (pn_goal){low, high, price > 0 ? high : low, price < 0 ? low : high,
                     rate_of(pn_abs(price), core->cost_shift)};
}

static ticket ticket_from(pn_stage_order *order, uint32_t first) {
    const pn_core *core = order->core;
    ticket own = {0x1p100, first, first};
    for (; own.to < core->count &&
           core->flips[own.to].assignment.group == core->flips[first].assignment.group;
         own.to++) {
        const pn_option *option = &order->options[own.to];
        order->options[own.to] = option_of(order, &core->flips[own.to]);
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

static void add_step(pn_stage_order *order, ticket own) {
    pn_stage *stage = &order->stages[order->stage_count];
    *stage = (pn_stage){PN_EMPTY_COMPLETION, own.from, own.to};
    for (pn_option *option = order->options + own.from; option < order->options + own.to;
         option++) {
        option->stage = (uint32_t)order->stage_count;
        widen_by(&stage->completion, option);
    }
    order->stage_count++;
}

/* Steps down and steps up take turns, so that a row stays around the capacity. */
static bool order_steps(pn_stage_order *order, ticket *tickets) {
    pn_run *run = order->core->model->run;
    size_t count = 0;
    size_t downs = 0;
    for (uint32_t first = 0; first < order->core->count; first = tickets[count++].to) {
        if (pn_stopped_at(run, count))
            return false;
        tickets[count] = ticket_from(order, first);
        downs += !tickets[count].up;
    }
    if (!sort_tickets(run, tickets, count) || !PN_NEW(run, order->stages, count))
        return false;
    for (size_t down = 0, up = downs; order->stage_count < count;)
        add_step(order,
                 tickets[up == count || (down < downs && down <= up - downs) ? down++ : up++]);
    return true;
}

bool pn_order_stages(const pn_core *core, pn_stage_order *order) {
    pn_run *run = core->model->run;
    pn_wide price = core->lagrangian->multipliers[PN_WEIGHT];
    *order =
        (pn_stage_order){core, .sign = price < 0 || core->high[PN_WEIGHT] == PN_INFINITY ? -1 : 1};
    order->goal[PN_WEIGHT] = goal_of(core, PN_WEIGHT, order->sign);
    order->goal[PN_COUNT] = goal_of(core, PN_COUNT, 1);
    ticket *tickets = NULL;
    bool done = PN_NEW(run, order->options, core->count) && PN_NEW(run, tickets, core->count) &&
                order_steps(order, tickets);
    PN_DELETE(run, tickets, core->count);
    return done;
}

void pn_stage_order_end(pn_stage_order *order) {
    if (!order->core)
        return;
    PN_DELETE(order->core->model->run, order->options, order->core->count);
    PN_DELETE(order->core->model->run, order->stages, order->stage_count);
}

pn_option_completion *pn_list_completions(const pn_stage_order *order, pn_block stages,
                                          const pn_option_completion *beyond) {
    size_t count = stages.to - stages.from;
    pn_option_completion *completions = NULL;
    if (!PN_NEW(order->core->model->run, completions, count + 1))
        return NULL;
    completions[count] = *beyond;
    for (size_t i = count; i-- > 0;) {
        completions[i] = completions[i + 1];
        pn_add_completion(&completions[i], &order->stages[stages.from + i].completion);
    }
    return completions;
}

int32_t pn_cost_of_totals(const pn_stage_order *order, const pn_option_state *totals) {
    const pn_lagrangian *p = order->core->lagrangian;
    pn_wide cost = p->base_cost - p->scale * totals->value +
                   p->multipliers[PN_WEIGHT] * order->sign * pn_weight_in(totals->key);
    if (order->core->model->constraint_count > PN_COUNT)
        cost += p->multipliers[PN_COUNT] * pn_count_in(totals->key);
    return pn_in_core_units(order->core, cost);
}
