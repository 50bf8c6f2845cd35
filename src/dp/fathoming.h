/* Whether a partial selection can still be completed, and at what cost at least. */
#ifndef PN_DP_FATHOMING_H
#define PN_DP_FATHOMING_H

#include "runtime/integer.h"

/* Some changes to the base, added up. The key holds their count above their weight, so keys add up
 * too, and sort by count and then by weight. */
typedef struct pn_option_state {
    pn_wide key;
    int64_t value;
    int32_t cost;
    uint32_t link; /* of a trail */
} pn_option_state;

enum { PN_WEIGHT, PN_COUNT, PN_AXES, PN_KEY_BITS = 80 };

/* No weight in a key is this far from 0. */
#define PN_FAR ((pn_wide)1 << (PN_KEY_BITS - 2))

static inline pn_wide pn_key(pn_wide count, pn_wide weight) {
    return count * ((pn_wide)1 << PN_KEY_BITS) + weight;
}

static inline int64_t pn_count_in(pn_wide key) {
    return (int64_t)((key + 2 * PN_FAR) >> PN_KEY_BITS);
}
static inline pn_wide pn_weight_in(pn_wide key) { return key - pn_key(pn_count_in(key), 0); }

/* The costs must total less than 2^31. */
static inline pn_option_state pn_shifted(pn_option_state from, const pn_option_state *by,
                                         int64_t times) {
    return (pn_option_state){from.key + by->key * times, from.value + by->value * times,
                             (int32_t)(from.cost + by->cost * times), from.link};
}

/* A cost for a distance. With no distance, it is beyond any cost. */
typedef struct pn_rate {
    pn_wide distance;
    int64_t cost;
} pn_rate;

static inline bool pn_is_cheaper(pn_rate a, pn_rate b) {
    return a.cost * b.distance < b.cost * a.distance;
}

/* Of the groups that are still open: how far they can go down and up, and at what least rate. */
typedef struct pn_option_completion {
    pn_wide activity[PN_AXES][2];
    pn_rate rates[PN_AXES][2];
    int32_t cheapest; /* change */
} pn_option_completion;

#define PN_EMPTY_COMPLETION                                                                        \
    ((pn_option_completion){.rates = {{{0, 1}, {0, 1}}, {{0, 1}, {0, 1}}}, .cheapest = INT32_MAX})

/* Adds an alternative to the outlook of one group. A run needs only its two ends. */
void pn_widen_completion(pn_option_completion *completion, const pn_option_state *flip);

/* Adds the outlook of other groups. */
void pn_add_completion(pn_option_completion *completion, const pn_option_completion *other);

/* Where all the changes together must end, on one axis. */
typedef struct pn_goal {
    pn_wide low, high;
    pn_wide free_low, free_high; /* ending between these costs nothing, */
    pn_rate slack;               /* and elsewhere at least this */
} pn_goal;

/* The test for partials of one count. */
typedef struct pn_fathoming_test {
    pn_wide end;                 /* above the keys of that count */
    pn_wide low, high;           /* keys that can still reach the goal */
    pn_wide free_low, free_high; /* keys that need pay nothing for their weight */
    pn_wide fit_low, fit_high;   /* keys that are at the goal now */
    pn_rate rates[2];
    int64_t least_cost; /* the least that any further changes will cost */
} pn_fathoming_test;

pn_fathoming_test pn_fathoming_test_for(const pn_goal goal[PN_AXES],
                                        const pn_option_completion *completion, int64_t count);

/* False only if no further changes can bring it to the goal within the margin. */
static inline bool pn_survives(const pn_fathoming_test *s, const pn_option_state *p, int32_t gap) {
    int64_t left = (int64_t)gap - p->cost;
    if (left < s->least_cost || p->key < s->low || p->key > s->high)
        return false;
    bool up = p->key < s->free_low;
    pn_wide distance = up ? s->free_low - p->key : p->key - s->free_high;
    return distance * s->rates[up].cost <= left * s->rates[up].distance;
}

#endif
