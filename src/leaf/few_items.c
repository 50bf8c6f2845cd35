/* A vectorised sort of a few items by efficiency, and the breadth-first search over them. */
#include "leaf/few_items.h"

#include "leaf/few_rows.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <string.h>

typedef int32_t lanes __attribute__((vector_size(16)));

static inline lanes rotate(lanes v, int by) {
    return (lanes){v[by % 4], v[(by + 1) % 4], v[(by + 2) % 4], v[(by + 3) % 4]};
}

/* The rank of each key is the number of greater ones. A vector meets each earlier one in its four
 * rotations, so every pair of keys is compared once, and counts for both. A true comparison is -1.
 */
static void rank_keys(const lanes *keys, size_t vectors, lanes *ranks) {
    for (size_t v = 0; v < vectors; v++) {
        lanes own[4];
        lanes beaten[4] = {{0}};
        for (int turn = 0; turn < 4; turn++)
            own[turn] = rotate(keys[v], turn);
        for (size_t earlier = 0; earlier < v; earlier++)
            for (int turn = 0; turn < 4; turn++) {
                lanes greater = own[turn] > keys[earlier];
                ranks[earlier] -= greater;
                beaten[turn] -= greater;
            }
        lanes rank = (lanes){0} + 4 * (int32_t)v;
        for (int turn = 0; turn < 4; turn++)
            rank -= rotate(beaten[turn], 4 - turn) + (own[turn] > own[0]);
        ranks[v] = rank;
    }
}

/* Keys are rounded ratios with the place in their low bits, so that none are equal. An exact pass
 * follows, and seldom moves anything. */
static void sort_few(pn_item *items, size_t n) {
    union {
        lanes vectors[PN_FEW / 4];
        int32_t each[PN_FEW];
    } keys, ranks;
    pn_item given[PN_FEW];
    keys.vectors[(n - 1) / 4] = (lanes){0};
    for (size_t i = 0; i < n; i++) {
        float ratio = (float)items[i].value / (float)items[i].weight;
        memcpy(&keys.each[i], &ratio, sizeof ratio);
        keys.each[i] = (keys.each[i] | (PN_FEW - 1)) - (int32_t)i;
        given[i] = items[i];
    }
    rank_keys(keys.vectors, (n + 3) / 4, ranks.vectors);
    for (size_t i = 0; i < n; i++)
        items[ranks.each[i]] = given[i];
    pn_insert_each_by_ratio(items, n);
}

/* The test of pn_few_reaches in 64 bits, with no choice of ratio: the gain is at most the loss, so
 * the bound is the lower of their two lines. A state's part of each sum is the same with and
 * without the flip, and the flip's part is the same for every state. */
static inline bool reaches_both(pn_few_state state, pn_few_state flip, const pn_state ratios[2],
                                int64_t target) {
    int64_t signs = 0;
    for (const pn_state *ratio = ratios; ratio < ratios + 2; ratio++)
        signs |= ((state.value - target) * ratio->weight - state.excess * ratio->value) +
                 (flip.value * ratio->weight - flip.excess * ratio->value);
    return signs >= 0;
}

/* Writes each state with and without the flip, if it may reach the target, and returns how many.
 * The mask in the test for a new best is all ones just if excess <= 0. It is always inlined, so
 * that `narrow` is a constant. */
__attribute__((always_inline)) static inline size_t branch(pn_few_search *s,
                                                           const pn_few_state *from, size_t count,
                                                           pn_few_state flip, pn_few_state *to,
                                                           bool narrow) {
    const pn_state ratios[2] = {pn_few_gain(s), pn_few_loss(s)};
    int64_t best = s->best.value;
    int64_t target = s->target;
    pn_few_state *out = to;
    for (const pn_few_state *end = from + count; from < end; from++) {
        pn_few_state kept = *from;
        pn_few_state flipped = pn_few_flipped(kept, flip);
        if (__builtin_expect((flipped.value & (flipped.excess - 1) >> 63) > best, 0)) {
            s->best = flipped;
            best = flipped.value;
            target = pn_max(target, best + 1);
        }
        bool kept_reaches = narrow ? reaches_both(kept, (pn_few_state){0}, ratios, target)
                                   : pn_few_reaches(kept, ratios[kept.excess > 0], target, false);
        bool flipped_reaches =
            narrow ? reaches_both(kept, flip, ratios, target)
                   : pn_few_reaches(flipped, ratios[flipped.excess > 0], target, false);
        *out = kept;
        out += kept_reaches;
        *out = flipped;
        out += flipped_reaches;
    }
    s->target = target;
    return (size_t)(out - to);
}

static inline bool ties_with_break(const pn_few_search *s, size_t place) {
    return place < s->n && (pn_wide)s->items[place].value * s->break_item.weight ==
                               (pn_wide)s->items[place].weight * s->break_item.value;
}

static inline bool weighs_as_break(const pn_few_search *s, size_t place) {
    return place < s->n && s->items[place].weight == s->break_item.weight;
}

/* Each item that is left at most doubles the states, and the last step keeps none. */
static inline bool is_near_end(const pn_few_search *s, size_t count) {
    size_t left = pn_min_size(s->low + s->n - s->high, PN_FEW - 1);
    return count <= pn_min_size(pn_tuning.few_last_states, (size_t)2 * PN_FEW_FIRST_STATES) >> left;
}

/* The second stage costs more to start, and twice as much for each state, so it waits while the end
 * is near or the bound prunes. Where ratios tie, the bound will not prune, and where weights
 * repeat, dominance will. Otherwise, with `earlier` the count two steps ago, four more steps make
 * about  count * (count / earlier)^2 states. */
static inline bool is_crowded(const pn_few_search *s, size_t count, size_t earlier) {
    if (count <= pn_tuning.few_tied_states || is_near_end(s, count))
        return false;
    return count > PN_FEW_FIRST_STATES / 2 ||
           count * count * count > pn_tuning.few_states * earlier * earlier ||
           ties_with_break(s, s->split - 1) || ties_with_break(s, s->split + 1) ||
           (count > pn_tuning.few_repeating_states &&
            (weighs_as_break(s, s->split - 1) || weighs_as_break(s, s->split + 1)));
}

/* Through a copy, so that the first stage can keep the search in registers. */
static inline bool go_on_with_rows(pn_few_search *s, pn_few_state *block,
                                   const pn_few_state *states, size_t count) {
    pn_few_search copy = *s;
    bool complete = pn_search_few_rows(&copy, block, states, count);
    s->best = copy.best;
    s->bound = copy.bound;
    s->work = copy.work;
    return complete;
}

/* False if even the second stage gives up. */
static bool search_breadth_first(pn_few_search *s, pn_few_state *block) {
    pn_few_state *const rows[2] = {block, block + PN_FEW_FIRST_STATES};
    size_t count = 1;
    size_t earlier[2] = {1, 1}; /* the last count in each of the rows */
    rows[0][0] = s->prefix;
    pn_few_pass_over_costly(s);
    while (count > 0 && s->target <= s->bound && (s->low > 0 || s->high < s->n)) {
        size_t turn = s->steps % 2;
        if (is_crowded(s, count, earlier[turn]))
            return go_on_with_rows(s, block, rows[turn], count);
        earlier[turn] = count;
        pn_few_state flip = pn_few_expand(s, s->low == 0 || (s->high < s->n && turn == 0));
        s->work += count;
        count = s->narrow ? branch(s, rows[turn], count, flip, rows[1 - turn], true)
                          : branch(s, rows[turn], count, flip, rows[1 - turn], false);
    }
    return true;
}

/* Sets the prefix with Dantzig's bound, and the greedy selection as the best. */
static void take_greedily(pn_few_search *s) {
    for (; s->prefix.excess + s->items[s->low].weight <= 0; s->low++) {
        s->prefix.excess += s->items[s->low].weight;
        s->prefix.value += s->items[s->low].value;
    }
    s->prefix.taken = (UINT64_C(1) << s->low) - 1;
    s->high = s->split = s->low;
    s->break_item = (pn_state){.weight = s->items[s->low].weight, .value = s->items[s->low].value};
    s->bound = s->prefix.value +
               (int64_t)((pn_wide)-s->prefix.excess * s->break_item.value / s->break_item.weight);
    pn_few_state best = s->prefix;
    for (size_t i = s->low + 1; i < s->n; i++) {
        int64_t fits = (best.excess + s->items[i].weight - 1) >> 63;
        best.excess += s->items[i].weight & fits;
        best.value += s->items[i].value & fits;
        best.taken |= UINT64_C(1) << i & (uint64_t)fits;
    }
    s->best = best;
}

/* With totals V and W, a state has 0 <= value <= V and |excess| <= W. While states are tested, the
 * target is past some selection's value by at most a divisor of the values, or else within the
 * bound. So it is at most 2 V, and a difference of two products is within 3 V W. */
static bool is_narrow(const pn_subproblem *sub) {
    return sub->total.weight * (sub->fixed_value + sub->total.value) < INT64_MAX / 4;
}

void pn_search_few(pn_subproblem *sub, pn_pool *pool) {
    assert(sub->n <= PN_FEW && !pn_all_fit(sub));
    pn_technique outer = pn_enter(sub->run, PN_FEW_ITEMS);
    int64_t cutoff = pn_leaf_cutoff(pool);
    pn_few_search s = {.run = sub->run,
                       .items = sub->items,
                       .n = sub->n,
                       .prefix = {.excess = -sub->capacity, .value = sub->fixed_value},
                       .narrow = is_narrow(sub)};
    sort_few(sub->items, sub->n);
    take_greedily(&s);
    s.target = pn_max(cutoff, s.best.value + 1);
    const size_t room = (size_t)2 * PN_FEW_FIRST_STATES;
    pn_few_state *block = NULL;
    bool complete = PN_NEW(sub->run, block, room) && search_breadth_first(&s, block);
    PN_DELETE(sub->run, block, room);
    uint8_t *flags = pool->flags.best;
    for (size_t i = 0; i < s.n; i++)
        flags[s.items[i].id] = s.best.taken >> i & 1;
    pn_improve(pool, s.best.value);
    pn_tighten_bound(pool, s.bound);
    if (complete)
        pn_close(pool, cutoff);
    pn_count_cells(sub->run, s.work);
    pn_leave(sub->run, outer);
}
