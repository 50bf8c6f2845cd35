/* Makes nodes, finds their multipliers, and frees them. */
#include "search/node.h"

#include "bound/sifting.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

/* Gives the node's model bounds on items of its own. */
static bool copy_item_bounds(pn_node *node) {
    pn_model *model = &node->model;
    if (!PN_NEW(model->run, node->most, model->n) ||
        !PN_NEW(model->run, node->exactly_one, model->groups) ||
        !pn_copy(model->run, node->exactly_one, model->exactly_one, model->groups))
        return false;
    for (size_t i = 0; i < model->n; i++)
        node->most[i] = pn_most(model, i);
    model->most = node->most;
    model->exactly_one = node->exactly_one;
    return true;
}

static bool apply(pn_node *node, const pn_bound_change *change) {
    pn_model *model = &node->model;
    if (change->kind == PN_LIMIT_TOTAL) {
        assert(change->place >= model->capacities && change->place <= model->constraint_count);
        model->constraints[change->place] = change->constraint;
        model->constraint_count += change->place == model->constraint_count;
        node->same_items = node->parent->same_items;
        return true;
    }
    if (!copy_item_bounds(node))
        return false;
    bool taken = change->kind == PN_TAKE_ITEM;
    assert(node->most[change->item] > 0);
    for (size_t i = model->starts[change->group]; i < model->starts[change->group + 1]; i++)
        node->most[i] = (i == change->item) == taken ? node->most[i] : 0;
    node->exactly_one[change->group] |= taken;
    return true;
}

/* A limit on a total leaves the parent's basis dual feasible, so the simplex method starts there.
 */
static pn_outcome solve_relaxation(pn_node *node, const pn_assignment *preferred, double *work) {
    const pn_model *model = &node->model;
    const pn_basis *start = node->same_items != node ? &node->parent->basis : NULL;
    uint32_t *keys = node->basis.keys; /* if it has been estimated */
    if (pn_is_empty(model))
        return PN_NONE;
    if (start)
        node->basis = *start;
    node->basis.keys = keys ? keys : PN_NEW(model->run, keys, model->groups);
    if (!keys || !PN_NEW(model->run, node->lagrangian.base, model->groups) ||
        !PN_NEW(model->run, node->lagrangian.least_costs, model->groups) ||
        (start && !pn_copy(model->run, keys, start->keys, model->groups * sizeof *keys)) ||
        !pn_sift(model, &node->basis, work))
        return pn_failure(model->run);
    return pn_evaluate_lagrangian(model, &node->basis, preferred, &node->lagrangian);
}

bool pn_relax_node(pn_node *node, const pn_assignment *preferred, double *work) {
    pn_outcome outcome = solve_relaxation(node, preferred, work);
    node->relaxed = outcome == PN_OPEN || outcome == PN_NONE;
    if (outcome == PN_OPEN)
        node->linear_bound = pn_floor_div(node->lagrangian.bound, node->lagrangian.scale);
    if (node->relaxed)
        pn_limit_node(node, node->linear_bound);
    return node->relaxed;
}

static pn_node *new_node(const pn_model *model, pn_node *parent) {
    pn_node *node = NULL;
    if (!PN_NEW(model->run, node, 1))
        return NULL;
    *node = (pn_node){.parent = parent,
                      .same_items = node,
                      .references = 1,
                      .model = *model,
                      .linear_bound = -PN_INFINITY,
                      .bound = parent ? parent->bound : model->value_span.greatest,
                      .cores.drop = -1};
    if (parent)
        parent->references++;
    return node;
}

pn_node *pn_root_node(const pn_model *model) { return new_node(model, NULL); }

pn_node *pn_child_node(pn_node *parent, const pn_bound_change *change,
                       const pn_assignment *preferred, double *work) {
    pn_run *run = parent->model.run;
    pn_technique outer = pn_enter(run, PN_LAGRANGIAN_BOUND);
    pn_node *node = new_node(&parent->model, parent);
    if (node && !(apply(node, change) && pn_relax_node(node, preferred, work))) {
        pn_release_node(node);
        node = NULL;
    }
    pn_leave(run, outer);
    return node;
}

/* Children borrow the model's arrays, but not these. */
static void free_relaxation(pn_node *node) {
    const pn_model *model = &node->model;
    PN_DELETE(model->run, node->basis.keys, model->groups);
    PN_DELETE(model->run, node->lagrangian.base, model->groups);
    PN_DELETE(model->run, node->lagrangian.least_costs, model->groups);
    node->basis.keys = node->lagrangian.least_costs = NULL;
    node->lagrangian.base = NULL;
}

void pn_release_node(pn_node *node) {
    if (node)
        free_relaxation(node);
    while (node && --node->references == 0) {
        pn_node *parent = node->parent;
        pn_run *run = node->model.run;
        PN_DELETE(run, node->most, node->model.n);
        PN_DELETE(run, node->exactly_one, node->model.groups);
        PN_DELETE(run, node, 1);
        node = parent;
    }
}

void pn_limit_node(pn_node *node, pn_wide bound) {
    if (bound < node->bound)
        pn_tally(node->model.run, PN_BOUNDS, 1);
    node->bound = pn_min_wide(node->bound, bound);
}

/* The groups that reduced costs do not fix: those with a flip that costs at most L(y) - value. A
 * least cost is twice a grade, plus a flag; see lagrangian.h. */
static size_t free_groups(const pn_node *node, pn_wide value) {
    const pn_lagrangian *lagrangian = &node->lagrangian;
    uint32_t grade = pn_grade(pn_max_wide(lagrangian->bound - lagrangian->scale * value, 0));
    size_t count = 0;
    for (size_t i = 0; i < node->model.groups; i++)
        count += lagrangian->least_costs[i] / 2 <= grade;
    return count;
}

void pn_take_sharper_multipliers(pn_node *node, const pn_assignment *preferred) {
    assert(node->same_items != node);
    if (node->bound < node->model.value_span.least ||
        free_groups(node, node->bound) < free_groups(node->parent, node->bound))
        return;
    pn_basis basis = node->parent->basis;
    basis.infeasible = false;
    for (size_t r = basis.size; r < node->model.constraint_count; r++)
        basis.multipliers[r] = 0;
    pn_evaluate_lagrangian(&node->model, &basis, preferred, &node->lagrangian);
}
