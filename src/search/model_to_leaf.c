/* Substitutes, calls the leaf, and offers what it finds; and chooses the lift of an exact count. */
#include "search/model_to_leaf.h"

#include <math.h>

static bool has_count(const pn_model *model, const pn_assignment *selection) {
    const pn_constraint *count = &model->constraints[model->capacities];
    pn_wide total = 0;
    for (size_t group = 0; group < model->groups; group++)
        total += pn_amount_of(count->amounts, selection[group]);
    return total == count->high;
}

pn_leaf_answer pn_call_leaf(pn_search *search, pn_substitution *substitution, pn_leaf_call *call,
                            pn_leaf_solver *solve_leaf) {
    pn_run *run = search->model->run;
    int64_t deferral = call->reported ? pn_defer_stop(run, search->model->n) : 0;
    pn_outcome loaded = pn_reserve_selection(search) ? pn_substitute(substitution) : PN_NO_MEMORY;
    pn_end_deferral(run, deferral);
    /* Numbers that are too large for the leaf give no bound, now or later. */
    pn_leaf_answer own = {.outcome = loaded == PN_OPEN ? PN_NONE : loaded,
                          .bound = loaded == PN_NONE ? -PN_INFINITY : PN_INFINITY};
    if (loaded == PN_FOUND) {
        call->knapsack = substitution->knapsack;
        call->origin = substitution->value_offset;
        call->cutoff -= call->origin;
        call->ceiling = pn_max_wide(call->ceiling - call->origin, 1);
        own.outcome = solve_leaf(call);
        own.bound = call->origin + call->pool.bound;
        if (call->pool.count > 0) {
            own.violation =
                pn_substitute_back(substitution, call->pool.flags.best, search->selection);
            search->preferred = NULL; /* its array has been overwritten */
        }
        own.obeys_groups = call->pool.count > 0 && own.violation.groups == 0;
        own.miscounted = own.obeys_groups && substitution->lift &&
                         !has_count(substitution->model, search->selection);
        pn_pool_end(&call->pool);
    }
    pn_substitution_end(substitution);
    if (own.obeys_groups && !pn_offer_selection(search->pool, search->model, search->selection))
        own.outcome = PN_NO_MEMORY;
    return own;
}

/* It keeps the weights' divisor. There is none if M or B times a count could reach 2^62. */
void pn_choose_lift(const pn_node *node, bool ample, pn_substitution *substitution) {
    const pn_model *model = &node->model;
    const pn_lagrangian *lagrangian = &node->lagrangian;
    pn_span span = model->constraints[0].span;
    pn_wide stride = pn_max_wide(pn_find_stride(model, model->constraints[0].amounts), 1);
    pn_wide strides = (ample ? span.size : span.widest) / stride;
    pn_wide lift = (strides + strides / 3 + 1) * stride;
    long double bonus = ((long double)pn_abs(lagrangian->multipliers[0]) * (long double)lift -
                         (long double)lagrangian->multipliers[model->capacities]) /
                        (long double)lagrangian->scale;
    long double most = 0x1p62L / (long double)(model->constraints[model->capacities].span.size + 1);
    if ((long double)lift < most && fabsl(bonus) < most) {
        substitution->lift = (int64_t)lift;
        substitution->bonus = (int64_t)rintl(bonus);
    }
}
