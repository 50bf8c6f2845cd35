/* Turns a rewritten knapsack into a call of the leaf, and checks its answer against the true items.
 */
#include "structure/rewriting.h"

#include "runtime/workspace.h"

typedef struct summing {
    const pn_subproblem *sub;
    const uint8_t *chosen;
    pn_total total;
} summing;

static void sum_block(void *context, pn_block block) {
    summing *s = context;
    pn_total own = {0};
    for (size_t i = block.from; i < block.to; i++) {
        own.weight += s->sub->items[i].weight & -(int64_t)s->chosen[i];
        own.value += s->sub->items[i].value & -(int64_t)s->chosen[i];
    }
    pn_lock(s->sub->run);
    s->total = pn_plus(s->total, own);
    pn_unlock(s->sub->run);
}

pn_total pn_total_chosen(const pn_subproblem *sub, const uint8_t *chosen) {
    summing s = {.sub = sub, .chosen = chosen};
    pn_pass(sub->run, sub->n, sum_block, &s);
    return s.total;
}

pn_wide pn_offer_if_it_fits(pn_reducer *r, const uint8_t *chosen) {
    pn_total total = pn_total_chosen(r->sub, chosen);
    if (!r->sub->run->halted && total.weight <= r->sub->capacity)
        pn_offer_flags(r->pool, r->sub, chosen, total.value);
    return r->sub->capacity - total.weight;
}

/* Takes the items that weigh nothing or less. */
static pn_total take_weightless(const pn_rewriting *problem) {
    pn_total taken = {0};
    for (const pn_item *item = problem->items; item < problem->items + problem->n; item++) {
        assert(item->weight >= 0 || item->value >= 0);
        problem->chosen[item->id] = item->weight <= 0 && item->value >= 0;
        taken = pn_plus(taken, pn_total_of(item, problem->chosen[item->id]));
    }
    return taken;
}

/* Keeps the items that are worth taking and fit, and numbers them. */
static pn_subproblem useful_items(pn_run *run, const pn_rewriting *problem, int64_t capacity,
                                  uint32_t *places) {
    pn_subproblem sub = {.run = run,
                         .items = problem->items,
                         .capacity = capacity,
                         .weight_unit = 1,
                         .value_unit = 1};
    for (size_t i = 0; i < problem->n; i++) {
        pn_item item = problem->items[i];
        places[sub.n] = item.id;
        sub.items[sub.n] =
            (pn_item){.weight = item.weight, .value = item.value, .id = (uint32_t)sub.n};
        sub.n += item.weight > 0 && item.weight <= capacity && item.value > 0;
    }
    sub.ids = sub.n;
    sub.total = pn_total_of(sub.items, sub.n);
    return sub;
}

pn_wide pn_solve_rewritten(pn_attempt *attempt, pn_rewriting *problem) {
    pn_run *run = attempt->reducer->sub->run;
    pn_total taken = take_weightless(problem);
    pn_wide capacity = problem->capacity - taken.weight;
    pn_wide bound = capacity < 0 ? -1 : INT64_MAX;
    uint32_t *places = NULL;
    if (capacity >= 0 && capacity <= INT64_MAX && PN_NEW(run, places, problem->n + 1)) {
        pn_leaf_call call = {
            .knapsack = useful_items(run, problem, (int64_t)capacity, places),
            .cutoff = problem->target - taken.value,
            .ceiling = problem->ceiling > 0 ? pn_max_wide(problem->ceiling - taken.value, 1) : 0,
            .step = problem->step,
            .work_limit = attempt->work_limit - attempt->work,
            .depth = problem->artificial ? pn_tuning.nesting_depth + 1 : attempt->depth + 1};
        attempt->unfinished |= attempt->solve_leaf(&call) == PN_OPEN;
        attempt->work += call.work + pn_tuning.start_work * (double)problem->n;
        bound = call.pool.bound + taken.value;
        bool found = call.pool.count > 0 && !run->halted;
        for (size_t i = 0; i < call.knapsack.n && found; i++)
            problem->chosen[places[i]] = call.pool.flags.best[i];
        if (found)
            pn_offer_if_it_fits(attempt->reducer, problem->chosen);
        pn_pool_end(&call.pool);
    }
    PN_DELETE(run, places, problem->n + 1);
    return capacity >= 0 && bound >= problem->target ? bound : problem->target - 1;
}
