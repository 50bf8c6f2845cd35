/* Offers the greedy selection, and puts the short searches around it. */
#include "leaf/start.h"

#include "leaf/expanding_core.h"
#include "leaf/few_items.h"
#include "leaf/schedule.h"
#include "presolve/fix.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

static bool offer_first(const pn_subproblem *sub, pn_pool *pool, size_t count, int64_t value) {
    if (value <= pool->value)
        return true;
    if (!pn_clear(sub->run, pool->flags.draft, sub->ids) ||
        !pn_set_flags(sub->run, sub->items, count, NULL, pool->flags.draft))
        return false;
    pn_adopt_draft(pool, value);
    return true;
}

/* The break's value counts the fixed items too. */
static pn_outcome offer_prefix(pn_subproblem *sub, pn_pool *pool, pn_break *found) {
    if (pn_all_fit(sub))
        return offer_first(sub, pool, sub->n, sub->fixed_value + sub->total.value) ? PN_NONE
                                                                                   : PN_STOPPED;
    if (!pn_find_break(sub->run, sub->items, sub->n, sub->total, sub->capacity, found))
        return PN_STOPPED;
    found->value += sub->fixed_value;
    pn_tighten_bound(pool, pn_linear_bound(found));
    return offer_first(sub, pool, found->count, found->value) ? PN_OPEN : PN_STOPPED;
}

static pn_outcome take_prefix(pn_subproblem *sub, pn_pool *pool, pn_break *found) {
    int64_t deferral = pn_defer_stop_for(pool, sub->n);
    pn_outcome outcome = offer_prefix(sub, pool, found);
    pn_end_deferral(sub->run, deferral);
    return outcome;
}

/* Offers the prefix with each later item before `end` that still fits. */
static void fill_up(pn_subproblem *sub, pn_pool *pool, const pn_break *found, size_t end) {
    if (pool->value >= pool->bound)
        return;
    int64_t deferral = pn_defer_stop_for(pool, sub->n);
    int64_t value = 0;
    size_t more = pn_greedy_fill(sub->run, sub->items + found->count, end - found->count,
                                 found->slack, &value);
    offer_first(sub, pool, found->count + more, found->value + value);
    pn_end_deferral(sub->run, deferral);
}

/* Only the block `free` stays. The items before it are in every better selection, and those after
 * the block in none. */
static pn_outcome narrow(pn_subproblem *sub, const pn_pool *pool, const pn_break *found,
                         pn_block free) {
    pn_run *run = sub->run;
    pn_total prefix;
    sub->target = pn_leaf_cutoff(pool);
    sub->sparse_work = pn_sparse_work_limit(sub);
    if (pn_stopped(run))
        return PN_STOPPED;
    if (!PN_NEW(run, sub->taken, sub->ids) || !pn_clear(run, sub->taken, sub->ids))
        return pn_failure(run);
    if (free.to - free.from == sub->n)
        return PN_OPEN;
    if (!pn_set_flags(run, sub->items, free.from, NULL, sub->taken) ||
        !pn_sum(run, sub->items + free.from, found->count - free.from, &prefix))
        return PN_STOPPED;
    pn_tally_for(run, PN_EXPANDING_CORE, PN_FIXED, sub->n - (free.to - free.from));
    sub->items += free.from;
    sub->n = free.to - free.from;
    sub->capacity = found->slack + (int64_t)prefix.weight;
    sub->fixed_value = found->value - prefix.value;
    sub->fixed_count = (int64_t)free.from;
    return pn_fix_heavy(sub);
}

/* Sums of weights must fit 64 bits, and a cutoff must be above every value. */
static bool is_few(const pn_subproblem *sub) {
    return sub->n <= pn_min_size(pn_tuning.few_items, PN_FEW) && !pn_all_fit(sub) &&
           sub->total.weight <= INT64_MAX && sub->total.value < INT64_MAX - sub->fixed_value;
}

/* One of the short searches runs. The expanding core goes before the rest of the greedy selection,
 * which it usually makes needless. */
pn_outcome pn_start(pn_subproblem *sub, pn_pool *pool) {
    bool few = pn_uses(PN_FEW_ITEMS) && is_few(sub);
    if (few) {
        pn_search_few(sub, pool);
        if (pn_is_proved(pool))
            return PN_NONE;
    }
    pn_break found;
    pn_outcome outcome = take_prefix(sub, pool, &found);
    if (outcome != PN_OPEN)
        return outcome;
    pn_block free = {.to = sub->n};
    if (pn_uses(PN_EXPANDING_CORE) && !few && !pn_is_proved(pool))
        free = pn_expand_core(sub, pool, &found);
    fill_up(sub, pool, &found, free.to);
    return pn_is_proved(pool) ? PN_NONE : narrow(sub, pool, &found, free);
}

pn_outcome pn_start_greedily(pn_subproblem *sub, pn_pool *pool) {
    pn_break found;
    pn_outcome outcome = take_prefix(sub, pool, &found);
    if (outcome != PN_OPEN)
        return outcome;
    fill_up(sub, pool, &found, sub->n);
    return narrow(sub, pool, &found, (pn_block){.to = sub->n});
}
