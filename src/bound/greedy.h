/* The greedy selection and the bound of the linear relaxation (Dantzig), in linear time. */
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

static inline void pn_pivots_push(pn_pivots *fences, size_t place) {
    fences->count -= fences->count == PN_MOST_PIVOTS;
    fences->places[fences->count++] = (uint32_t)place;
}

typedef struct pn_break {
    size_t count;  /* the items before this place fit; the break item, at it, does not */
    pn_item item;  /* the break item */
    int64_t value; /* of the items before it */
    int64_t slack; /* the capacity that they leave */
    pn_pivots richer, poorer;
} pn_break;

/* Partitions the items around the break item. They must not all fit. False if the run halts. */
bool pn_find_break(pn_run *run, pn_item *items, size_t n, pn_total total, int64_t capacity,
                   pn_break *found);

static inline pn_relaxation pn_linear_relaxation(const pn_break *found) {
    return (pn_relaxation){pn_multipliers_at(&found->item), found->value, found->slack, 0};
}

/* No selection is worth more. */
int64_t pn_linear_bound(const pn_break *found);

/* How far the linear relaxation is above the target, times the break item's weight. */
static inline pn_wide pn_linear_gap(const pn_break *found, int64_t target) {
    pn_relaxation relaxed = pn_linear_relaxation(found);
    return pn_gap(&relaxed, target);
}

/* Goes on past the break: takes each item that still fits, in the greedy order, and moves those to
 * the front. Returns how many, and sets their value. If the run halts they are fewer. */
size_t pn_greedy_fill(pn_run *run, pn_item *items, size_t n, int64_t slack, int64_t *value);

#endif
