/* The probe: one short sparse row of changes to the greedy prefix, grown outward from the break
 * item as in Pisinger's MINKNAP. It settles easy instances before anything is sorted, and gives the
 * rest a good first selection. Its work is linear in the number of items. */
#ifndef PN_LEAF_EXPANDING_CORE_H
#define PN_LEAF_EXPANDING_CORE_H

#include "bound/greedy.h"
#include "model/pool.h"

/* The items are partitioned at `found`, and the incumbent is the greedy prefix, or what
 * pn_search_few left. Improves that as far as it can. Returns the range of the items in which a
 * better selection may differ from the prefix.
 */
pn_block pn_expand_core(const pn_subproblem *sub, pn_pool *pool, pn_break *found);

#endif
