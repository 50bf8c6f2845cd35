/* A vectorised sort of a few items by efficiency, and the breadth-first search over them. */
#include "leaf/few_items.h"

#include "runtime/stats.h"

#include <string.h>

enum { MOST_STATES = 1024 };

typedef struct state {
    int64_t excess, value; /* its weight less the capacity */
    uint64_t taken;
} state;

/* Each item's rank is the number of greater keys, which vectors count. Keys are rounded ratios, so
 * an exact pass follows, and seldom moves anything. */
static void sort_few(pn_item *items, size_t n) {
    typedef int32_t keys4 __attribute__((vector_size(16)));
    union {
        keys4 vectors[PN_FEW / 4];
        int32_t each[PN_FEW];
    } keys, ranks;
    pn_item given[PN_FEW];
    keys.vectors[(n - 1) / 4] = (keys4){0};
    for (size_t i = 0; i < n; i++) {
        float ratio = (float)items[i].value / (float)items[i].weight;
        memcpy(&keys.each[i], &ratio, sizeof ratio);
        keys.each[i] = (keys.each[i] | (PN_FEW - 1)) - (int32_t)i;
        given[i] = items[i];
    }
    for (size_t v = 0; v < (n + 3) / 4; v += 2) {
        keys4 own[2] = {keys.vectors[v], keys.vectors[pn_min_size(v + 1, (n - 1) / 4)]};
        keys4 counts[2] = {{0}, {0}};
        for (size_t i = 0; i < n; i++) {
            counts[0] -= keys.each[i] > own[0];
            counts[1] -= keys.each[i] > own[1];
        }
        ranks.vectors[v] = counts[0];
        ranks.vectors[v + 1] = counts[1];
    }
    for (size_t i = 0; i < n; i++)
        items[ranks.each[i]] = given[i];
    pn_insert_each_by_ratio(items, n);
}

/* A state with room left gains at most the ratio of the next item to add, and one that is too heavy
 * loses at least that of the next item to remove. With (w, v) that item, it is kept if
 *
 *     value - excess * v / w >= target.
 *
 * With no item left to remove, the ratio is infinite; with none left to add, it is zero. */
typedef struct state_bound {
    pn_state ratios[2]; /* to add, and to remove */
    int64_t target;
} state_bound;

static inline bool may_reach_target(const state_bound *bound, state s) {
    const pn_state *ratio = &bound->ratios[s.excess > 0];
    return (pn_wide)(s.value - bound->target) * ratio->weight >= (pn_wide)s.excess * ratio->value;
}

typedef struct search {
    const pn_item *items;
    size_t n, low, high; /* the items from `low` up to `high` have been branched on */
    state prefix, best;
    pn_item break_item;
    int64_t target;
} search;

/* The same test on the prefix with one flip, at the ratio of the break item (Dembo and Hammer,
 * 1980). */
static inline bool may_flip(const search *s, size_t place, int64_t sign) {
    const pn_item *item = &s->items[place];
    return (pn_wide)(s->prefix.value + sign * item->value - s->target) * s->break_item.weight >=
           (pn_wide)(s->prefix.excess + sign * item->weight) * s->break_item.value;
}

static inline void pass_over_costly(search *s) {
    while (s->high < s->n && !may_flip(s, s->high, 1))
        s->high++;
    while (s->low > 0 && !may_flip(s, s->low - 1, -1))
        s->low--;
}

/* Writes each state with and without the flip, if it may reach the target, and returns how many.
 * The mask in the test for a new best is all ones just if excess <= 0. */
static inline size_t branch(search *s, const state *from, size_t count, state flip, state *to) {
    const pn_item *gain = &s->items[s->high - (s->high == s->n)];
    const pn_item *loss = &s->items[s->low - (s->low > 0)];
    state_bound bound = {
        .ratios = {{.weight = gain->weight, .value = s->high < s->n ? gain->value : 0},
                   {.weight = s->low > 0 ? loss->weight : 0, .value = loss->value}},
        .target = s->target};
    int64_t best = s->best.value;
    state *out = to;
    for (const state *end = from + count; from < end; from++) {
        state kept = *from;
        state flipped = {.excess = kept.excess + flip.excess,
                         .value = kept.value + flip.value,
                         .taken = kept.taken ^ flip.taken};
        if (__builtin_expect((flipped.value & (flipped.excess - 1) >> 63) > best, 0)) {
            s->best = flipped;
            best = flipped.value;
            bound.target = pn_max(bound.target, best + 1);
        }
        *out = kept;
        out += may_reach_target(&bound, kept);
        *out = flipped;
        out += may_reach_target(&bound, flipped);
    }
    s->target = bound.target;
    return (size_t)(out - to);
}

/* False if the states grow too many. */
static bool search_breadth_first(search *s, int64_t bound, size_t most, uint64_t *work) {
    state rows[2][MOST_STATES];
    size_t count = 1;
    rows[0][0] = s->prefix;
    pass_over_costly(s);
    for (size_t step = 0; count > 0 && s->target <= bound && (s->low > 0 || s->high < s->n);
         step++) {
        if (count > most)
            return false;
        bool adding = s->low == 0 || (s->high < s->n && step % 2 == 0);
        size_t place = adding ? s->high++ : --s->low;
        int64_t sign = adding ? 1 : -1;
        pass_over_costly(s);
        *work += count;
        state flip = {.excess = sign * s->items[place].weight,
                      .value = sign * s->items[place].value,
                      .taken = UINT64_C(1) << place};
        count = branch(s, rows[step % 2], count, flip, rows[1 - step % 2]);
    }
    return true;
}

/* Sets the prefix, and the greedy selection as the best. */
static void take_greedily(search *s) {
    for (; s->prefix.excess + s->items[s->low].weight <= 0; s->low++) {
        s->prefix.excess += s->items[s->low].weight;
        s->prefix.value += s->items[s->low].value;
    }
    s->prefix.taken = (UINT64_C(1) << s->low) - 1;
    s->high = s->low;
    s->break_item = s->items[s->low];
    state best = s->prefix;
    for (size_t i = s->low + 1; i < s->n; i++) {
        int64_t fits = (best.excess + s->items[i].weight - 1) >> 63;
        best.excess += s->items[i].weight & fits;
        best.value += s->items[i].value & fits;
        best.taken |= UINT64_C(1) << i & (uint64_t)fits;
    }
    s->best = best;
}

void pn_search_few(pn_subproblem *sub, pn_pool *pool) {
    assert(sub->n <= PN_FEW && !pn_all_fit(sub));
    pn_technique outer = pn_enter(sub->run, PN_FEW_ITEMS);
    search s = {.items = sub->items,
                .n = sub->n,
                .prefix = {.excess = -sub->capacity, .value = sub->fixed_value}};
    sort_few(sub->items, sub->n);
    take_greedily(&s);
    int64_t bound = s.prefix.value +
                    (int64_t)((pn_wide)-s.prefix.excess * s.break_item.value / s.break_item.weight);
    s.target = pn_max(pn_leaf_cutoff(pool), s.best.value + 1);
    size_t most = pn_min_size(sub->n <= pn_tuning.very_few_items ? pn_tuning.very_few_states
                                                                 : pn_tuning.few_states,
                              MOST_STATES / 2);
    uint64_t work = 0;
    bool complete = search_breadth_first(&s, bound, most, &work);
    for (size_t i = 0; i < sub->n; i++)
        pool->flags.best[sub->items[i].id] = s.best.taken >> i & 1;
    pn_improve(pool, s.best.value);
    pn_tighten_bound(pool, bound);
    if (complete)
        pn_close(pool, s.target);
    pn_count_cells(sub->run, work);
    pn_leave(sub->run, outer);
}
