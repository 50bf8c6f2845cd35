/* The table of methods, and the main loop. */
#include "search/search.h"

#include "runtime/stats.h"
#include "search/branching.h"
#include "search/core_solves.h"
#include "search/heuristics.h"
#include "search/knapsack_relaxation.h"

typedef struct method {
    pn_technique technique;
    /* The search's work at which it is due at this node; INFINITY if it has nothing to add. */
    double (*due)(const pn_search *search, const pn_node *node);
    pn_outcome (*run)(pn_search *search, pn_node *node); /* PN_OPEN, or a failure */
} method;

static double always(const pn_search *search, const pn_node *node);
static pn_outcome solve_core(pn_search *search, pn_node *node);

/* In order of priority. Each postpones its own next turn, but the last is always due. */
static const method METHODS[] = {
    {.technique = PN_FEWEST_ITEMS, .due = pn_fewest_items_due, .run = pn_try_fewest_items},
    {.technique = PN_KNAPSACK_RELAXATION,
     .due = pn_relaxation_due,
     .run = pn_solve_knapsack_relaxation},
    {.technique = PN_SUBSET_SUM, .due = pn_subset_sum_due, .run = pn_solve_subset_sum},
    {.technique = PN_GROUP_BRANCHING, .due = pn_group_branching_due, .run = pn_branch_on_group},
    {.technique = PN_STRONG_BRANCHING,
     .due = pn_strong_branching_due,
     .run = pn_branch_on_fraction},
    {.technique = PN_ANNEALING, .due = pn_annealing_due, .run = pn_try_annealing},
    {.technique = PN_CORE_SOLVES, .due = always, .run = solve_core},
};

static double due(const method *own, const pn_search *search, const pn_node *node) {
    return pn_uses(own->technique) ? own->due(search, node) : INFINITY;
}

static double always(const pn_search *search, const pn_node *node) {
    (void)search;
    (void)node;
    return 0;
}

/* A core solve that is cut short starts again, so it may go on until another method is due. A tree
 * that would close its node waits only for branching. */
static pn_outcome solve_core(pn_search *search, pn_node *node) {
    bool closing = node->model.capacities > 1 && pn_is_last_core(node, search->pool);
    double next = INFINITY;
    for (const method *other = METHODS; other->run != solve_core; other++)
        if (!closing || other->technique == PN_STRONG_BRANCHING)
            next = fmin(next, due(other, search, node));
    return pn_solve_next_core(search, node, next - search->work);
}

static pn_outcome run_first_due_method(pn_search *search, pn_node *node) {
    const method *first = METHODS;
    while (due(first, search, node) > search->work)
        first++;
    pn_technique outer = pn_enter(search->model->run, first->technique);
    pn_outcome outcome = first->run(search, node);
    pn_leave(search->model->run, outer);
    return outcome;
}

/* Most models are solved by their first few cores, so the other methods wait for those. In a nearly
 * plain one the leaf waits only for the first, which gives a selection in case of a stop. */
static void open_root(pn_search *search, pn_node *root) {
    const pn_model *model = search->model;
    double runners_up = pn_runners_up_work(search->pool);
    double first_turn = search->work + runners_up + pn_tuning.first_turn_work +
                        pn_tuning.first_turn_item_work * (double)model->n;
    search->root = search->open[search->open_count++] = root;
    search->first_turn = search->fewest_due = search->annealing_due = root->leaf.subset_sum_due =
        first_turn;
    root->leaf.relaxation_due = pn_is_plain(model)          ? INFINITY
                                : pn_is_nearly_plain(model) ? fmin(search->work + 1, first_turn)
                                                            : first_turn;
    root->branching_due = runners_up + pn_work_before_branching(model); /* of its own work */
    for (size_t r = 0; r < model->capacities; r++)
        search->pool->binding |= (uint64_t)(root->lagrangian.multipliers[r] > 0)
                                 << model->constraints[r].origin;
}

/* The root's bound and first core are to a model what the greedy selection is to a plain problem,
 * so a stop waits a moment for them. */
static pn_outcome start(pn_search *search) {
    const pn_model *model = search->model;
    size_t size = model->n * model->capacities * model->capacities;
    int64_t deferral = search->pool->count == 0 ? pn_defer_stop_for(search->pool, size) : 0;
    pn_node *root = pn_root_node(model, search->preferred, &search->work);
    pn_outcome outcome = root ? PN_OPEN : pn_failure(model->run);
    if (root)
        open_root(search, root);
    if (root && pn_select_node(search))
        outcome = run_first_due_method(search, root);
    pn_end_deferral(model->run, deferral);
    return outcome;
}

pn_outcome pn_search_rules(const pn_model *model, pn_pool *pool) {
    pn_search search = {.model = model, .pool = pool, .closed_bound = -PN_INFINITY};
    pn_outcome outcome = PN_OPEN;
    if (pn_is_empty(model))
        pn_limit_pool(pool, -PN_INFINITY);
    else if (pn_is_plain(model))
        outcome = pn_solve_plain(&search);
    if (outcome == PN_OPEN && !pn_is_proved(pool))
        outcome = start(&search);

    pn_node *node = NULL;
    while (search.open_count > 0 && (node = pn_select_node(&search)) && outcome == PN_OPEN)
        outcome = pn_stopped(model->run) ? PN_STOPPED : run_first_due_method(&search, node);

    if (!pn_is_proved(pool) && pool->count == 0 && !pool->failed)
        pn_offer_lightest(&search);
    pn_search_end(&search);
    return pn_is_proved(pool) && !pool->failed ? PN_NONE : outcome;
}
