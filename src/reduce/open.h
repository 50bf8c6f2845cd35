/* The part of an instance that is still undecided. If any selection reaches the target, a best one
 * agrees with every decision made here. */
#ifndef PN_OPEN_H
#define PN_OPEN_H

#include "bound/prices.h"

typedef struct pn_open {
    pn_item *items;
    size_t n;
    pn_wide capacity;    /* negative if the items fixed in do not fit */
    int64_t fixed_value; /* the value of the items fixed in, in the instance's own unit */
    int64_t weight_unit, value_unit; /* what has been divided out of the open items */
    int64_t fixed_in;                /* how many */
    uint8_t *taken;                  /* set for the id of each item fixed in */
} pn_open;

static inline void pn_open_take(pn_open *open, const pn_item *item) {
    open->capacity -= item->weight;
    open->fixed_value += item->value * open->value_unit;
    open->fixed_in++;
    open->taken[item->id] = 1;
}

/* What the open items must be worth for the whole to reach `target`. */
static inline int64_t pn_open_target(const pn_open *open, int64_t target) {
    return target > open->fixed_value ? (target - open->fixed_value - 1) / open->value_unit + 1 : 0;
}

/* Each of these keeps the order of the items that stay open. */

/* Fixes each item whose cost at these prices is more than the margin. */
void pn_fix_costly(pn_open *open, const pn_prices *prices, pn_wide margin);

/* Drops the items that do not fit, and returns the totals of the rest. The capacity is not
 * negative. */
pn_total pn_drop_heavy(pn_open *open);

/* Divides out the common divisors of the weights and of the values. The capacity is not negative.
 */
void pn_divide(pn_open *open);

#endif
