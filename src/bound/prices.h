/* Lagrangian bounds. Put a price on weight, and one on the number of items. An item's profit is
 * its value less those charges; the relaxed optimum takes the items of positive profit. Going
 * against that choice costs the size of the profit, and all costs together must stay within the
 * gap between the relaxed optimum and the target. Everything is scaled by `scale`, to stay whole.
 */
#ifndef PN_PRICES_H
#define PN_PRICES_H

#include "problem/item.h"

typedef struct pn_prices {
    int64_t scale;      /* positive */
    int64_t per_weight; /* not negative */
    pn_wide per_item;   /* positive if at most `count` items can be taken, negative if at least */
    int64_t count;
} pn_prices;

/* The prices at which `item` has no profit. */
static inline pn_prices pn_prices_at(const pn_item *item) {
    return (pn_prices){.scale = item->weight, .per_weight = item->value};
}

/* It fits: per_item is itself a difference of two such products, or zero. */
static inline pn_wide pn_reduced_cost(const pn_prices *prices, const pn_item *item) {
    return (pn_wide)item->value * prices->scale - (pn_wide)item->weight * prices->per_weight -
           prices->per_item;
}

/* The items of positive profit, and what the limit on the count adds to or takes from their profit.
 */
typedef struct pn_relaxation {
    pn_prices prices;
    int64_t value;
    pn_wide slack; /* the capacity that they leave; may be negative */
    pn_wide lift;
} pn_relaxation;

/* False if the numbers are too large for pn_margin. */
bool pn_relax(const pn_prices *prices, const pn_item *items, size_t n, int64_t capacity,
              pn_relaxation *relaxed);

/* scale * (relaxed optimum - target), for a target that is not negative. */
static inline pn_wide pn_margin(const pn_relaxation *relaxed, int64_t target) {
    return (pn_wide)(relaxed->value - target) * relaxed->prices.scale +
           relaxed->slack * relaxed->prices.per_weight + relaxed->lift;
}

/* No selection is worth more; -1 if none fits. */
static inline int64_t pn_relaxed_bound(const pn_relaxation *relaxed) {
    return pn_clamp(pn_floor_div(pn_margin(relaxed, 0), relaxed->prices.scale), -1, INT64_MAX);
}

#endif
