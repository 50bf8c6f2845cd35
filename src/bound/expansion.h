/* Expands a core from the break item in the greedy order, in one direction. It sorts only as far as
 * it goes, and passes over items that cost too much to be worth changing. */
#ifndef PN_EXPANSION_H
#define PN_EXPANSION_H

#include "bound/greedy.h"

/* Its places, in the order of its direction. */
typedef struct pn_expansion {
    pn_run *run;
    pn_item *items;
    ptrdiff_t direction; /* -1 through the greedy prefix, +1 through the rest */
    ptrdiff_t edge;      /* the place beyond the core */
    ptrdiff_t next;      /* the next sorted item */
    ptrdiff_t sorted;    /* the place beyond the last sorted item */
    ptrdiff_t end;       /* the place beyond the last item */
    const pn_break *found;
    pn_pivots *fences;
} pn_expansion;

/* Whether a selection that differs from the greedy prefix in this item can reach the target. */
static inline bool pn_may_flip(const pn_break *found, const pn_item *item, ptrdiff_t direction,
                               int64_t target) {
    /* Neither sum overflows: the item is on the side that `direction` says. */
    int64_t value = found->value + direction * item->value;
    int64_t slack = found->slack - direction * item->weight;
    return (pn_wide)slack * found->item.value >= (pn_wide)(target - value) * found->item.weight;
}

/* It uses up the break's fences, and reorders the items within their side. */
static inline pn_expansion pn_expansion_begin(pn_run *run, pn_item *items, size_t n,
                                              pn_break *found, ptrdiff_t direction) {
    ptrdiff_t first = (ptrdiff_t)found->count - (direction < 0);
    return (pn_expansion){run,
                          items,
                          direction,
                          first,
                          first,
                          first,
                          direction < 0 ? -1 : (ptrdiff_t)n,
                          found,
                          direction < 0 ? &found->richer : &found->poorer};
}

/* Moves the items that are not affordable past a new end, unless the run halts. */
void pn_expansion_narrow(pn_expansion *side, int64_t target);

/* Sorts some more items; false at the end, or if the run halts. */
bool pn_expansion_refill(pn_expansion *side, int64_t target);

/* The nearest affordable item outside the core. NULL if there is none, or if the run halts. */
static inline const pn_item *pn_expansion_peek(pn_expansion *side, int64_t target) {
    for (;; side->next += side->direction) {
        if (side->next == side->sorted && !pn_expansion_refill(side, target))
            return NULL;
        if (pn_may_flip(side->found, &side->items[side->next], side->direction, target))
            return &side->items[side->next];
    }
}

/* Moves that item into the core, and returns its place there, which it keeps. */
static inline size_t pn_expansion_take(pn_expansion *side) {
    pn_swap_by_ratio(&side->items[side->next], &side->items[side->edge]);
    side->next += side->direction;
    side->edge += side->direction;
    return (size_t)(side->edge - side->direction);
}

#endif
