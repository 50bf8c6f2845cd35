/* Bounds the two cases of the count, and decides between a limit, branches and neither. */
#include "presolve/cardinality.h"

#include "bound/lattice.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

enum { SAMPLE = 32 };

/* Whether many items of a sample stand for several copies, so that their number says little. */
static bool is_in_pieces(const pn_subproblem *sub) {
    size_t pieces = 0;
    for (size_t i = 0; i < SAMPLE; i++)
        pieces += pn_copies_in(sub, &sub->items[pn_mix(i) % sub->n]) > 1;
    return pieces > SAMPLE / 4;
}

/* The search for multipliers takes several passes, so it waits until the free items or the gap have
 * halved. Where the gap is a tiny share of the break item's value, a small core will probably close
 * it, so it waits for the cores. Very many pieces are not worth it. */
bool pn_count_is_due(const pn_reducer *r, const pn_turn *last) {
    if (r->sub->n >= pn_tuning.numerous_items && !r->limit.known && is_in_pieces(r->sub))
        return false;
    double gap = (double)(pn_leaf_bound(r->pool) - r->sub->target);
    bool due = last->n == 0 || (double)r->sub->n < (double)last->n * pn_tuning.recomputing_share ||
               (!r->limit.known &&
                gap < (double)(last->bound - last->target) * pn_tuning.recomputing_share);
    return due && (r->was_thorough ||
                   r->linear_gap >= (pn_wide)(r->linear.per_weight / pn_tuning.tiny_gap_share) *
                                        r->linear.scale);
}

/* The relaxed optimum is a selection too, and a good one if it fits. Items of no reduced cost fill
 * what room it leaves. */
static void offer_relaxed(pn_reducer *r, const pn_relaxation *relaxed) {
    pn_subproblem *sub = r->sub;
    uint8_t *chosen = NULL;
    if (relaxed->slack < 0 || !PN_NEW(sub->run, chosen, sub->n))
        return;
    const pn_multipliers multipliers = relaxed->multipliers;
    int64_t room = (int64_t)relaxed->slack;
    int64_t value = relaxed->value;
    size_t i = 0;
    for (; i < sub->n && !pn_stopped_at(sub->run, i); i++) {
        const pn_item *item = &sub->items[i];
        pn_wide cost = pn_reduced_cost(&multipliers, item);
        chosen[i] = cost > 0;
        if (item->weight <= room && cost == 0) {
            chosen[i] = 1;
            room -= item->weight;
            value += item->value;
        }
    }
    if (i == sub->n)
        pn_offer_flags(r->pool, sub, chosen, value);
    PN_DELETE(sub->run, chosen, sub->n);
}

/* Sets the limit's multipliers, and its bound on the whole problem. A limit that the linear optimum
 * obeys does not bind, and adds nothing. */
static void bound_case(pn_reducer *r, pn_count_limit *limit) {
    pn_subproblem *sub = r->sub;
    pn_count_problem problem = {
        .items = sub->items, .n = sub->n, .capacity = sub->capacity, .prefix = &r->prefix};
    int64_t count = limit->count - sub->fixed_count;
    bool binding = (limit->which == PN_AT_MOST) == (count <= (int64_t)r->prefix.count);
    pn_relaxation relaxed;
    limit->multipliers.per_item = 0;
    limit->bound = pn_leaf_bound(r->pool);
    if (!binding)
        return;
    if (count < 0 || (count == 0 && pn_needed(sub) > 0) ||
        !pn_find_count_multipliers(sub->run, &problem, limit->which, (size_t)count,
                                   &limit->multipliers)) {
        limit->bound = -1;
    } else if (pn_relax(sub, &limit->multipliers, &relaxed)) {
        int64_t bound = pn_lattice_bound(sub->run, sub->items, sub->n, &relaxed, pn_needed(sub));
        limit->bound = pn_min(limit->bound, pn_whole_value(sub, bound));
        if (limit->bound > r->pool->value && limit->multipliers.per_item != 0)
            offer_relaxed(r, &relaxed);
    }
}

/* Of the two cases, keeps the one that can reach the target. If both can, but their bounds together
 * fall by a good share of the gap, they are worth searching apart. Returns the bound for both. */
static int64_t find_limit(pn_reducer *r) {
    const pn_pool *pool = r->pool;
    int64_t greedy = r->sub->fixed_count + (int64_t)r->prefix.count;
    pn_count_limit cases[2] = {{.known = true, .which = PN_AT_MOST, .count = greedy},
                               {.known = true, .which = PN_AT_LEAST, .count = greedy + 1}};
    bound_case(r, &cases[0]);
    bound_case(r, &cases[1]);
    bool second = cases[1].bound > cases[0].bound;
    double gap = (double)(pn_leaf_bound(pool) - pn_leaf_cutoff(pool));
    double gained =
        2 * (double)pn_leaf_bound(pool) - (double)cases[0].bound - (double)cases[1].bound;
    if (cases[!second].bound < pn_leaf_cutoff(pool)) {
        r->limit = cases[second];
        r->branches[0].known = false;
    } else if (gained > gap * pn_tuning.branching_share && r->sub->n > pn_tuning.many_items &&
               pn_uses(PN_CARDINALITY_BRANCHING)) {
        r->branches[0] = cases[second];
        r->branches[1] = cases[!second];
    }
    return cases[second].bound;
}

pn_outcome pn_bound_by_count(pn_reducer *r) {
    if (pn_update_break(r) != PN_OPEN)
        return PN_STOPPED;
    if (r->limit.known)
        bound_case(r, &r->limit);
    pn_tighten_bound(r->pool, r->limit.known ? r->limit.bound : find_limit(r));
    r->turns[PN_FIX_BY_COUNT] = (pn_turn){0};
    return PN_OPEN;
}
