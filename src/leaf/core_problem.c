/* Copies a core's items for the recursion, and brings its selection back. */
#include "leaf/core_problem.h"

#include "leaf/core_choice.h"
#include "runtime/workspace.h"

#include <assert.h>

/* The recursion numbers its items in the order of weight, and overwrites them. */
typedef struct solving {
    pn_core_problem *core;
    pn_item *items;
    uint32_t *places; /* among the free items, by that number */
    uint8_t *taken;
    pn_total held;
    _Atomic int64_t value;
} solving;

static bool gather(solving *s) {
    const pn_core_problem *core = s->core;
    const pn_subproblem *sub = core->reducer->sub;
    return core->size < sub->n ? pn_choose_core(core->reducer, core->size, core->spread,
                                                core->chosen, s->items, &s->held)
                               : pn_copy_numbered(sub->run, s->items, sub->items, sub->n, 0);
}

static void number_block(void *context, pn_block block) {
    const solving *s = context;
    for (size_t i = block.from; i < block.to; i++) {
        s->places[i] = s->items[i].id;
        s->items[i].id = (uint32_t)i;
        s->taken[i] = 0;
    }
}

static void restore_block(void *context, pn_block block) {
    solving *s = context;
    const pn_item *items = s->core->reducer->sub->items;
    int64_t value = 0;
    for (size_t i = block.from; i < block.to; i++) {
        s->core->chosen[s->places[i]] = s->taken[i];
        value += items[s->places[i]].value * s->taken[i];
    }
    s->value += value;
}

static pn_solution solve(solving *s) {
    const pn_subproblem *sub = s->core->reducer->sub;
    pn_run *run = sub->run;
    size_t size = s->core->size;
    if (s->held.weight > sub->capacity)
        return (pn_solution){.outcome = PN_NONE, .optimum = -1};
    if (!pn_sort_by_weight(run, s->items, size) || !pn_pass(run, size, number_block, s))
        return (pn_solution){.outcome = PN_STOPPED, .optimum = -1};
    pn_state share = {.weight = sub->capacity - (int64_t)s->held.weight,
                      .value = pn_max(s->core->target - s->held.value, 0)};
    pn_subproblem root = pn_part_of(sub, s->items, size, share, sub->sparse_work);
    root.taken = s->taken;
    root.ids = size;
    root.sweep_limit = s->core->sweep_limit;
    pn_solution solution = pn_recurse(root, s->core->policy);
    if (solution.outcome == PN_FOUND && !pn_pass(run, size, restore_block, s))
        solution.outcome = PN_STOPPED;
    assert(solution.outcome != PN_FOUND ||
           (s->value >= share.value && (solution.optimum < 0 || s->value == solution.optimum)));
    s->core->value = s->held.value + s->value;
    solution.optimum += solution.optimum < 0 ? 0 : s->held.value;
    return solution;
}

void pn_solve_core_problem(pn_core_problem *core) {
    const pn_subproblem *sub = core->reducer->sub;
    pn_run *run = sub->run;
    size_t size = core->size;
    solving s = {.core = core};
    bool ready = PN_NEW(run, core->chosen, sub->n) && PN_NEW(run, s.items, size) && gather(&s) &&
                 PN_NEW(run, s.places, size) && PN_NEW(run, s.taken, size);
    core->solution = ready ? solve(&s) : (pn_solution){.outcome = pn_failure(run), .optimum = -1};
    PN_DELETE(run, s.items, size);
    PN_DELETE(run, s.places, size);
    PN_DELETE(run, s.taken, size);
}

pn_outcome pn_offer_core_problem(pn_core_problem *core, pn_reducer *r) {
    pn_outcome outcome = core->solution.outcome;
    if (outcome == PN_FOUND && !pn_offer_flags(r->pool, r->sub, core->chosen, core->value))
        outcome = PN_STOPPED;
    PN_DELETE(r->sub->run, core->chosen, r->sub->n);
    core->chosen = NULL;
    return outcome;
}

pn_outcome pn_close_with_core_problem(pn_core_problem *core, pn_reducer *r, int64_t target) {
    assert(core->size == r->sub->n);
    pn_outcome outcome = pn_offer_core_problem(core, r);
    if (outcome == PN_FOUND || outcome == PN_NONE) {
        pn_close(r->pool, target);
        return PN_NONE;
    }
    if (core->solution.optimum >= 0) /* proved, though its items were not recovered */
        pn_tighten_bound(r->pool, pn_whole_value(r->sub, core->solution.optimum));
    return outcome;
}
