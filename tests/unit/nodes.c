/* A node's children, and the leaf's call on a model with an exact count, against enumeration. */
#include "leaf/leaf.h"
#include "search/node.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <math.h>

static small_model small;
static listed_selection selections[LISTED_SELECTIONS];

static bool allows(const pn_model *model, const pn_assignment *assignments) {
    bool allowed = true;
    for (size_t group = 0; group < model->groups; group++)
        allowed &= pn_is_allowed(model, assignments[group]);
    return allowed;
}

/* Takes or leaves a fractional item. False if there is none. */
static bool draw_change(uint64_t *seed, const pn_node *node, pn_bound_change *change) {
    pn_basic edge = node->basis.basics[draw(seed, 0, (int64_t)node->basis.size - 1)];
    if (!pn_is_open_edge(&node->model, edge))
        return false;
    uint32_t item = (edge.vertex == PN_NOTHING ? node->basis.keys[edge.group] : edge.vertex) / 2;
    *change = (pn_bound_change){
        .kind = draw(seed, 0, 1) ? PN_TAKE_ITEM : PN_LEAVE_ITEM, .group = edge.group, .item = item};
    return pn_most(&node->model, item) == 1;
}

/* Returns whether its bound is that of a simplex method that starts afresh. */
static bool check_child(const pn_node *child, size_t count, uint64_t turn) {
    size_t best = 0;
    while (best < count && !allows(&child->model, selections[best].assignments))
        best++;
    cr_assert(best == count || child->bound >= selections[best].value, "case %lu", turn);
    cr_assert(child->bound == -PN_INFINITY || allows(&child->model, child->lagrangian.base),
              "case %lu", turn);
    size_t living = 0;
    double work = 0;
    pn_node *fresh = pn_root_node(&child->model, &living);
    cr_assert(fresh && pn_relax_node(fresh, NULL, &work));
    bool same = pn_abs(fresh->linear_bound - child->linear_bound) <=
                1 + (small.model.value_span.size >> 30);
    pn_release_node(fresh);
    return same;
}

Test(nodes, a_child_starts_from_its_parents_basis_and_gets_the_same_bound) {
    int children = 0;
    int same = 0;
    for (uint64_t turn = 0, seed = 1; turn < 6000; turn++, pn_run_end(small.model.run)) {
        make_listable_model(&seed, 1000, &small);
        size_t count = list_selections(&small.model, true, selections);
        size_t living = 0;
        double work = 0;
        pn_node *node = pn_root_node(&small.model, &living);
        cr_assert(node && pn_relax_node(node, NULL, &work));
        for (pn_bound_change change;
             node->bound > -PN_INFINITY && draw_change(&seed, node, &change); children++) {
            pn_node *child = pn_child_node(node, &change, NULL, &work);
            cr_assert_not_null(child);
            pn_release_node(node);
            same += check_child(node = child, count, turn);
        }
        pn_release_node(node);
        cr_assert_eq(living, 0);
    }
    cr_assert(children > 1000 && same > children * 0.97, "%d of %d", same, children);
}

/* The leaf's bound for a side of the first constraint; -PN_INFINITY if nothing obeys it. */
static pn_wide bound_with(pn_substitution substitution) {
    pn_outcome outcome = pn_substitute(&substitution);
    pn_leaf_call call = {.knapsack = substitution.knapsack, .step = 1, .work_limit = INFINITY};
    pn_wide bound = outcome == PN_NONE ? -PN_INFINITY : PN_INFINITY;
    if (outcome == PN_FOUND) {
        cr_assert_eq(pn_solve_leaf(&call), PN_NONE);
        bound = substitution.value_offset + call.pool.bound;
        pn_pool_end(&call.pool);
    }
    pn_substitution_end(&substitution);
    return bound;
}

Test(nodes, a_lifted_count_is_a_relaxation_for_any_lift_and_bonus) {
    int tighter = 0;
    for (uint64_t turn = 0, seed = 2; turn < 6000; turn++, pn_run_end(small.model.run)) {
        pn_model *model = &small.model;
        make_small_model(&seed,
                         (model_shape){.items = LISTED_GROUPS,
                                       .selections = 1000,
                                       .capacities = 1,
                                       .counted = true,
                                       .value_range = 1000,
                                       .amount_range = 1000},
                         &small);
        if (list_selections(model, true, selections) == 0)
            continue;
        pn_constraint *count = &model->constraints[1];
        count->low = count->high = total_in(model, selections[0].assignments, count->amounts);
        pn_substitution plain = {.model = model, .side = draw(&seed, 0, 1) ? 1 : -1};
        pn_substitution lifted = plain;
        lifted.lift = draw(&seed, 1, 3000);
        lifted.bonus = draw(&seed, -1000, 3000);
        pn_wide bound = bound_with(lifted);
        cr_assert(bound >= selections[0].value, "case %lu", turn);
        tighter += bound < bound_with(plain);
    }
    cr_assert_gt(tighter, 300);
}
