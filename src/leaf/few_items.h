/* The search of at most 64 items, where overhead is everything: a breadth-first branch and bound
 * that works outward from the break item, in the order of Pisinger's expanding core.
 *
 * A state is the greedy prefix with some flips, and carries its selection in one word. Each step
 * flips one more item in every state, and drops those that Dantzig's bound rules out. At first
 * there is no dominance test, so the states need no order, and the inner loop has no
 * unpredictable branch. If they grow many, few_rows.h takes over. */
#ifndef PN_LEAF_FEW_ITEMS_H
#define PN_LEAF_FEW_ITEMS_H

#include "leaf/few_search.h"
#include "model/pool.h"

/* Of at most that many items, which do not all fit. Gives the incumbent a selection no worse than
 * greedy, and proves it unless the states grow too many or memory runs out. Sorts the items. */
void pn_search_few(pn_subproblem *sub, pn_pool *pool);

#endif
