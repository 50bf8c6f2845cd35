/* When lattice branching is due, and how much work it gets. */
#include "search/lattice_turns.h"

#include "lattice/lattice_branching.h"

/* Whether the model is a few kinds whose counts are large, in geometric mean. Rows need a state for
 * each count, so they are then unlikely to do what their first core has not. */
static bool has_few_kinds(const pn_model *model) {
    if (!model->most || model->n > pn_tuning.lattice_kinds)
        return false;
    size_t bits = 0;
    for (size_t j = 0; j < model->n; j++)
        bits += (size_t)pn_bit_length(model->most[j]);
    return bits >= pn_tuning.large_count_bits * model->n;
}

void pn_schedule_lattice(pn_search *search) {
    search->lattice_due = has_few_kinds(search->model) ? fmin(search->work + 1, search->first_turn)
                          : search->model->most ? search->first_turn * pn_tuning.lattice_delay
                                                : INFINITY;
}

double pn_lattice_due(const pn_search *search, const pn_node *node) {
    (void)node;
    return search->lattice_due;
}

pn_outcome pn_try_lattice(pn_search *search, pn_node *node) {
    (void)node;
    const pn_model *model = search->model;
    double work = fmax(search->work, search->first_turn);
    double share = has_few_kinds(model) ? pn_tuning.few_kinds_share : pn_tuning.lattice_share;
    pn_effort effort = {.run = model->run, .limit = work * share};
    search->lattice_due = work * pn_tuning.turn_growth;
    pn_outcome outcome =
        pn_branch_on_lattice(model, search->pool, search->lattice_turns++, &effort);
    /* If it does not fit, the core solves still may. */
    return outcome == PN_NO_MEMORY && !search->pool->failed ? PN_OPEN : outcome;
}
