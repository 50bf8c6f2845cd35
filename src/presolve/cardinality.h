/* Finds a limit on the number of items, and the cardinality bound that goes with it
 * (bound/cardinality.h).
 *
 * With k items in the greedy prefix, it bounds the two cases "at most k" and "at least k + 1", and
 * the greater bound holds for the subproblem. If one case cannot reach the target, the other's
 * limit holds for every selection of interest, and its multipliers serve for fixing from then on.
 * If both can, they may be searched as two branches. */
#ifndef PN_PRESOLVE_CARDINALITY_H
#define PN_PRESOLVE_CARDINALITY_H

#include "presolve/reducer.h"

bool pn_count_is_due(const pn_reducer *r, const pn_turn *last);

/* Sets the reducer's limit or its branches, if either is worth having. If it has a limit already,
 * finds new multipliers for that. */
pn_outcome pn_bound_by_count(pn_reducer *r);

#endif
