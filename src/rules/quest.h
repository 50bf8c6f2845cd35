/* One attempt to find every selection of a menu that belongs in the ranking and is worth an aim. */
#ifndef PN_QUEST_H
#define PN_QUEST_H

#include "rules/menu.h"
#include "rules/ranking.h"

typedef struct pn_quest {
    const pn_menu *menu;
    pn_ranking *ranking; /* with the menu's base. It may be offered selections below the aim too. */
    pn_wide aim;
    pn_wide bound; /* nothing is worth more */
    double allowance, work;
} pn_quest;

/* The margin that is left once selections worth `sought` are all that matter. */
static inline int32_t pn_quest_margin(const pn_quest *q, pn_wide sought) {
    sought = pn_greater(sought, q->aim);
    return sought > q->bound || q->ranking->failed ? -1 : pn_margin_for(q->menu, sought);
}

/* With one capacity: a row that grows from the cheapest choice on, and now and then meets the rest.
 * PN_NONE once it has offered all; PN_OPEN if it gives up; or a failure. */
pn_outcome pn_sweep_menu(pn_quest *quest);

#endif
