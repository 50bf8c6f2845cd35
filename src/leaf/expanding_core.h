/* The expanding core of Pisinger's MINKNAP (1997), with a limit on its work.
 *
 * One sparse row holds the undominated ways to flip the items of the core, starting from the greedy
 * prefix. The core takes items from each side of the break in turn (bound/expansion.h). States may
 * be too heavy, since a later flip can remove weight. If the row runs empty, the incumbent is
 * optimal.
 *
 * The row stays short, and between its stages each state is paired with one more flip (pairing.h),
 * so the work is linear in the number of items. That settles easy instances before anything is
 * sorted, and gives the others a good first selection. */
#ifndef PN_LEAF_EXPANDING_CORE_H
#define PN_LEAF_EXPANDING_CORE_H

#include "bound/greedy.h"
#include "model/pool.h"

/* The items are partitioned at `prefix`, and the incumbent is the greedy prefix. Improves that as
 * far as it can. Returns the range of the items in which a better selection may differ from the
 * prefix. */
pn_block pn_expand_core(const pn_subproblem *sub, pn_pool *pool, pn_break *prefix);

#endif
