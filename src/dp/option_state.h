/* The states of option rows. A state is a set of flips of a core (presolve/core.h), in distinct
 * groups, and holds what they add to the base selection: weight, count, value and reduced cost.
 *
 * Count and weight share one key, count 2^80 + weight. Keys therefore add up as states do, and a
 * list that is sorted by key is sorted by count, and within each count by weight. */
#ifndef PN_DP_OPTION_STATE_H
#define PN_DP_OPTION_STATE_H

#include "model/model.h"

typedef struct pn_option_state {
    pn_wide key;
    int64_t value;
    int32_t cost;  /* in the core's unit */
    uint32_t link; /* its parent pointer, if the row keeps those */
} pn_option_state;

/* States in ascending order of their keys. Of equal keys, the greater value comes first. */
typedef struct pn_option_list {
    pn_option_state *states;
    size_t length, room;
} pn_option_list;

/* The two axes of a key, which are also the places of their constraints in the model. */
enum { PN_WEIGHT, PN_COUNT, PN_AXES };

enum { PN_KEY_BITS = 80 };

/* No state's weight is this far from 0. It is the difference of two selections' weights, so
 * |weight| < 2 * 2^PN_WEIGHT_BITS < PN_FAR. Likewise |count| < 2 * 2^PN_COUNT_BITS, so the
 * difference of two keys fits 127 bits. */
#define PN_FAR ((pn_wide)1 << (PN_KEY_BITS - 2))

_Static_assert(PN_WEIGHT_BITS + 1 < PN_KEY_BITS - 2 && PN_COUNT_BITS + 2 + PN_KEY_BITS < 127,
               "a key holds any weight and any count");

static inline pn_wide pn_key(pn_wide count, pn_wide weight) {
    return count * ((pn_wide)1 << PN_KEY_BITS) + weight;
}

/* The weight may be negative, so this rounds to the nearest multiple of 2^80. */
static inline int64_t pn_count_in(pn_wide key) {
    return (int64_t)((key + 2 * PN_FAR) >> PN_KEY_BITS);
}

static inline pn_wide pn_weight_in(pn_wide key) { return key - pn_key(pn_count_in(key), 0); }

/* Above every key of the same count, and below those of the next. */
static inline pn_wide pn_end_of_count(pn_wide key) { return pn_key(pn_count_in(key), PN_FAR); }

/* from + times * by, with the link of `from`. The costs must total less than 2^31. */
static inline pn_option_state pn_shifted(pn_option_state from, const pn_option_state *by,
                                         int64_t times) {
    return (pn_option_state){.key = from.key + by->key * times,
                             .value = from.value + by->value * times,
                             .cost = (int32_t)(from.cost + by->cost * times),
                             .link = from.link};
}

#endif
