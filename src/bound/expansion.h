/* Walks away from the break item in the greedy order, in one direction. It sorts only as far as it
 * walks, and passes over items that cost too much to be worth changing. */
#ifndef PN_EXPANSION_H
#define PN_EXPANSION_H

#include "bound/greedy.h"

typedef struct pn_expansion {
    pn_run *run;
    pn_item *items;
    ptrdiff_t direction; /* -1 through the greedy prefix, +1 through the rest */
    ptrdiff_t next;      /* the next sorted item */
    ptrdiff_t sorted;    /* the place beyond the last sorted item */
    ptrdiff_t resume;    /* the nearest place that has not been looked at */
    ptrdiff_t end;       /* the place beyond the last item */
    const pn_break *found;
    pn_fences *fences;
} pn_expansion;

/* Whether a selection that differs from the greedy prefix in this item can reach the target. */
static inline bool pn_affordable(const pn_break *found, const pn_item *item, ptrdiff_t direction,
                                 int64_t target) {
    /* Neither sum overflows: the item is on the side that `direction` says. */
    int64_t value = found->value + direction * item->value;
    int64_t slack = found->slack - direction * item->weight;
    return (pn_wide)slack * found->item.value >= (pn_wide)(target - value) * found->item.weight;
}

/* The walk uses up the break's fences, and reorders the items within their side. */
pn_expansion pn_expansion_begin(pn_run *run, pn_item *items, size_t n, pn_break *found,
                                ptrdiff_t direction);

/* If a sample says that most items are not affordable, moves those to the ends of the array and
 * narrows it to the rest. The break keeps its value and slack. Returns whether it did. */
bool pn_expansion_narrow(pn_item **items, size_t *n, pn_break *found, int64_t target);

/* Sorts some more items; false at the end. */
bool pn_expansion_refill(pn_expansion *walk, int64_t target);

/* The nearest affordable item that is left and has no note, or NULL. pn_expansion_pop moves past
 * it.
 */
static inline pn_item *pn_expansion_peek(pn_expansion *walk, int64_t target) {
    for (;; walk->next += walk->direction) {
        if (walk->next == walk->sorted && !pn_expansion_refill(walk, target))
            return NULL;
        pn_item *item = &walk->items[walk->next];
        if (!item->note && pn_affordable(walk->found, item, walk->direction, target))
            return item;
    }
}

static inline void pn_expansion_pop(pn_expansion *walk) { walk->next += walk->direction; }

#endif
