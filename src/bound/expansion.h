/* One side of an expanding core, as in Pisinger's MINKNAP (1997). It hands out the items in the
 * greedy order, going away from the break item.
 *
 * Sorting is lazy. The search for the break left pivots in their sorted places, so the items
 * between two pivots form an interval that can be sorted by itself once the core reaches it. Items
 * that cannot be flipped are removed from the interval first, and those are most of them. */
#ifndef PN_EXPANSION_H
#define PN_EXPANSION_H

#include "bound/greedy.h"

/* Going away from the break, the places are: the core, up to `edge`; items that were passed over,
 * up to `next`; sorted items, up to `sorted`; and unsorted ones, up to `end`. */
typedef struct pn_expansion {
    pn_run *run;
    pn_item *items;
    ptrdiff_t direction; /* -1 through the greedy prefix, +1 through the rest */
    ptrdiff_t edge;      /* the place beyond the core */
    ptrdiff_t next;      /* the next sorted item */
    ptrdiff_t sorted;    /* the place beyond the last sorted item */
    ptrdiff_t end;       /* the place beyond the last item */
    const pn_break *prefix;
    pn_pivots *pivots;
} pn_expansion;

/* Whether a selection that differs from the greedy prefix in this item can reach the target (Dembo
 * and Hammer, 1980). With the value and the slack of the prefix after the flip, it needs
 *
 *     value + slack * v[b] / w[b] >= target.
 */
static inline bool pn_may_flip(const pn_break *prefix, const pn_item *item, ptrdiff_t direction,
                               int64_t target) {
    /* Neither sum overflows: the item is on the side that `direction` says. */
    int64_t value = prefix->value + direction * item->value;
    int64_t slack = prefix->slack - direction * item->weight;
    return (pn_wide)slack * prefix->item.value >= (pn_wide)(target - value) * prefix->item.weight;
}

/* It uses up the break's pivots, and reorders the items within their side. */
static inline pn_expansion pn_expansion_begin(pn_run *run, pn_item *items, size_t n,
                                              pn_break *prefix, ptrdiff_t direction) {
    ptrdiff_t first = (ptrdiff_t)prefix->count - (direction < 0);
    return (pn_expansion){.run = run,
                          .items = items,
                          .direction = direction,
                          .edge = first,
                          .next = first,
                          .sorted = first,
                          .end = direction < 0 ? -1 : (ptrdiff_t)n,
                          .prefix = prefix,
                          .pivots = direction < 0 ? &prefix->before : &prefix->after};
}

/* Moves the items that cannot be flipped past a new end, unless the run halts. */
void pn_expansion_narrow(pn_expansion *side, int64_t target);

/* Sorts some more items; false at the end, or if the run halts. */
bool pn_expansion_refill(pn_expansion *side, int64_t target);

/* The nearest item outside the core that may be flipped. NULL if there is none, or if the run
 * halts. */
static inline const pn_item *pn_expansion_peek(pn_expansion *side, int64_t target) {
    for (;; side->next += side->direction) {
        if (side->next == side->sorted && !pn_expansion_refill(side, target))
            return NULL;
        if (pn_may_flip(side->prefix, &side->items[side->next], side->direction, target))
            return &side->items[side->next];
    }
}

/* Moves that item into the core, and returns its place there, which it keeps. */
static inline size_t pn_expansion_take(pn_expansion *side) {
    assert(side->next != side->sorted);
    pn_swap_by_ratio(&side->items[side->next], &side->items[side->edge]);
    side->next += side->direction;
    side->edge += side->direction;
    return (size_t)(side->edge - side->direction);
}

#endif
