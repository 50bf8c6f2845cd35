/* The first selections and bounds: the greedy selection with Dantzig's bound (1957), and the two
 * short searches that settle most easy instances, few_items.h or expanding_core.h.
 *
 * Both functions return as a pn_leaf_solver does. With PN_OPEN the subproblem has its flags and its
 * target. */
#ifndef PN_LEAF_START_H
#define PN_LEAF_START_H

#include "model/pool.h"

/* The subproblem also loses the items that the expanding core has fixed. */
pn_outcome pn_start(pn_subproblem *sub, pn_pool *pool);

/* The greedy selection and its bound alone. It is PN_OPEN even if those meet, unless all items fit.
 */
pn_outcome pn_start_greedily(pn_subproblem *sub, pn_pool *pool);

#endif
