/* Dominance among items of equal weight, in linear time. Of those, a best selection changes the
 * cheapest first, so an item is fixed once the cheaper ones on its side use up the margin. Repeated
 * layers with measured run times have thousands of items and only a few weights. */
#ifndef PN_PRESOLVE_EQUAL_WEIGHTS_H
#define PN_PRESOLVE_EQUAL_WEIGHTS_H

#include "presolve/fix.h"

/* Looks at the first few weights that it meets, and only if they are common. Returns as pn_fix. */
pn_outcome pn_fix_equal_weights(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap);

#endif
