#include "row/form.h"

#include "runtime/workspace.h"

#include <math.h>

/* In the order in which they are tried. Forms with no estimate go first, and give way once they
 * have cost as much as the best of the others would. */
static const pn_row_form *const FORMS[] = {&pn_sparse_form, &pn_dense_form};

enum { FORM_COUNT = sizeof FORMS / sizeof(void *) };

static const pn_cost NO_RIVAL = {INFINITY, INFINITY};

void pn_release_rows(pn_sweep *sweep) {
    if (!sweep->rows)
        return;
    sweep->form->release(sweep);
    pn_free(sweep->sub->run, sweep->rows, 1, sweep->form->bytes);
    sweep->rows = NULL;
}

bool pn_is_too_long(pn_sweep *sweep, double work) {
    const pn_patience *patience = sweep->sub->patience;
    if (patience && !sweep->patient && !sweep->abandoned && work > patience->work) {
        sweep->abandoned = !patience->test || patience->test(patience->context);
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

pn_outcome pn_sweep_rows(pn_sweep *sweep) {
    if (sweep->sub->run->options.method == PANNIER_METHOD_DENSE)
        return attempt(sweep, &pn_dense_form, NO_RIVAL);
    pn_cost costs[FORM_COUNT];
    pn_cost best = NO_RIVAL;
    for (size_t i = 0; i < FORM_COUNT; i++) {
        costs[i] = FORMS[i]->estimate ? FORMS[i]->estimate(sweep) : (pn_cost){0, 0};
        best = FORMS[i]->estimate && costs[i].states < best.states ? costs[i] : best;
    }
    pn_outcome outcomes[FORM_COUNT];
    for (size_t i = 0; i < FORM_COUNT; i++)
        if (pn_is_too_long(sweep, costs[i].states))
            return PN_OPEN;
        else if (is_final(outcomes[i] = attempt(sweep, FORMS[i], best)))
            return outcomes[i];
    /* The faster form does not fit, so those that gave way to it get all the time they need. */
    for (size_t i = 0; i < FORM_COUNT; i++)
        if (outcomes[i] == PN_OPEN && is_final(outcomes[i] = attempt(sweep, FORMS[i], NO_RIVAL)))
            return outcomes[i];
    return sweep->abandoned ? PN_OPEN : pn_failure(sweep->sub->run);
}

pn_outcome pn_join_rows(pn_sweep *sweep, pn_halves *halves) {
    pn_run *run = sweep->sub->run;
    pn_technique outer = pn_resume(run, sweep->form->technique);
    pn_outcome outcome = sweep->form->join(sweep, halves);
    pn_release_rows(sweep);
    pn_leave(run, outer);
    return outcome;
}
