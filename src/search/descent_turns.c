/* The work of a turn, and its batches of descents. */
#include "search/descent_turns.h"

#include "runtime/parallel_for.h"
#include "runtime/workspace.h"
#include "search/degeneracy.h"
#include "search/descent.h"

#include <math.h>

typedef struct turn {
    pn_search *search;
    pn_descent usual; /* what its descents have in common */
    double work_limit, work;
    pn_assignment *selection; /* room for one */
    /* Of the descents since the last that improved the pool. */
    size_t fruitless;
    double most_work, longest_sets;
    bool failed; /* memory has run out, or the run has halted */
} turn;

/* One at a time until each kind has been seen. Then as many again as have found nothing, if the
 * work that is left would suffice for that many of the longest, and their lists together are no
 * longer than one may be. */
static size_t size_of_batch(const turn *own) {
    if (own->fruitless < PN_DESCENT_KINDS)
        return 1;
    double most = fmin((own->work_limit - own->work) / fmax(own->most_work, 1),
                       pn_tuning.most_list_sets / fmax(own->longest_sets, own->usual.least_sets));
    return (size_t)fmin(fmax(most, 1),
                        (double)pn_min_size(own->fruitless, pn_tuning.batch_descents));
}

/* Only the pool is left once the node has nothing better. Kinds that have no start are passed over.
 */
static pn_descent_kind next_kind(const turn *own) {
    const pn_pool *pool = own->search->pool;
    for (;;) {
        pn_descent_kind kind = own->search->descents.descents++ % PN_DESCENT_KINDS;
        if (pool->count > 0 && (kind == PN_FROM_POOL || pool->value >= own->usual.node->bound))
            return PN_FROM_POOL;
        if (kind == PN_FROM_BASE ||
            (kind == PN_FROM_TYPICAL && pn_may_use_entropy(own->usual.node, pool->cutoff)))
            return kind;
    }
}

/* A typical selection aims nearer to the bound after a success, and much less near after a failure.
 */
static double next_loss_share(double share, bool found) {
    return found ? fmax(share / 4, pn_tuning.least_loss_share) : fmin(share * 16, 1);
}

/* The typical selections of a batch aim as if two successes and a failure took turns, which is what
 * leaves the share as it was. */
static void plan_batch(const turn *own, pn_descent *batch, size_t count) {
    pn_descent_history *history = &own->search->descents;
    double loss_share = history->loss_share;
    for (size_t i = 0, typical = 0; i < count; i++) {
        pn_descent *next = &batch[i];
        *next = own->usual;
        next->kind = next_kind(own);
        next->seed = history->descents;
        next->loss_share = loss_share;
        if (next->kind == PN_FROM_TYPICAL)
            loss_share = ++typical % 3 ? next_loss_share(loss_share, true) : history->loss_share;
        if (count > 1) {
            next->work_limit =
                fmin(next->work_limit, 2 * (own->work_limit - own->work) / (double)count);
            next->most_sets = fmin(next->most_sets, pn_tuning.most_list_sets / (double)count);
        }
    }
}

static void run_descent(void *context, size_t index) {
    pn_descent *descent = (pn_descent *)context + index;
    if (!pn_offers_directly(descent))
        pn_make_descent(descent);
}

static void collect_descent(turn *own, pn_descent *descent) {
    pn_search *search = own->search;
    pn_pool *pool = search->pool;
    pn_pool *found = &descent->own_pool;
    uint64_t entries = pool->ranks.entries;
    if (pn_offers_directly(descent) && !own->failed)
        pn_make_descent(descent);
    if (found->count > 0 && found->value >= pool->admission) {
        pn_read_entry(found, pn_best_entry(found, 0), own->selection);
        own->failed |= !pn_offer_selection(pool, search->model, own->selection);
    }
    if (descent->kind == PN_FROM_TYPICAL)
        search->descents.loss_share = next_loss_share(descent->loss_share, found->count > 0);
    own->fruitless = pool->ranks.entries > entries ? 0 : own->fruitless + 1;
    own->most_work = own->fruitless > 0 ? fmax(own->most_work, descent->work) : 0;
    own->longest_sets = own->fruitless > 0 ? fmax(own->longest_sets, descent->longest_sets) : 0;
    own->work += descent->work;
    own->failed |= descent->failed;
    if (found->run)
        pn_pool_end(found);
}

static void run_batch(turn *own) {
    pn_run *run = own->search->model->run;
    size_t count = size_of_batch(own);
    pn_descent *batch = NULL;
    own->failed = !PN_NEW(run, batch, count);
    if (own->failed)
        return;
    plan_batch(own, batch, count);
    size_t width = count > 1 && pn_memory_is_ample(run) ? count : 1;
    pn_limited_parallel_for(run, count, width, (double)count * own->most_work / 2, run_descent,
                            batch);
    for (size_t i = 0; i < count; i++)
        collect_descent(own, &batch[i]);
    PN_DELETE(run, batch, count);
}

static pn_model with_counts_held(const pn_node *node) {
    pn_model model = node->model;
    for (size_t i = model.capacities; i < model.constraint_count; i++) {
        pn_constraint *own = &model.constraints[i];
        if (node->lagrangian.multipliers[i] != 0)
            own->low = own->high = node->lagrangian.multipliers[i] > 0 ? own->high : own->low;
    }
    return model;
}

double pn_descents_due(const pn_search *search, const pn_node *node) {
    (void)node;
    return search->descents.due;
}

/* Each turn that finds nothing shrinks the next. A state of an option row takes about twice as long
 * as other work. */
static double work_of_turn(const pn_search *search, const pn_node *node) {
    double share = pn_is_wide_open(node, pn_likely_cutoff(node, search->pool))
                       ? pn_tuning.open_descents
                       : pn_tuning.other_descents;
    double decay = fmax(pow(pn_tuning.descent_decay, (double)search->descents.idle_turns),
                        pn_tuning.least_descent_decay);
    return search->work * share * decay * (pn_suits_rows(&node->model) ? 2 : 1);
}

pn_outcome pn_make_descents(pn_search *search, pn_node *node) {
    pn_pool *pool = search->pool;
    pn_descent_history *history = &search->descents;
    pn_wide cutoff = pool->cutoff;
    double work_limit = work_of_turn(search, node);
    double least_sets =
        fmin(fmax(pn_tuning.least_list_sets, (double)node->model.n / 2), pn_tuning.most_list_sets);
    history->due = 2 * search->work + 1;
    if (work_limit < pn_tuning.least_turn_sets * least_sets)
        return PN_OPEN;
    pn_model model = with_counts_held(node);
    turn own = {.search = search,
                .usual = {.search = search,
                          .node = node,
                          .model = &model,
                          .work_limit = work_limit / 2,
                          .least_sets = least_sets,
                          .most_sets = fmin(fmax(work_limit / pn_tuning.turn_sets, least_sets),
                                            pn_tuning.most_list_sets)},
                .work_limit = work_limit};
    own.failed = !PN_NEW(pool->run, own.selection, model.groups);
    while (!own.failed && own.work < work_limit && pool->cutoff <= node->bound)
        run_batch(&own);
    PN_DELETE(pool->run, own.selection, model.groups);
    history->idle_turns = pool->cutoff > cutoff ? 0 : history->idle_turns + 1;
    if (own.failed) /* it does not fit, but the core solves still may */
        history->due = INFINITY;
    return pool->run->halted || pool->failed ? pn_failure(pool->run) : PN_OPEN;
}
