/* A node's calls to the leaf: when they are due, what work they get, and what their answers mean.
 */
#include "search/knapsack_relaxation.h"

#include "leaf/leaf.h"
#include "runtime/stats.h"
#include "search/model_to_leaf.h"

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

/* Runners-up are best counted as flips of the optimum. */
static void prefer_optimum(pn_search *search, const pn_leaf_answer *own) {
    const pn_pool *pool = search->pool;
    if (own->obeys_groups && !own->miscounted && pool->wanted > 1 && pool->count > 0 &&
        pool->value == own->bound)
        search->preferred = search->selection;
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
    call.step = call.reported ? 0 : 1; /* with no step, the caller's gap applies */
    pn_leaf_answer own = pn_call_leaf(search, &substitution, &call, solve_leaf);
    prefer_optimum(search, &own);
    search->plain_solved = true;
    search->leaf_work = call.work + pn_tuning.start_work * (double)node->model.n;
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
static pn_outcome record(pn_search *search, pn_node *node, const pn_leaf_answer *own,
                         const pn_leaf_call *call, double *due) {
    *due = own->outcome == PN_OPEN ? work_to_match(search) * pn_tuning.turn_growth : INFINITY;
    if (own->outcome == PN_NONE)
        search->leaf_work += call->work + pn_tuning.start_work * (double)search->model->n;
    if (own->outcome == PN_NONE && own->violation.groups > 0)
        node->leaf.violation = own->violation;
    return own->outcome == PN_STOPPED || search->pool->failed ? own->outcome : PN_OPEN;
}

/* In large groups, several options are cheap enough to be taken together. */
static bool has_small_groups(const pn_model *model) {
    return pn_is_nearly_plain(model) || model->n <= pn_tuning.relaxed_options * model->groups;
}

bool pn_drops_multiplier(const pn_node *node, bool keeps_count) {
    for (size_t r = 1; r < node->model.constraint_count; r++)
        if (node->lagrangian.multipliers[r] != 0 && !(keeps_count && r == node->model.capacities))
            return true;
    return false;
}

bool pn_leaf_needs_count(const pn_node *node) {
    return has_small_groups(&node->model) && !pn_has_exact_count(&node->model) &&
           node->lagrangian.multipliers[0] != 0 && pn_drops_multiplier(node, false) &&
           !pn_drops_multiplier(node, true);
}

double pn_relaxation_due(const pn_search *search, const pn_node *node) {
    const pn_node *solved = node->relaxation_owner;
    return has_small_groups(search->model) &&
                   !pn_drops_multiplier(solved, pn_has_exact_count(&solved->model))
               ? solved->leaf.relaxation_due
               : INFINITY;
}

/* For one selection the leaf works to the pool's gap, and may stop at the bound that is known. An
 * ancestor has no base any more, so the node's own gives the origins. */
pn_outcome pn_solve_knapsack_relaxation(pn_search *search, pn_node *node) {
    const pn_pool *pool = search->pool;
    pn_node *solved = node->relaxation_owner;
    bool alone = pool->wanted == 1;
    pn_lagrangian origins = solved->lagrangian;
    origins.base = node->lagrangian.base;
    pn_substitution substitution = {.model = &solved->model,
                                    .side = origins.multipliers[0] < 0 ? -1 : 1,
                                    .lagrangian = &origins};
    if (pn_has_exact_count(&solved->model))
        pn_choose_lift(solved, solved->leaf.needs_ample_lift, &substitution);
    double share = substitution.lift ? pn_tuning.lifted_share : pn_leaf_share(search->model);
    pn_leaf_call call = {.cutoff = alone ? pool->cutoff : pool->admission,
                         .ceiling = alone ? solved->bound : PN_INFINITY,
                         .step = alone ? pool->step : 1,
                         .work_limit = work_to_match(search) * share};
    pn_leaf_answer own = pn_call_leaf(search, &substitution, &call, pn_solve_leaf);
    prefer_optimum(search, &own);
    pn_limit_node(solved, own.bound);
    pn_outcome outcome = record(search, solved, &own, &call, &solved->leaf.relaxation_due);
    if (substitution.lift && own.outcome == PN_NONE && own.miscounted &&
        !solved->leaf.needs_ample_lift) {
        solved->leaf.needs_ample_lift = true;
        solved->leaf.relaxation_due = 0;
    }
    return outcome;
}

double pn_subset_sum_due(const pn_search *search, const pn_node *node) {
    const pn_constraint *weight = &search->model->constraints[0];
    bool window = weight->low > -PN_INFINITY && weight->high < PN_INFINITY;
    return window && search->pool->count == 0 && has_small_groups(search->model)
               ? node->relaxation_owner->leaf.subset_sum_due
               : INFINITY;
}

pn_outcome pn_solve_subset_sum(pn_search *search, pn_node *node) {
    pn_wide floor = search->model->constraints[0].low;
    pn_node *solved = node->relaxation_owner;
    pn_substitution substitution = {.model = &solved->model, .side = 1, .weight_as_value = true};
    pn_leaf_call call = {
        .cutoff = floor, .ceiling = PN_INFINITY, .step = 1, .work_limit = search->work};
    pn_leaf_answer own = pn_call_leaf(search, &substitution, &call, pn_solve_leaf);
    if (own.bound < floor)
        pn_limit_node(solved, -PN_INFINITY);
    return record(search, solved, &own, &call, &solved->leaf.subset_sum_due);
}
