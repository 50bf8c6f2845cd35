/* Bounds for a tree, from rows over the cost.
 *
 * A lane is a weighted sum of the constraints: one for each row of the basis's inverse, one for the
 * prices, and the constraints themselves where there is room. What a lane lacks must be made up by
 * the branches that are left, and by slack. For each number of branches and each budget of cost, a
 * row holds the least and the most that they can make up. Any weights give true bounds. */
#ifndef PN_TREE_ACTIVITY_H
#define PN_TREE_ACTIVITY_H

#include "dp/kernel.h"
#include "tree/order.h"

typedef struct pn_reach {
    pn_run *run;
    pn_activity_table table;
    size_t cells;   /* of the one block that holds its arrays */
    int32_t *start; /* what each lane lacks at the base */
} pn_reach;

/* The budgets are a power of two. False if memory runs out or the run halts; end it either way. */
bool pn_find_reach(const pn_order *order, const pn_basis *basis, int32_t margin, size_t budgets,
                   pn_reach *reach);
void pn_reach_end(pn_reach *reach);

#endif
