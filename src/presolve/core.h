/* A core: the changes to the base that a selection worth some aim can afford. */
#ifndef PN_PRESOLVE_CORE_H
#define PN_PRESOLVE_CORE_H

#include "bound/lagrangian.h"

/* Another pick for a choice. It stands for a run of picks if it has `more`: each of those has one
 * copy more or fewer than the last, and costs `unit_cost` more. */
typedef struct pn_change {
    pn_pick pick;
    int64_t more;
    int32_t direction;
    int32_t cost, unit_cost; /* in the menu's unit, rounded down */
} pn_change;

typedef struct pn_menu {
    const pn_catalogue *c;
    const pn_pricing *pricing;
    pn_change *changes; /* those of one choice are neighbours */
    size_t count, room;
    bool partial;  /* there were too many to list */
    pn_wide bound; /* the pricing's, or less where the listed changes share a divisor */
    pn_wide value_stride;
    pn_wide low[PN_MOST_CONSTRAINTS], high[PN_MOST_CONSTRAINTS]; /* for the changes together */
    int unit;                                                    /* costs are shifted by it */
} pn_menu;

enum { PN_COST_BITS = 29 /* of a margin, so that two costs add up within 32 bits */ };

/* Lists about `most` changes at most, from the cheapest choices, and no run longer than `longest`.
 * False if memory runs out or the run halts; end it either way. */
bool pn_list_menu(const pn_catalogue *c, const pn_pricing *pricing, pn_wide aim, size_t most,
                  int64_t longest, pn_menu *menu);
void pn_menu_end(pn_menu *menu);

/* A margin in the menu's unit. It rounds up, since slack is charged at a finer rate than that. */
static inline int32_t pn_in_menu_units(const pn_menu *menu, pn_wide margin) {
    return (int32_t)pn_clamp(-(-margin >> menu->unit), 0, 1 << PN_COST_BITS);
}

/* What the changes of a selection worth this much may cost; negative if there is none. The value is
 * at least the aim. */
int32_t pn_margin_for(const pn_menu *menu, pn_wide value);

/* The cost of the cheapest change in the choice of this rank, or less; negative if there are fewer
 * choices. It is an estimate. */
pn_wide pn_cost_at_rank(const pn_catalogue *c, const pn_pricing *pricing, size_t rank);

static inline pn_pick pn_pick_along(const pn_change *change, int64_t times) {
    pn_pick pick = change->pick;
    pick.copies += change->direction * times;
    return pick;
}

/* What a change adds to a column at its first pick, and for each further one. */
static inline pn_wide pn_first_amount(const pn_menu *menu, const int64_t *amounts,
                                      const pn_change *change) {
    return pn_amount_of(amounts, change->pick) -
           pn_amount_of(amounts, menu->pricing->base[change->pick.choice]);
}

static inline pn_wide pn_unit_amount(const int64_t *amounts, const pn_change *change) {
    return change->more ? (pn_wide)change->direction * pn_amount(amounts, change->pick.item) : 0;
}

#endif
