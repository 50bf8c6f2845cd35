/* The fewest items whose weight is in a window, as in the change-making problem (Martello and Toth,
 * 1990). Where every item has the same negative value, multipliers say little about a narrow
 * window. So this tries each number of items in turn, by iterative deepening (Korf, 1985).
 *
 * For one number it searches depth first, from the heaviest copy down. It prunes by the least and
 * the greatest weight that the remaining copies can have, by their remainder (free_copies.h), and
 * for an exact total by filters of their sums (sum_filters.h). Groups and the other constraints are
 * only tested on whole selections. */
#ifndef PN_STRUCTURE_FEWEST_ITEMS_H
#define PN_STRUCTURE_FEWEST_ITEMS_H

#include "model/pool.h"

/* Whether the values are equal and negative, the first constraint has two sides, and no group that
 * must take an item has a choice of them. */
bool pn_suits_fewest_items(const pn_model *model);

/* Offers selections, from the best that the pool's bound allows, and lowers that bound. The pool
 * has no base afterwards. PN_OPEN, or a failure. */
pn_outcome pn_search_fewest_items(const pn_model *model, pn_pool *pool, double work_limit);

#endif
