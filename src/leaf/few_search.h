/* The state of the search of a few items, which its two stages share (few_items.h, few_rows.h). */
#ifndef PN_LEAF_FEW_SEARCH_H
#define PN_LEAF_FEW_SEARCH_H

#include "model/item.h"

enum { PN_FEW = 64 };

/* A selection. All the weights together fit 64 bits, so sums and differences of these do too. */
typedef struct pn_few_state {
    int64_t excess, value; /* its weight less the capacity */
    uint64_t taken;        /* a bit for each place */
} pn_few_state;

typedef struct pn_few_search {
    pn_run *run;
    const pn_item *items; /* in the greedy order */
    size_t n;
    /* The core: items from `low` up to `high` are flipped in turn, or passed over. */
    size_t low, high;
    size_t steps; /* how many have been flipped */
    pn_few_state prefix, best;
    size_t split; /* the place of the break item */
    pn_state break_item;
    int64_t target, bound; /* the search is over once the target is the greater */
    bool narrow;           /* the tests of the bound fit 64 bits */
    uint64_t work;
} pn_few_search;

/* The change to a state when an item is added (sign 1) or removed (sign -1). */
static inline pn_few_state pn_few_flip(const pn_few_search *s, size_t place, int64_t sign) {
    return (pn_few_state){.excess = sign * s->items[place].weight,
                          .value = sign * s->items[place].value,
                          .taken = UINT64_C(1) << place};
}

static inline pn_few_state pn_few_flipped(pn_few_state state, pn_few_state flip) {
    return (pn_few_state){.excess = state.excess + flip.excess,
                          .value = state.value + flip.value,
                          .taken = state.taken ^ flip.taken};
}

/* Whether a state reaches the target by trading its excess at the ratio of an item (w, v):
 *
 *     value - excess * v / w >= target.
 */
static inline bool pn_few_reaches(pn_few_state state, pn_state ratio, int64_t target, bool narrow) {
    if (narrow)
        return (state.value - target) * ratio.weight >= state.excess * ratio.value;
    return (pn_wide)(state.value - target) * ratio.weight >= (pn_wide)state.excess * ratio.value;
}

/* That test on the prefix with one flip, at the ratio of the break item (Dembo and Hammer, 1980).
 */
static inline bool pn_few_may_flip(const pn_few_search *s, size_t place, int64_t sign) {
    return pn_few_reaches(pn_few_flipped(s->prefix, pn_few_flip(s, place, sign)), s->break_item,
                          s->target, false);
}

static inline void pn_few_pass_over_costly(pn_few_search *s) {
    while (s->high < s->n && !pn_few_may_flip(s, s->high, 1))
        s->high++;
    while (s->low > 0 && !pn_few_may_flip(s, s->low - 1, -1))
        s->low--;
}

/* Takes the next item on one side into the core, and returns its flip. */
static inline pn_few_state pn_few_expand(pn_few_search *s, bool adding) {
    size_t place = adding ? s->high++ : --s->low;
    s->steps++;
    pn_few_pass_over_costly(s);
    return pn_few_flip(s, place, adding ? 1 : -1);
}

/* Dantzig's bound on the items outside the core. A state with room left gains at most the ratio of
 * the next item to add, or nothing if there is none. */
static inline pn_state pn_few_gain(const pn_few_search *s) {
    const pn_item *next = &s->items[s->high - (s->high == s->n)];
    return (pn_state){.weight = next->weight, .value = s->high < s->n ? next->value : 0};
}

/* One that is too heavy loses at least that of the next to remove, which with none is infinite. */
static inline pn_state pn_few_loss(const pn_few_search *s) {
    const pn_item *next = &s->items[s->low - (s->low > 0)];
    return (pn_state){.weight = s->low > 0 ? next->weight : 0, .value = next->value};
}

#endif
