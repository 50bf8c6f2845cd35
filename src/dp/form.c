/* Chooses a form of row, and calls its functions. */
#include "dp/form.h"

#include "runtime/workspace.h"

#include <assert.h>

/* The forms that can estimate their cost, and to which sparse rows may give way. */
static const pn_row_form *const ALTERNATIVES[] = {&pn_dense_form, &pn_bit_form, &pn_four_row_form};

enum { ALTERNATIVE_COUNT = sizeof ALTERNATIVES / sizeof(void *) };

void pn_release_rows(pn_sweep *sweep) {
    if (!sweep->rows)
        return;
    if (sweep->form->release)
        sweep->form->release(sweep);
    pn_free(sweep->run, sweep->rows, 1, sweep->form->bytes);
    sweep->rows = NULL;
}

bool pn_sweep_may_take(const pn_sweep *sweep, double bytes) {
    return sweep->row_count == 1 || pn_rows_may_take(sweep->run, bytes);
}

bool pn_is_too_long(pn_sweep *sweep, double work) {
    const pn_work_limit *limit = sweep->sub->sweep_limit;
    if (limit && !sweep->limit_waived && !sweep->abandoned && work > limit->work) {
        sweep->abandoned = !limit->test || limit->test(limit->context);
        sweep->limit_waived = !sweep->abandoned;
    }
    return sweep->abandoned;
}

static pn_outcome attempt(pn_sweep *sweep, const pn_row_form *form, pn_cost alternative) {
    pn_technique outer = pn_enter(sweep->run, form->technique);
    sweep->form = form;
    sweep->rows = pn_alloc(sweep->run, 1, form->bytes);
    pn_outcome outcome = sweep->rows ? form->sweep(sweep, alternative) : PN_NO_MEMORY;
    if (outcome != PN_FOUND)
        pn_release_rows(sweep);
    pn_leave(sweep->run, outer);
    return outcome;
}

static bool is_final(pn_outcome outcome) { return outcome != PN_OPEN && outcome != PN_NO_MEMORY; }

/* If the alternative finds no memory, sparse rows that gave way to it get all the time that they
 * need. If it is they that do not fit, an exhaustive alternative may still take too long. */
static pn_outcome sweep_sparse_or(pn_sweep *sweep, const pn_row_form *alternative, pn_cost cost) {
    pn_outcome sparse = attempt(sweep, &pn_sparse_form, cost);
    if (is_final(sparse))
        return sparse;
    if (pn_is_too_long(sweep, sparse == PN_OPEN ? cost.states : 0))
        return PN_OPEN;
    bool pays = sparse == PN_OPEN || !cost.exhaustive ||
                cost.states <= sweep->work * pn_tuning.fallback_factor;
    if (pays && cost.states < INFINITY && pn_sweep_may_take(sweep, cost.bytes)) {
        pn_outcome outcome = attempt(sweep, alternative, PN_NO_COST);
        if (is_final(outcome))
            return outcome;
    }
    if (sparse == PN_OPEN && is_final(sparse = attempt(sweep, &pn_sparse_form, PN_NO_COST)))
        return sparse;
    return sweep->abandoned ? PN_OPEN : pn_failure(sweep->run);
}

/* PN_NO_COST for a form that is not allowed the memory. */
static pn_cost cost_of(const pn_sweep *sweep, const pn_row_form *form) {
    pn_cost cost = pn_uses(form->technique) ? form->estimate(sweep) : PN_NO_COST;
    bool fits = sweep->row_count == 1 || cost.bytes <= (double)pn_row_allowance(sweep->run);
    return fits ? cost : PN_NO_COST;
}

pn_outcome pn_sweep_rows(pn_sweep *sweep, const pn_row_form *form) {
    assert(sweep->run && (sweep->row_count == 1 || sweep->row_count == 2));
    if (form)
        return attempt(sweep, form, PN_NO_COST);
    pn_cost costs[ALTERNATIVE_COUNT];
    size_t best = 0;
    for (size_t i = 0; i < ALTERNATIVE_COUNT; i++) {
        costs[i] = cost_of(sweep, ALTERNATIVES[i]);
        best = costs[i].states < costs[best].states ? i : best;
    }
    return sweep_sparse_or(sweep, ALTERNATIVES[best], costs[best]);
}

pn_outcome pn_join_rows(pn_sweep *sweep, pn_halves *halves) {
    assert(sweep->rows && sweep->row_count == 2);
    pn_technique outer = pn_resume(sweep->run, sweep->form->technique);
    pn_outcome outcome = sweep->form->join(sweep, halves);
    halves->count = outcome == PN_FOUND ? 2 : 0;
    pn_tally(sweep->run, PN_SPLITS, outcome == PN_FOUND);
    pn_release_rows(sweep);
    pn_leave(sweep->run, outer);
    return outcome;
}
