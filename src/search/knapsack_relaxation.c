/* A node's calls to the leaf: when they are due, what work they get, and what their answers mean.
 */
#include "search/knapsack_relaxation.h"

#include "leaf/leaf.h"
#include "runtime/stats.h"

typedef struct answer {
    pn_outcome outcome; /* PN_OPEN if more work could learn more, PN_NONE if not; or a failure */
    pn_wide bound;      /* in the substitution's values */
    bool obeys_groups;  /* the leaf found a selection, and it violates no group */
    pn_violation violation;
} answer;

/* Offers the leaf's selection to the pool, unless it violates a group. The call has its limits set,
 * with the cutoff and the ceiling in the substitution's values. */
static answer call_leaf(pn_search *search, pn_substitution *substitution, pn_leaf_call *call,
                        pn_leaf_solver *solve_leaf) {
    pn_run *run = search->model->run;
    int64_t deferral = call->reported ? pn_defer_stop(run, search->model->n) : 0;
    pn_outcome loaded = pn_reserve_selection(search) ? pn_substitute(substitution) : PN_NO_MEMORY;
    pn_end_deferral(run, deferral);
    /* Numbers that are too large for the leaf give no bound, now or later. */
    answer own = {.outcome = loaded == PN_OPEN ? PN_NONE : loaded,
                  .bound = loaded == PN_NONE ? -PN_INFINITY : PN_INFINITY};
    if (loaded == PN_FOUND) {
        call->knapsack = substitution->knapsack;
        call->origin = substitution->value_offset;
        call->cutoff -= call->origin;
        call->ceiling = pn_max_wide(call->ceiling - call->origin, 1);
        own.outcome = solve_leaf(call);
        own.bound = call->origin + call->pool.bound;
        if (call->pool.count > 0)
            own.violation =
                pn_substitute_back(substitution, call->pool.flags.best, search->selection);
        own.obeys_groups = call->pool.count > 0 && own.violation.groups == 0;
        pn_pool_end(&call->pool);
    }
    pn_substitution_end(substitution);
    if (own.obeys_groups && !pn_offer_selection(search->pool, search->model, search->selection))
        own.outcome = PN_NO_MEMORY;
    /* Runners-up are best counted as flips of the optimum. */
    const pn_pool *pool = search->pool;
    bool optimal = own.obeys_groups && !substitution->weight_as_value && pool->count > 0 &&
                   pool->value == own.bound;
    search->preferred = optimal && pool->wanted > 1 ? search->selection : NULL;
    return own;
}

bool pn_is_plain(const pn_model *model) {
    const pn_constraint *weight = &model->constraints[0];
    return model->groups == model->n && model->constraint_count == 1 &&
           (weight->low == -PN_INFINITY || weight->high == PN_INFINITY);
}

double pn_plain_due(const pn_search *search, const pn_node *node) {
    return pn_is_plain(&node->model) && !search->plain_solved ? 0 : INFINITY;
}

double pn_dense_due(const pn_search *search, const pn_node *node) {
    return pn_wants_dense_rows(node->model.run) ? pn_plain_due(search, node) : INFINITY;
}

static pn_outcome solve_plain(pn_search *search, pn_node *node, pn_leaf_solver *solve_leaf) {
    pn_pool *pool = search->pool;
    const pn_constraint *weight = &node->model.constraints[0];
    pn_substitution substitution = {.model = &node->model,
                                    .side = weight->low == -PN_INFINITY ? 1 : -1};
    pn_leaf_call call = {.cutoff = pool->admission,
                         .ceiling = PN_INFINITY,
                         .reported = pool->reported && pool->wanted == 1,
                         .work_limit = INFINITY};
    call.step = !call.reported;
    answer own = call_leaf(search, &substitution, &call, solve_leaf);
    search->plain_solved = true;
    pn_limit_node(node, own.bound);
    pool->binding |= (uint64_t)(weight->high < PN_INFINITY) << weight->origin;
    bool last_resort =
        call.reported && own.outcome != PN_NONE; /* rows would need more memory still */
    return own.outcome == PN_STOPPED || pool->failed || last_resort ? own.outcome : PN_OPEN;
}

pn_outcome pn_solve_plain(pn_search *search, pn_node *node) {
    return solve_plain(search, node, pn_solve_leaf);
}

pn_outcome pn_solve_densely(pn_search *search, pn_node *node) {
    return solve_plain(search, node, pn_solve_leaf_densely);
}

bool pn_is_nearly_plain(const pn_model *model) {
    return model->constraint_count == 1 && model->n - model->groups <= pn_tuning.few_options;
}

double pn_leaf_share(const pn_model *model) {
    return pn_is_nearly_plain(model) ? pn_tuning.leaf_share : 1;
}

/* The search's work, or what it will be when the other methods get their first turns. */
static double work_to_match(const pn_search *search) {
    return fmax(search->work, search->first_turn);
}

/* A call that has run out of work is made afresh later, with more. */
static pn_outcome record(pn_search *search, pn_node *node, const answer *own,
                         const pn_leaf_call *call, double *due) {
    *due = own->outcome == PN_OPEN ? work_to_match(search) * pn_tuning.turn_growth : INFINITY;
    if (own->outcome == PN_NONE)
        search->leaf_work += call->work + pn_tuning.start_work * (double)search->model->n;
    if (own->outcome == PN_NONE && own->violation.groups > 0)
        node->same_items->leaf.violation = own->violation;
    return own->outcome == PN_STOPPED || search->pool->failed ? own->outcome : PN_OPEN;
}

/* In large groups, several options are cheap enough to be taken together. */
static bool has_small_groups(const pn_model *model) {
    return pn_is_nearly_plain(model) || model->n <= pn_tuning.relaxed_options * model->groups;
}

double pn_relaxation_due(const pn_search *search, const pn_node *node) {
    for (size_t r = 1; r < search->model->constraint_count; r++)
        if (search->root->lagrangian.multipliers[r] != 0)
            return INFINITY;
    return has_small_groups(search->model) ? node->same_items->leaf.relaxation_due : INFINITY;
}

/* For one selection the leaf works to the pool's gap, and may stop at the bound that is known. */
pn_outcome pn_solve_knapsack_relaxation(pn_search *search, pn_node *node) {
    const pn_pool *pool = search->pool;
    bool alone = pool->wanted == 1;
    pn_substitution substitution = {.model = &node->model,
                                    .side = search->root->lagrangian.multipliers[0] < 0 ? -1 : 1,
                                    .lagrangian = &node->lagrangian};
    pn_leaf_call call = {.cutoff = alone ? pool->cutoff : pool->admission,
                         .ceiling = alone ? node->same_items->bound : PN_INFINITY,
                         .step = alone ? pool->step : 1,
                         .work_limit = work_to_match(search) * pn_leaf_share(search->model)};
    answer own = call_leaf(search, &substitution, &call, pn_solve_leaf);
    pn_limit_node(node->same_items, own.bound);
    return record(search, node, &own, &call, &node->same_items->leaf.relaxation_due);
}

double pn_subset_sum_due(const pn_search *search, const pn_node *node) {
    const pn_constraint *weight = &search->model->constraints[0];
    bool window = weight->low > -PN_INFINITY && weight->high < PN_INFINITY;
    return window && search->pool->count == 0 && has_small_groups(search->model)
               ? node->same_items->leaf.subset_sum_due
               : INFINITY;
}

pn_outcome pn_solve_subset_sum(pn_search *search, pn_node *node) {
    pn_wide floor = search->model->constraints[0].low;
    pn_substitution substitution = {.model = &node->model, .side = 1, .weight_as_value = true};
    pn_leaf_call call = {
        .cutoff = floor, .ceiling = PN_INFINITY, .step = 1, .work_limit = search->work};
    answer own = call_leaf(search, &substitution, &call, pn_solve_leaf);
    if (own.bound < floor)
        pn_limit_node(node->same_items, -PN_INFINITY);
    return record(search, node, &own, &call, &node->same_items->leaf.subset_sum_due);
}
