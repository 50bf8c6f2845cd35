/* Bound tightening: lowers the most copies of each item, as presolve does for integer programs
 * (Savelsbergh, 1994).
 *
 * Each side of a constraint is written as sum a[j] x[j] <= b. An item of positive a[j] is limited
 * to the room that the other groups leave at their least activity. An item of no profit is limited
 * to the copies that can help to meet some side; that is a dual reduction, which keeps the best
 * selections but not every feasible one. An item with no copies left is removed. The linear rules
 * take part through linear_bounds.h. */
#ifndef PN_API_BOUND_TIGHTENING_H
#define PN_API_BOUND_TIGHTENING_H

#include "api/index_map.h"

/* Converts the weights and chooses the constraints' units on the way. No count is unlimited
 * afterwards. False after an error. */
bool pn_tighten_counts(pn_index_map *map);

#endif
