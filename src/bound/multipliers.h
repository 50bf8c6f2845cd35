/* Lagrangian bounds. Put a price on weight, and one on the number of items. An item's reduced cost
 * is its value less those charges; the relaxed optimum takes the items where that is positive.
 * Going against that choice costs its size, and all costs together must stay within the margin by
 * which the relaxed optimum exceeds the target. Everything is scaled by `scale`, to stay whole. */
#ifndef PN_BOUND_MULTIPLIERS_H
#define PN_BOUND_MULTIPLIERS_H

#include "model/subproblem.h"

typedef struct pn_multipliers {
    int64_t scale;      /* positive */
    int64_t per_weight; /* not negative */
    pn_wide per_item;   /* positive if at most `count` items can be taken, negative if at least */
    int64_t count;
} pn_multipliers;

/* The prices at which `item` has no reduced cost. */
static inline pn_multipliers pn_multipliers_at(const pn_item *item) {
    return (pn_multipliers){.scale = item->weight, .per_weight = item->value};
}

/* It fits: per_item is itself a difference of two such products, or zero. */
static inline pn_wide pn_reduced_cost(const pn_multipliers *multipliers, const pn_item *item) {
    return (pn_wide)item->value * multipliers->scale -
           (pn_wide)item->weight * multipliers->per_weight - multipliers->per_item;
}

/* The items of positive reduced cost, and what the limit on the count adds to the bound. */
typedef struct pn_relaxation {
    pn_multipliers multipliers;
    int64_t value;
    pn_wide slack; /* the capacity that they leave; may be negative */
    pn_wide lift;
} pn_relaxation;

/* Of the free items. False if the numbers are too large for pn_gap, or the run halts. */
bool pn_relax(const pn_subproblem *sub, const pn_multipliers *multipliers, pn_relaxation *relaxed);

/* scale * (relaxed optimum - target), for a target that is not negative. */
static inline pn_wide pn_gap(const pn_relaxation *relaxed, int64_t target) {
    return (pn_wide)(relaxed->value - target) * relaxed->multipliers.scale +
           relaxed->slack * relaxed->multipliers.per_weight + relaxed->lift;
}

/* No selection is worth more; -1 if none fits. */
static inline int64_t pn_relaxed_bound(const pn_relaxation *relaxed) {
    return pn_clamp(pn_floor_div(pn_gap(relaxed, 0), relaxed->multipliers.scale), -1, INT64_MAX);
}

#endif
