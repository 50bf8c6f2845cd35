/* Schedules greedy repair, and offers its selections. */
#include "search/greedy_turns.h"

#include "bound/sifting.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/greedy_repair.h"

#include <math.h>

static size_t entries_of(const pn_model *model) { return model->n * model->constraint_count; }

/* A stop can wait for greedy repair on a model that is not large. */
static bool is_large(const pn_model *model) { return entries_of(model) > pn_tuning.greedy_items; }

/* While no more constraints bind than this, the relaxation is about as quick as greedy repair. */
enum { FEW_CONSTRAINTS = 2 };

static size_t binding_constraints(const pn_basis *basis) {
    size_t count = 0;
    for (size_t i = 0; i < basis->size; i++)
        count += basis->sides[i] != 0;
    return count;
}

/* The relaxation takes some m iterations, each of n m steps. */
static bool may_take_long(const pn_model *model) {
    size_t m = model->constraint_count;
    return m > FEW_CONSTRAINTS && is_large(model) &&
           entries_of(model) * m > pn_tuning.long_relaxation;
}

double pn_greedy_due(const pn_search *search, const pn_node *node) {
    const pn_greedy_turns *turns = &search->greedy;
    if (!node->relaxed)
        return may_take_long(search->model) ? turns->due : INFINITY;
    bool is_urgent = search->pool->count == 0 && !turns->has_repaired;
    return is_urgent ? fmin(turns->due, turns->urgent_due) : turns->due;
}

/* A large model cannot be repaired in the time that a stop waits. So while it has no selection, its
 * repair is due after only a few cores. */
void pn_schedule_greedy(pn_search *search) {
    const pn_model *model = search->model;
    double wait = pn_tuning.greedy_work + pn_tuning.greedy_entry_work * (double)entries_of(model);
    bool was_long =
        may_take_long(model) && binding_constraints(&search->root->basis) > FEW_CONSTRAINTS;
    search->greedy.due = search->work + (was_long ? 0 : wait);
    search->greedy.urgent_due =
        is_large(model) ? search->work + (double)entries_of(model) : INFINITY;
}

/* Sifts the root's basis part of the way. False if that gives no estimate. */
static bool estimate_root(pn_search *search, pn_node *root) {
    const pn_model *model = &root->model;
    pn_basis *basis = &root->basis;
    size_t doubtful_keys =
        basis->size == 0 ? model->groups - 1 : basis->doubtful_keys / pn_tuning.estimate_gain;
    return (basis->keys || PN_NEW(model->run, basis->keys, model->groups)) &&
           pn_estimate_basis(model, basis, doubtful_keys, &search->work);
}

/* Any multipliers give a true bound, so the estimate's lower the root's. The Lagrangian has its
 * base allocated. False on a failure. */
static bool bound_by_estimate(pn_node *root, pn_lagrangian *lagrangian) {
    const pn_model *model = &root->model;
    bool done = PN_NEW(model->run, lagrangian->least_costs, model->groups) &&
                pn_evaluate_lagrangian(model, &root->basis, NULL, lagrangian) == PN_OPEN;
    if (done)
        pn_limit_node(root, pn_floor_div(lagrangian->bound, lagrangian->scale));
    PN_DELETE(model->run, lagrangian->least_costs, model->groups);
    return done;
}

/* Takes over a selection's array, and keeps it if it is the best of its kind. */
static void keep_for_stop(pn_search *search, pn_assignment *selection, pn_wide value) {
    pn_greedy_turns *turns = &search->greedy;
    pn_assignment *worse = selection;
    if (value > (turns->kept ? turns->kept_value : -PN_INFINITY)) {
        worse = turns->kept;
        turns->kept = selection;
        turns->kept_value = value;
    }
    PN_DELETE(search->model->run, worse, search->model->groups);
}

/* Returns whether a better estimate is worth another turn: it is if it would still leave the
 * relaxation far from solved. */
static bool repair_estimate(pn_search *search, pn_node *root) {
    const pn_model *model = search->model;
    bool estimated = estimate_root(search, root);
    bool is_needed = estimated ? binding_constraints(&root->basis) > FEW_CONSTRAINTS
                               : !search->greedy.kept && !model->run->halted;
    pn_lagrangian estimate = {0};
    if (!is_needed || !PN_NEW(model->run, estimate.base, model->groups))
        return false;
    pn_wide value = -PN_INFINITY;
    if (!estimated || bound_by_estimate(root, &estimate))
        value = pn_repair_greedily(model, estimated ? &estimate : NULL, 0, estimate.base);
    keep_for_stop(search, estimate.base, value);
    return estimated && root->basis.doubtful_keys > model->groups / pn_tuning.estimate_gain;
}

static void repair_base(pn_search *search, const pn_node *node, double work_limit) {
    const pn_model *model = search->model;
    pn_assignment *selection = NULL;
    search->greedy.has_repaired = true;
    if (PN_NEW(model->run, selection, model->groups) &&
        pn_repair_greedily(&node->model, &node->lagrangian, work_limit, selection) >=
            search->pool->admission)
        pn_offer_selection(search->pool, model, selection);
    PN_DELETE(model->run, selection, model->groups);
}

pn_outcome pn_try_greedy(pn_search *search, pn_node *node) {
    pn_run *run = search->model->run;
    if (node->relaxed) {
        repair_base(search, node, search->work * pn_tuning.greedy_share);
        search->greedy.due = (search->work + 1) * pn_tuning.greedy_growth;
    } else {
        search->greedy.due = repair_estimate(search, node) ? 0 : INFINITY;
    }
    return run->halted || search->pool->failed ? pn_failure(run) : PN_OPEN;
}

/* A large model gets its moment only if it has no selection at all. A small one is repaired from
 * both starts, since with sizes of many magnitudes either may be much the better. */
static void offer_after_limit(pn_search *search, const pn_node *node) {
    const pn_model *model = search->model;
    pn_greedy_turns *turns = &search->greedy;
    pn_pool *pool = search->pool;
    bool large = is_large(model);
    bool wanted = pn_uses(PN_GREEDY_REPAIR) && !large;
    if (node && node->relaxed && !turns->has_repaired && (wanted || pool->count == 0))
        repair_base(search, node, pn_tuning.greedy_work);
    pn_assignment *last = NULL;
    if (!turns->kept && (wanted || pool->count == 0) && PN_NEW(model->run, last, model->groups))
        keep_for_stop(search, last,
                      large ? pn_take_first_fit(model, last)
                            : pn_repair_greedily(model, NULL, pn_tuning.greedy_work, last));
    if (turns->kept && turns->kept_value >= pool->admission && !pool->failed)
        pn_offer_selection(pool, model, turns->kept);
}

void pn_end_greedy(pn_search *search, const pn_node *node) {
    pn_run *run = search->model->run;
    if (!pn_is_proved(search->pool) && !search->pool->failed) {
        bool halted = run->halted;
        pn_technique outer = pn_enter(run, PN_GREEDY_REPAIR);
        int64_t deferral = pn_defer_stop_for(search->pool, entries_of(search->model));
        offer_after_limit(search, node);
        pn_end_deferral(run, deferral);
        pn_leave(run, outer);
        if (halted)
            run->halted = true;
    }
    PN_DELETE(run, search->greedy.kept, search->model->groups);
}
