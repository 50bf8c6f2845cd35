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

/* A state is hopeful if trading weight at the next item's ratio brings it to the target. With no
 * item left to shed, that ratio is infinite; with none left to add, it is zero. */
typedef struct outlook {
    pn_state ratios[2]; /* to add, and to shed */
    int64_t target;
} outlook;

static inline bool is_hopeful(const outlook *o, state s) {
    const pn_state *ratio = &o->ratios[s.excess > 0];
    return (pn_wide)(s.value - o->target) * ratio->weight >= (pn_wide)s.excess * ratio->value;
}

typedef struct search {
    const pn_item *items;
    size_t n, low, high; /* the items from `low` up to `high` have been branched on */
    state prefix, best;
    pn_item split; /* the break item */
    int64_t target;
} search;

static inline bool is_affordable(const search *s, size_t place, int64_t sign) {
    const pn_item *item = &s->items[place];
    return (pn_wide)(s->prefix.value + sign * item->value - s->target) * s->split.weight >=
           (pn_wide)(s->prefix.excess + sign * item->weight) * s->split.value;
}

static inline void pass_over_costly(search *s) {
    while (s->high < s->n && !is_affordable(s, s->high, 1))
        s->high++;
    while (s->low > 0 && !is_affordable(s, s->low - 1, -1))
        s->low--;
}

static inline size_t branch(search *s, const state *from, size_t count, state change, state *to) {
    const pn_item *gain = &s->items[s->high - (s->high == s->n)];
    const pn_item *loss = &s->items[s->low - (s->low > 0)];
    outlook o = {{{gain->weight, s->high < s->n ? gain->value : 0},
                  {s->low > 0 ? loss->weight : 0, loss->value}},
                 s->target};
    int64_t best = s->best.value;
    state *out = to;
    for (const state *end = from + count; from < end; from++) {
        state kept = *from;
        state changed = {kept.excess + change.excess, kept.value + change.value,
                         kept.taken ^ change.taken};
        if (__builtin_expect((changed.value & (changed.excess - 1) >> 63) > best, 0)) {
            s->best = changed;
            best = changed.value;
            o.target = pn_max(o.target, best + 1);
        }
        *out = kept;
        out += is_hopeful(&o, kept);
        *out = changed;
        out += is_hopeful(&o, changed);
    }
    s->target = o.target;
    return (size_t)(out - to);
}

/* False if the states grow too many. */
static bool explore(search *s, int64_t bound, size_t most, uint64_t *work) {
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
        state change = {sign * s->items[place].weight, sign * s->items[place].value,
                        UINT64_C(1) << place};
        count = branch(s, rows[step % 2], count, change, rows[1 - step % 2]);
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
    s->split = s->items[s->low];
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
    pn_technique outer = pn_enter(sub->run, PN_FEW_ITEMS);
    search s = {sub->items, sub->n, .prefix = {-sub->capacity, sub->fixed_value}};
    sort_few(sub->items, sub->n);
    take_greedily(&s);
    int64_t bound =
        s.prefix.value + (int64_t)((pn_wide)-s.prefix.excess * s.split.value / s.split.weight);
    s.target = pn_max(pn_leaf_cutoff(pool), s.best.value + 1);
    size_t most = pn_min_size(sub->n <= pn_tuning.very_few_items ? pn_tuning.very_few_states
                                                                 : pn_tuning.few_states,
                              MOST_STATES / 2);
    uint64_t work = 0;
    bool complete = explore(&s, bound, most, &work);
    for (size_t i = 0; i < sub->n; i++)
        pool->flags.best[sub->items[i].id] = s.best.taken >> i & 1;
    pn_improve(pool, s.best.value);
    pn_tighten_bound(pool, bound);
    if (complete)
        pn_close(pool, s.target);
    pn_count_cells(sub->run, work);
    pn_leave(sub->run, outer);
}
