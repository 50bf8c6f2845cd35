/* The table of reductions, the test of when each is due, and the loop over them. */
#include "presolve/reduce.h"

#include "presolve/cardinality.h"
#include "presolve/divisor.h"
#include "presolve/dominance.h"
#include "presolve/merge.h"
#include "presolve/reduced_costs.h"
#include "runtime/stats.h"

#include <assert.h>

typedef struct reduction {
    pn_technique technique;
    bool (*is_due)(const pn_reducer *r, const pn_turn *last);
    pn_outcome (*apply)(pn_reducer *r);
} reduction;

static bool target_has_risen(const pn_reducer *r, const pn_turn *last) {
    return last->target != r->sub->target;
}

/* Fixing runs again only once a good share of the items has gone, or it could take a pass for each
 * item. */
static bool much_has_changed(const pn_reducer *r, const pn_turn *last) {
    return target_has_risen(r, last) ||
           (double)r->sub->n < (double)last->n * pn_tuning.refixing_share;
}

static bool count_has_multipliers(const pn_reducer *r, const pn_turn *last) {
    return r->limit.multipliers.per_item != 0 && much_has_changed(r, last);
}

static bool items_have_changed(const pn_reducer *r, const pn_turn *last) {
    return r->sub->n != last->n;
}

static bool may_sort(const pn_reducer *r, const pn_turn *last) {
    return r->thorough && !r->branches[0].known && target_has_risen(r, last);
}

static bool may_merge(const pn_reducer *r) { return !r->unmerged && !r->sub->merged; }

static bool merging_is_untried(const pn_reducer *r, const pn_turn *last) {
    return may_merge(r) && last->target == 0;
}

static bool merging_may_pay(const pn_reducer *r, const pn_turn *last) {
    return may_merge(r) && r->thorough &&
           (r->turns[PN_FIX_DOMINATED].target == r->sub->target || !pn_uses(PN_DOMINANCE)) &&
           target_has_risen(r, last);
}

/* The items have new numbers, so the multipliers no longer hold. */
static void forget_multipliers(pn_reducer *r) {
    r->turns[PN_FIX_BY_RATIO] = r->turns[PN_BOUND_BY_COUNT] = r->turns[PN_DIVIDE] = (pn_turn){0};
    r->prefix_among = 0;
    r->limit.multipliers.per_item = 0;
    r->branches[0].known = false;
}

static pn_outcome divide(pn_reducer *r) {
    pn_subproblem before = *r->sub;
    pn_outcome outcome = pn_divide(r->sub);
    if (r->sub->weight_unit != before.weight_unit || r->sub->value_unit != before.value_unit)
        forget_multipliers(r);
    /* A caller's ceiling may lie between two multiples of the new unit. */
    bool rounds = outcome == PN_OPEN && r->sub->value_unit != before.value_unit;
    return rounds ? pn_bound_free_items(r, pn_free_bound(r)) : outcome;
}

/* A piece counts as one item, which spoils any limit on the count. So merging must leave at most
 * some share of the items. */
static pn_outcome merge(pn_reducer *r, double share) {
    pn_outcome outcome =
        pn_merge(r->sub, r->whole_capacity, (size_t)((double)r->sub->n * share), r->pool);
    if (r->sub->merged) {
        forget_multipliers(r);
        r->limit.known = false;
    }
    return outcome;
}

static pn_outcome merge_many(pn_reducer *r) { return merge(r, pn_tuning.first_merge_share); }

static pn_outcome merge_some(pn_reducer *r) {
    return merge(r, r->limit.known ? pn_tuning.counted_merge_share : pn_tuning.merge_share);
}

/* Whatever it fixes may have been all that spoiled a lattice. */
static pn_outcome fix_dominated(pn_reducer *r) {
    size_t n = r->sub->n;
    pn_multipliers multipliers = pn_tightest_multipliers(r);
    pn_relaxation relaxed;
    if (!pn_relax(r->sub, &multipliers, &relaxed))
        return r->sub->run->halted ? PN_STOPPED : PN_OPEN;
    pn_outcome outcome = pn_bound_free_items(r, pn_relaxed_bound(&relaxed));
    if (outcome == PN_OPEN)
        outcome = pn_fix_dominated(r->sub, &multipliers, pn_gap(&relaxed, pn_needed(r->sub)));
    r->prefix_among = 0;
    if (r->sub->n < n)
        r->turns[PN_FIX_BY_RATIO] = r->turns[PN_FIX_BY_COUNT] = (pn_turn){0};
    return outcome;
}

/* The first that is due goes next, so the cheap ones come first. */
static const reduction REDUCTIONS[PN_REDUCTIONS] = {
    [PN_FIX_BY_COUNT] = {.technique = PN_CARDINALITY_BOUND,
                         .is_due = count_has_multipliers,
                         .apply = pn_fix_by_count},
    [PN_FIX_BY_RATIO] = {.technique = PN_LINEAR_BOUND,
                         .is_due = much_has_changed,
                         .apply = pn_fix_by_ratio},
    [PN_MERGE_MANY] = {.technique = PN_MERGING, .is_due = merging_is_untried, .apply = merge_many},
    [PN_DIVIDE] = {.technique = PN_DIVISOR, .is_due = items_have_changed, .apply = divide},
    [PN_BOUND_BY_COUNT] = {.technique = PN_CARDINALITY_BOUND,
                           .is_due = pn_count_is_due,
                           .apply = pn_bound_by_count},
    [PN_FIX_DOMINATED] = {.technique = PN_DOMINANCE, .is_due = may_sort, .apply = fix_dominated},
    [PN_MERGE_SOME] = {.technique = PN_MERGING, .is_due = merging_may_pay, .apply = merge_some},
};

static pn_outcome take_turn(pn_reducer *r, pn_reduction which) {
    pn_run *run = r->sub->run;
    pn_turn turn = {.target = r->sub->target, .bound = pn_leaf_bound(r->pool)};
    pn_technique outer = pn_enter(run, REDUCTIONS[which].technique);
    pn_outcome outcome = REDUCTIONS[which].apply(r);
    turn.n = r->sub->n;
    r->turns[which] = turn;
    if (outcome == PN_NONE)
        pn_close(r->pool, r->sub->target);
    pn_leave(run, outer);
    return outcome;
}

/* Between turns: takes all the free items if they fit, and polls the limits. */
static pn_outcome status_of(pn_reducer *r) {
    pn_subproblem *sub = r->sub;
    int64_t target = sub->target;
    assert(target == pn_leaf_cutoff(r->pool) && sub->capacity >= 0);
    assert(sub->total.value == pn_total_of(sub->items, sub->n).value);
    assert(sub->total.weight == pn_total_of(sub->items, sub->n).weight);
    if (pn_all_fit(sub) && !pn_is_proved(r->pool)) {
        if (!pn_offer_flags(r->pool, sub, NULL, sub->total.value))
            return PN_STOPPED;
        pn_close(r->pool, target);
    }
    return pn_is_proved(r->pool) ? PN_NONE : pn_stopped(sub->run) ? PN_STOPPED : PN_OPEN;
}

pn_outcome pn_reduce(pn_reducer *r, bool thorough) {
    r->thorough = thorough;
    r->was_thorough |= thorough;
    pn_outcome outcome = status_of(r);
    for (pn_reduction next = 0; outcome == PN_OPEN && next < PN_REDUCTIONS;) {
        if (!pn_uses(REDUCTIONS[next].technique) || !REDUCTIONS[next].is_due(r, &r->turns[next])) {
            next++;
            continue;
        }
        outcome = take_turn(r, next);
        outcome = outcome == PN_OPEN ? status_of(r) : outcome;
        next = 0;
    }
    return outcome;
}
