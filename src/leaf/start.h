/* The first selections and bounds: the greedy prefix, the probe, and the whole greedy selection. */
#ifndef PN_LEAF_START_H
#define PN_LEAF_START_H

#include "model/pool.h"

/* Returns as pn_search, or PN_OPEN. The subproblem then has its flags, its target and its budget,
 * and has lost the items that the probe ruled out. */
pn_outcome pn_start(pn_subproblem *sub, pn_pool *pool);

#endif
