/* Fixing: takes items out of a subproblem, as in or out of the selection. The capacity and the
 * fixed value follow. The free items keep their order, and those that no longer fit go too.
 *
 * Each function returns PN_OPEN, PN_NONE if the items fixed in do not fit, or PN_STOPPED. After
 * either of the last two the subproblem is of no more use. */
#ifndef PN_PRESOLVE_FIX_H
#define PN_PRESOLVE_FIX_H

#include "bound/multipliers.h"
#include "model/subproblem.h"

typedef enum pn_verdict { PN_FREE, PN_OUT, PN_IN } pn_verdict;

/* Takes a verdict for each free item. */
pn_outcome pn_fix(pn_subproblem *sub, const uint8_t *verdicts);

/* Reduced-cost fixing (Dembo and Hammer, 1980). A selection that goes against the sign of r[j] is
 * worth at most L - |r[j]|. So j is fixed in if r[j] > gap, and out if r[j] < -gap. */
pn_outcome pn_fix_by_reduced_cost(pn_subproblem *sub, const pn_multipliers *multipliers,
                                  pn_wide gap);

/* Fixes only the items that do not fit, and sets the total. */
pn_outcome pn_fix_heavy(pn_subproblem *sub);

#endif
