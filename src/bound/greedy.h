/* The greedy selection, and the bound of the linear relaxation (Dantzig, 1957).
 *
 * In order of falling efficiency v[j] / w[j], the greedy prefix is the items before the first that
 * does not fit, which is the break item b (also called the split item). The linear optimum takes
 * the prefix and fills the slack with a fraction of b:
 *
 *     U = (the prefix's value) + slack * v[b] / w[b].
 *
 * That is the Lagrangian bound at y = v[b] / w[b]. The break item is found by partitioning, in
 * linear time and without sorting (Balas and Zemel, 1980). The pivots are kept, so that expansion.h
 * can sort outward from the break later. */
#ifndef PN_GREEDY_H
#define PN_GREEDY_H

#include "bound/multipliers.h"

enum { PN_MOST_PIVOTS = 48 };

/* Places that partitioning has put in their sorted position, the nearest to the break last. If
 * there are too many, some are left out. */
typedef struct pn_pivots {
    size_t count;
    uint32_t places[PN_MOST_PIVOTS];
} pn_pivots;

static inline void pn_pivots_push(pn_pivots *pivots, size_t place) {
    pivots->count -= pivots->count == PN_MOST_PIVOTS;
    pivots->places[pivots->count++] = (uint32_t)place;
}

typedef struct pn_break {
    size_t count;            /* the items before this place fit; the break item, at it, does not */
    pn_item item;            /* the break item */
    int64_t value;           /* of the items before it */
    int64_t slack;           /* the capacity that they leave */
    pn_pivots before, after; /* on each side of the break */
} pn_break;

/* Partitions the items around the break item. They must not all fit. False if the run halts. */
bool pn_find_break(pn_run *run, pn_item *items, size_t n, pn_total total, int64_t capacity,
                   pn_break *prefix);

static inline pn_relaxation pn_linear_relaxation(const pn_break *prefix) {
    return (pn_relaxation){.multipliers = pn_multipliers_at(&prefix->item),
                           .value = prefix->value,
                           .slack = prefix->slack,
                           .count_term = 0};
}

/* floor(U): no selection is worth more. */
int64_t pn_linear_bound(const pn_break *prefix);

/* (U - target) * w[b]. */
static inline pn_wide pn_linear_gap(const pn_break *prefix, int64_t target) {
    pn_relaxation relaxed = pn_linear_relaxation(prefix);
    return pn_gap(&relaxed, target);
}

/* Goes on past the break: takes each item that still fits, in the greedy order, and moves those to
 * the front. Returns how many, and sets their value. If the run halts they are fewer. */
size_t pn_greedy_fill(pn_run *run, pn_item *items, size_t n, int64_t slack, int64_t *value);

#endif
