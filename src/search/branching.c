/* Branching on a violated group, and strong branching on fractional totals. */
#include "search/branching.h"

#include "presolve/core.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/knapsack_relaxation.h"

double pn_work_before_branching(const pn_model *model) {
    double n = (double)model->n;
    double m = (double)model->constraint_count;
    return model->capacities > 1 ? pn_tuning.branching_work * m * m * (n + m * m)
                                 : pn_tuning.first_turn_work + pn_tuning.first_turn_item_work * n;
}

/* Each violated group may take a level of the tree, so there must be few. The leaf sees only the
 * best selection, and so says nothing of where the runners-up are. */
double pn_group_branching_due(const pn_search *search, const pn_node *node) {
    size_t violated = node->same_items->leaf.violation.groups;
    bool useful =
        violated > 0 && violated <= pn_tuning.most_violations && search->pool->wanted == 1;
    return useful && pn_may_branch(search)
               ? search->leaf_work / pn_leaf_share(search->model) - search->first_turn
               : INFINITY;
}

/* The child that takes the item settles the group, so it is made last, and selected first. */
pn_outcome pn_branch_on_group(pn_search *search, pn_node *node) {
    pn_violation *violation = &node->same_items->leaf.violation;
    pn_bound_change leave = {
        .kind = PN_LEAVE_ITEM, .group = violation->group, .item = violation->item};
    pn_bound_change take = {
        .kind = PN_TAKE_ITEM, .group = violation->group, .item = violation->item};
    pn_node *children[2] = {pn_child_node(node, &leave, NULL, &search->work)};
    children[1] = children[0] ? pn_child_node(node, &take, NULL, &search->work) : NULL;
    if (!children[1]) { /* the node's own core solves may still fit */
        pn_release_node(children[0]);
        violation->groups = 0;
        return search->model->run->halted ? PN_STOPPED : PN_OPEN;
    }
    for (int i = 0; i < 2; i++)
        children[i]->branching_due = pn_work_before_branching(&node->model);
    pn_tally(search->model->run, PN_FIXED, 1);
    pn_replace_node(search, node, children);
    return PN_OPEN;
}

/* Numbers each group's items from 1, lightest first. */
static bool rank_items(const pn_model *model, int64_t *ranks) {
    const int64_t *weights = model->constraints[0].amounts;
    pn_item *sorted = NULL;
    bool done = PN_NEW(model->run, sorted, model->n);
    for (size_t group = 0; group < model->groups && done; group++) {
        uint32_t first = model->starts[group];
        size_t count = model->starts[group + 1] - first;
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (pn_item){.weight = weights[first + i], .value = -1, .id = first + i};
        done = !pn_stopped_at(model->run, group) && pn_sort_by_weight(model->run, sorted, count);
        for (size_t i = 0; i < count; i++)
            ranks[sorted[i].id] = (int64_t)i + 1;
    }
    PN_DELETE(model->run, sorted, model->n);
    return done;
}

/* A column's total in the linear optimum, rounded down. False if it is whole. Floating point is
 * safe here: any integer divides the selections in two. */
static bool find_fraction(const pn_node *node, const int64_t *amounts, pn_wide *total) {
    const pn_model *model = &node->model;
    const pn_basis *basis = &node->basis;
    long double part = 0;
    *total = 0;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++)
        *total += pn_amount_of(amounts, pn_vertex_assignment(model, group, basis->keys[group]));
    for (size_t r = 0; r < basis->size; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.group == PN_NOTHING)
            continue;
        pn_assignment key = pn_vertex_assignment(model, edge.group, basis->keys[edge.group]);
        pn_assignment end = pn_vertex_assignment(model, edge.group, edge.vertex);
        part += fminl(fmaxl(basis->shares[r], 0), 1) *
                (long double)(pn_amount_of(amounts, end) - pn_amount_of(amounts, key));
    }
    *total += (pn_wide)floorl(part);
    return fabsl(part - rintl(part)) > 1e-9L && !model->run->halted;
}

/* Starts a change with the model's constraint on a column, or with a new one that allows any total.
 * False if there is no place for that, or its totals are too large for a count. */
static bool find_constraint(const pn_model *model, const int64_t *amounts,
                            pn_bound_change *change) {
    size_t r = model->capacities;
    while (r < model->constraint_count && model->constraints[r].amounts != amounts)
        r++;
    *change = (pn_bound_change){
        .kind = PN_LIMIT_TOTAL,
        .place = r,
        .constraint = {.amounts = amounts, .low = -PN_INFINITY, .high = PN_INFINITY}};
    if (r < model->constraint_count) {
        change->constraint = model->constraints[r];
        return true;
    }
    pn_span *span = &change->constraint.span;
    return r < PN_MOST_CONSTRAINTS && pn_find_span(model, amounts, span) &&
           pn_bit_length(span->size) <= PN_COUNT_BITS;
}

typedef struct strong_branching {
    pn_search *search;
    pn_node *node;
    double gap, payoff;
    pn_node *children[2]; /* of the best candidate so far, */
    double score;         /* and their score, or 1 */
} strong_branching;

/* The score guesses the children's work as a share of the node's. A child whose linear bound closes
 * a share s of the gap adds 1 / (1 + payoff s)^2. */
static void try_column(strong_branching *best, const int64_t *amounts) {
    pn_node *node = best->node;
    pn_bound_change whole;
    pn_wide total = 0;
    if (!find_fraction(node, amounts, &total) || !find_constraint(&node->model, amounts, &whole) ||
        total < whole.constraint.low || total >= whole.constraint.high)
        return;
    pn_bound_change changes[2] = {whole, whole};
    changes[0].constraint.high = total;
    changes[1].constraint.low = total + 1;
    pn_node *children[2] = {NULL, NULL};
    double score = 0;
    double work = 0; /* it does not make other methods due */
    for (int i = 0; i < 2; i++) {
        pn_tighten_constraint(&changes[i].constraint, 1);
        if (!(children[i] = pn_child_node(node, &changes[i], best->search->preferred, &work)))
            break;
        double share = (double)(node->linear_bound - children[i]->linear_bound) / best->gap;
        double saving = 1 + best->payoff * fmin(fmax(share, 0), 1);
        score += 1 / (saving * saving);
    }
    bool better = children[1] && score < best->score;
    for (int i = 0; i < 2; i++) {
        pn_release_node(better ? best->children[i] : children[i]);
        best->children[i] = better ? children[i] : best->children[i];
    }
    best->score = better ? score : best->score;
}

/* A column of NULL counts each copy as 1. */
static void try_count(strong_branching *best) {
    pn_search *search = best->search;
    const pn_model *model = search->model;
    bool ranked = model->constraint_count == model->capacities && model->groups < model->n;
    if (ranked && !search->ranks &&
        !(PN_NEW(model->run, search->ranks, model->n) && rank_items(model, search->ranks))) {
        PN_DELETE(model->run, search->ranks, model->n);
        search->ranks = NULL;
        return;
    }
    try_column(best, search->ranks);
}

/* The unit columns are n zeros, a 1 and n zeros. The column of item j starts j places before the 1.
 */
static void try_fractional_items(strong_branching *best) {
    pn_search *search = best->search;
    const pn_model *model = search->model;
    const pn_basis *basis = &best->node->basis;
    size_t length = 2 * model->n + 1;
    if (!search->unit_columns) {
        if (!PN_NEW(model->run, search->unit_columns, length) ||
            !pn_clear(model->run, search->unit_columns, length * sizeof *search->unit_columns))
            return;
        search->unit_columns[model->n] = 1;
    }
    for (size_t r = 0; r < basis->size && !model->run->halted; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.group == PN_NOTHING)
            continue;
        uint32_t vertex = edge.vertex == PN_NOTHING ? basis->keys[edge.group] : edge.vertex;
        try_column(best, search->unit_columns + model->n -
                             pn_vertex_assignment(model, edge.group, vertex).item);
    }
}

/* The gap that the node's core solves are likely to have to search: that of the first core, but no
 * less than they have searched, and no more than the cutoff leaves. */
static double likely_gap(const pn_node *node, const pn_pool *pool) {
    pn_wide searched = node->linear_bound - node->bound;
    pn_wide first = pn_cost_at_rank(&node->model, &node->lagrangian, pn_tuning.first_groups) /
                    node->lagrangian.scale;
    return 1 + (double)pn_clamp_wide(first, node->model.capacities > 1 ? 2 * searched : searched,
                                     node->linear_bound - pool->cutoff);
}

double pn_strong_branching_due(const pn_search *search, const pn_node *node) {
    return pn_may_branch(search) ? search->work + (node->branching_due - node->cores.work)
                                 : INFINITY;
}

/* With one capacity there is one candidate, so it is tried again only after branching on a group.
 */
pn_outcome pn_branch_on_fraction(pn_search *search, pn_node *node) {
    bool several = search->model->capacities > 1;
    strong_branching best = {.search = search,
                             .node = node,
                             .gap = likely_gap(node, search->pool),
                             .payoff = pn_many_capacities_bind(&node->model, &node->lagrangian)
                                           ? pn_tuning.linear_branching_payoff
                                           : pn_tuning.branching_payoff,
                             .score = 1};
    node->branching_due =
        several ? (node->cores.work + 1) * pn_tuning.rebranching_factor : INFINITY;
    try_count(&best);
    if (several)
        try_fractional_items(&best);
    for (int i = 0; i < 2 && best.children[i]; i++) {
        best.children[i]->branching_due =
            several ? pn_work_before_branching(&best.children[i]->model) : INFINITY;
        if (!several)
            pn_take_sharper_multipliers(best.children[i], search->preferred);
    }
    if (search->model->run->halted) {
        pn_release_node(best.children[0]);
        pn_release_node(best.children[1]);
        return PN_STOPPED;
    }
    pn_tally(search->model->run, PN_BOUNDS, best.children[0] != NULL);
    if (best.children[0])
        pn_replace_node(search, node, best.children);
    return PN_OPEN;
}
