/* An item dominates another that is no lighter and worth no more (ties go by id). Some best
 * selection takes every dominator of each item that it takes. So an item is out if it cannot be
 * afforded together with its dominators, and in if leaving out all that it dominates loses too
 * much. */
#ifndef PN_PRESOLVE_DOMINANCE_H
#define PN_PRESOLVE_DOMINANCE_H

#include "presolve/fix.h"

/* `gap` belongs to `multipliers` and the subproblem's target. Sorts the items by weight, and does
 * no more if memory runs out. Returns as pn_fix. */
pn_outcome pn_fix_dominated(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap);

#endif
