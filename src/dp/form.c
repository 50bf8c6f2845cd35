/* Chooses a form of row, and calls its functions. */
#include "dp/form.h"

#include "runtime/workspace.h"

/* Sparse rows have no estimate. They go first, and give way once they have cost as much as the best
 * of these would. */
static const pn_row_form *const RIVALS[] = {&pn_dense_form, &pn_bit_form, &pn_four_row_form};

enum { RIVAL_COUNT = sizeof RIVALS / sizeof(void *) };

typedef struct dealing {
    const pn_item *from;
    pn_item *to[2];
} dealing;

static void deal_block(void *context, pn_block block) {
    const dealing *d = context;
    for (size_t i = block.from; i < block.to; i++)
        d->to[i % 2][i / 2] = d->from[i];
}

bool pn_deal(pn_subproblem *sub) {
    size_t n = sub->n;
    pn_item *dealt = NULL;
    bool done =
        PN_NEW(sub->run, dealt, n) &&
        pn_pass(sub->run, n, deal_block, &(dealing){sub->items, {dealt, dealt + (n + 1) / 2}}) &&
        pn_copy(sub->run, sub->items, dealt, n * sizeof *dealt);
    PN_DELETE(sub->run, dealt, n);
    return done;
}

void pn_share_dealt(const pn_subproblem *sub, pn_state left, pn_state right, double budget,
                    pn_halves *halves) {
    size_t middle = (sub->n + 1) / 2;
    *halves = (pn_halves){{pn_part_of(sub, sub->items, middle, left, budget),
                           pn_part_of(sub, sub->items + middle, sub->n - middle, right, budget)},
                          true};
}

void pn_release_rows(pn_sweep *sweep) {
    if (!sweep->rows)
        return;
    if (sweep->form->release)
        sweep->form->release(sweep);
    pn_free(sweep->sub->run, sweep->rows, 1, sweep->form->bytes);
    sweep->rows = NULL;
}

bool pn_is_too_long(pn_sweep *sweep, double work) {
    const pn_work_limit *sweep_limit = sweep->sub->sweep_limit;
    if (sweep_limit && !sweep->patient && !sweep->abandoned && work > sweep_limit->work) {
        sweep->abandoned = !sweep_limit->test || sweep_limit->test(sweep_limit->context);
        sweep->patient = !sweep->abandoned;
    }
    return sweep->abandoned;
}

static pn_outcome attempt(pn_sweep *sweep, const pn_row_form *form, pn_cost rival) {
    pn_run *run = sweep->sub->run;
    pn_technique outer = pn_enter(run, form->technique);
    sweep->form = form;
    sweep->rows = pn_alloc(run, 1, form->bytes);
    pn_outcome outcome = sweep->rows ? form->sweep(sweep, rival) : PN_NO_MEMORY;
    if (outcome != PN_FOUND)
        pn_release_rows(sweep);
    pn_leave(run, outer);
    return outcome;
}

static bool is_final(pn_outcome outcome) { return outcome != PN_OPEN && outcome != PN_NO_MEMORY; }

/* With the rivals' costs. If the faster form does not fit, sparse rows that gave way to it get all
 * the time that they need. If they are what does not fit, an exhaustive form may still take too
 * long. */
static pn_outcome sweep_in_best_form(pn_sweep *sweep, const pn_cost *costs, size_t best) {
    pn_outcome sparse = attempt(sweep, &pn_sparse_form, costs[best]);
    if (is_final(sparse))
        return sparse;
    if (pn_is_too_long(sweep, sparse == PN_OPEN ? costs[best].states : 0))
        return PN_OPEN;
    if (sparse == PN_OPEN || !costs[best].exhaustive ||
        costs[best].states <= sweep->work * pn_tuning.fallback_factor) {
        pn_outcome outcome = attempt(sweep, RIVALS[best], PN_NO_COST);
        if (is_final(outcome))
            return outcome;
    }
    if (sparse == PN_OPEN && is_final(sparse = attempt(sweep, &pn_sparse_form, PN_NO_COST)))
        return sparse;
    return sweep->abandoned ? PN_OPEN : pn_failure(sweep->sub->run);
}

static bool is_better(const pn_sweep *sweep, pn_cost own, pn_cost other) {
    double limit = (double)sweep->sub->run->workspace.limit;
    return own.states < INFINITY &&
           ((own.bytes <= limit) == (other.bytes <= limit) ? own.states < other.states
                                                           : own.bytes <= limit);
}

pn_outcome pn_sweep_rows(pn_sweep *sweep, const pn_row_form *form) {
    if (form)
        return attempt(sweep, form, PN_NO_COST);
    pn_cost costs[RIVAL_COUNT];
    size_t best = 0;
    for (size_t i = 0; i < RIVAL_COUNT; i++) {
        costs[i] = pn_uses(RIVALS[i]->technique) ? RIVALS[i]->estimate(sweep) : PN_NO_COST;
        best = is_better(sweep, costs[i], costs[best]) ? i : best;
    }
    return sweep_in_best_form(sweep, costs, best);
}

pn_outcome pn_join_rows(pn_sweep *sweep, pn_halves *halves) {
    pn_run *run = sweep->sub->run;
    pn_technique outer = pn_resume(run, sweep->form->technique);
    pn_outcome outcome = sweep->form->join(sweep, halves);
    pn_tally(run, PN_SPLITS, outcome == PN_FOUND);
    pn_release_rows(sweep);
    pn_leave(run, outer);
    return outcome;
}
