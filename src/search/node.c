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
        return true;
    }
    if (!copy_item_bounds(node))
        return false;
    node->changed_group = change->group;
    bool taken = change->kind == PN_TAKE_ITEM;
    assert(node->most[change->item] > 0);
    for (size_t i = model->starts[change->group]; i < model->starts[change->group + 1]; i++)
        node->most[i] = (i == change->item) == taken ? node->most[i] : 0;
    node->exactly_one[change->group] |= taken;
    return true;
}

static bool has_allowed_key(const pn_node *node, uint32_t group) {
    return pn_is_allowed(&node->model,
                         pn_vertex_assignment(&node->model, group, node->basis.keys[group]));
}

static bool is_range(uint32_t vertex) { return vertex != PN_NOTHING && vertex % 2; }

/* A change leaves the parent's basis dual feasible, but its group needs a key that is still
 * allowed, which may be the other end of a basic edge. False if there is none such, or an edge ends
 * in a range of counts. */
static bool repair_key(pn_node *node, uint32_t group) {
    pn_basis *basis = &node->basis;
    uint32_t *key = &basis->keys[group];
    for (pn_basic *edge = basis->basics; edge < basis->basics + basis->size; edge++) {
        if (edge->group == group && (is_range(edge->vertex) || is_range(*key)))
            return false;
        if (edge->group == group && !has_allowed_key(node, group)) {
            uint32_t held = *key;
            *key = edge->vertex;
            edge->vertex = held;
        }
    }
    return !is_range(*key) && has_allowed_key(node, group);
}

/* The simplex method starts from the parent's basis where it can. */
static pn_outcome solve_relaxation(pn_node *node, const pn_assignment *preferred, double *work) {
    const pn_model *model = &node->model;
    const pn_basis *start = node->parent ? &node->parent->basis : NULL;
    uint32_t *keys = node->basis.keys; /* if it has been estimated */
    if (pn_is_empty(model))
        return PN_NONE;
    if (start)
        node->basis = *start;
    node->basis.keys = keys ? keys : PN_NEW(model->run, keys, model->groups);
    if (!keys || !PN_NEW(model->run, node->lagrangian.base, model->groups) ||
        !PN_NEW(model->run, node->lagrangian.least_costs, model->groups) ||
        (start && !pn_copy(model->run, keys, start->keys, model->groups * sizeof *keys)))
        return pn_failure(model->run);
    if (node->most && !repair_key(node, node->changed_group))
        node->basis.size = 0;
    if (!pn_sift(model, &node->basis, work))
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

static pn_node *new_node(const pn_model *model, pn_node *parent, size_t *living) {
    pn_node *node = NULL;
    if (!PN_NEW(model->run, node, 1))
        return NULL;
    *node = (pn_node){.parent = parent,
                      .relaxation_owner = parent ? parent->relaxation_owner : node,
                      .fallback = parent ? parent->fallback : NULL,
                      .references = 1,
                      .living = living,
                      .model = *model,
                      .linear_bound = -PN_INFINITY,
                      .bound = parent ? parent->bound : model->value_span.greatest,
                      .cores.drop = -1};
    ++*living;
    if (parent)
        parent->references++;
    return node;
}

pn_node *pn_root_node(const pn_model *model, size_t *living) {
    return new_node(model, NULL, living);
}

pn_node *pn_child_node(pn_node *parent, const pn_bound_change *change,
                       const pn_assignment *preferred, double *work) {
    pn_run *run = parent->model.run;
    pn_technique outer = pn_enter(run, PN_LAGRANGIAN_BOUND);
    pn_node *node = new_node(&parent->model, parent, parent->living);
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
    if (node && node->parent && node->fallback != node)
        free_relaxation(node);
    while (node && --node->references == 0) {
        free_relaxation(node);
        pn_node *parent = node->parent;
        pn_run *run = node->model.run;
        PN_DELETE(run, node->most, node->model.n);
        PN_DELETE(run, node->exactly_one, node->model.groups);
        --*node->living;
        PN_DELETE(run, node, 1);
        node = parent;
    }
}

void pn_limit_node(pn_node *node, pn_wide bound) {
    if (bound < node->bound)
        pn_tally(node->model.run, PN_BOUNDS, 1);
    node->bound = pn_min_wide(node->bound, bound);
}
