/* A menu as the branches of a tree: 0/1 steps, in the order in which a selection takes them from
 * the last to the first. A run of picks becomes a few branches, as counts do in a plain knapsack.
 */
#ifndef PN_BRANCHES_H
#define PN_BRANCHES_H

#include "rules/menu.h"

typedef struct pn_branching {
    const pn_change *change;
    int64_t times; /* along its run */
    bool first;    /* it includes the change's first pick, so its choice must be untouched */
    bool later; /* it may follow another branch of the same change; with both, it counts 1 more */
    int64_t value;
    double priority; /* it only orders */
    uint32_t number;
} pn_branching;

typedef struct pn_branches {
    const pn_menu *menu;
    pn_branching *list;
    int32_t *costs;
    size_t count, room;
    size_t deepest; /* the most that the margin affords together */
} pn_branches;

/* False if memory runs out or the run halts; end it either way. */
bool pn_list_branches(const pn_menu *menu, int32_t margin, pn_branches *all);
void pn_branches_end(pn_branches *all);

static inline pn_wide pn_branch_amount(const pn_menu *menu, const int64_t *amounts,
                                       const pn_branching *b) {
    return (b->first ? pn_first_amount(menu, amounts, b->change) : 0) +
           pn_unit_amount(amounts, b->change) * b->times;
}

#endif
