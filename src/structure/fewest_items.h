/* Where every item has the same negative value, the fewest items win, and prices say little about
 * a narrow window of weight. This tries each number of items in turn, heaviest item first. */
#ifndef PN_STRUCTURE_FEWEST_ITEMS_H
#define PN_STRUCTURE_FEWEST_ITEMS_H

#include "model/pool.h"

bool pn_is_for_fewest(const pn_catalogue *c);

/* Offers selections, from the best that the ranking's bound allows, and lowers that bound. PN_OPEN,
 * or a failure. */
pn_outcome pn_seek_fewest(const pn_catalogue *c, pn_ranking *ranking, double work_limit);

#endif
