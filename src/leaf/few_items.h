/* A few items, where overhead is everything: a breadth-first branch and bound outward from the
 * break item. Each state carries its own selection, and no loop branches on the data. */
#ifndef PN_LEAF_FEW_ITEMS_H
#define PN_LEAF_FEW_ITEMS_H

#include "model/pool.h"

enum { PN_FEW = 64 };

/* Of at most that many items, which do not all fit. Gives the incumbent a selection no worse than
 * greedy, and proves it unless the states grow too many. Sorts the items. */
void pn_search_few(pn_subproblem *sub, pn_pool *pool);

#endif
