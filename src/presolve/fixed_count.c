/* Looks greedily for disjoint equations that cover the items, marking those that are covered. */
#include "presolve/fixed_count.h"

#include "runtime/workspace.h"

/* Whether it fixes the number of its items that are taken. */
static bool is_exact_count(const pn_model *model, size_t i) {
    const pn_linear_rules *rules = model->linear;
    const pn_term *first = rules->terms + rules->starts[i];
    bool exact = rules->low[i] == rules->high[i];
    for (const pn_term *term = first; term < rules->terms + rules->starts[i + 1] && exact; term++)
        exact =
            term->amount == first->amount && (term->if_taken || pn_most(model, term->item) == 1);
    return exact;
}

/* Marks the items of rule i, unless one is marked already. Returns how many it has marked. */
static size_t mark_if_disjoint(const pn_linear_rules *rules, size_t i, uint8_t *marks) {
    for (size_t k = rules->starts[i]; k < rules->starts[i + 1]; k++)
        if (marks[rules->terms[k].item])
            return 0;
    for (size_t k = rules->starts[i]; k < rules->starts[i + 1]; k++)
        marks[rules->terms[k].item] = true;
    return rules->starts[i + 1] - rules->starts[i];
}

static bool takes_one_of_each_group(const pn_model *model) {
    for (size_t group = 0; group < model->groups; group++)
        if (!model->exactly_one[group])
            return false;
    return true;
}

bool pn_find_fixed_count(const pn_model *model, bool *is_fixed) {
    const pn_linear_rules *rules = model->linear;
    uint8_t *marks = NULL;
    size_t marked = 0;
    bool done = PN_NEW(model->run, marks, model->n) && pn_clear(model->run, marks, model->n);
    *is_fixed =
        pn_has_exact_count(model) && !model->constraints[model->capacities].amounts && !model->most;
    for (size_t i = 0; i < rules->count && done; i++)
        if (is_exact_count(model, i)) {
            *is_fixed |= rules->starts[i + 1] - rules->starts[i] == model->n;
            marked += mark_if_disjoint(rules, i, marks);
        }
    *is_fixed |= marked == model->n || takes_one_of_each_group(model);
    PN_DELETE(model->run, marks, model->n);
    return done;
}
