/* One attempt to find every selection of a menu that belongs in the ranking and is worth an aim. */
#ifndef PN_PRESOLVE_CORE_SOLVE_H
#define PN_PRESOLVE_CORE_SOLVE_H

#include "model/pool.h"
#include "presolve/core.h"

typedef struct pn_quest {
    const pn_menu *menu;
    pn_ranking *ranking; /* with the menu's base */
    pn_wide aim;
    pn_wide bound; /* whatever is worth more has been offered */
    double work_limit, work;
    double expected; /* work */
    pn_wide least;   /* what it comes across is offered if it is worth this, or is the best */
} pn_quest;

/* The margin that is left once selections worth `sought` are all that matter. */
static inline int32_t pn_quest_margin(const pn_quest *q, pn_wide sought) {
    sought = pn_max_wide(sought, q->aim);
    return sought > q->bound || q->ranking->failed ? -1 : pn_margin_for(q->menu, sought);
}

/* A quest that goes on for long keeps what it comes across, in case it is stopped. */
static inline void pn_quest_worked(pn_quest *q, double work) {
    if (work > pn_tuning.offering_work * (double)(q->ranking->wanted - 1))
        q->least = -PN_INFINITY;
}

/* The least value to offer. */
static inline pn_wide pn_quest_target(const pn_quest *q) {
    const pn_ranking *r = q->ranking;
    pn_wide least = r->count > 0 ? pn_min_wide(q->least, (pn_wide)r->best + 1) : r->target;
    return r->failed ? PN_INFINITY : pn_max_wide(r->target, least);
}

/* With one capacity: a row that grows from the cheapest choice on, and now and then meets the rest.
 * PN_NONE once it has offered all; PN_OPEN if it gives up; or a failure. */
pn_outcome pn_sweep_menu(pn_quest *quest);

/* The same with several: a tree of the sets of changes, whose bounds come from the basis. */
pn_outcome pn_walk_menu(pn_quest *quest, const pn_basis *basis);

#endif
