/* Where every item has the same negative value, the fewest items win, and prices say little about
 * a narrow window of weight. This tries each number of items in turn, heaviest item first. */
#ifndef PN_STRUCTURE_FEWEST_ITEMS_H
#define PN_STRUCTURE_FEWEST_ITEMS_H

#include "model/pool.h"

bool pn_suits_fewest_items(const pn_model *c);

/* Offers selections, from the best that the pool's bound allows, and lowers that bound. PN_OPEN,
 * or a failure. */
pn_outcome pn_search_fewest_items(const pn_model *c, pn_pool *pool, double work_limit);

#endif
