/* Finds and prices a limit on the number of items; see bound/cardinality.h. */
#ifndef PN_PRESOLVE_CARDINALITY_H
#define PN_PRESOLVE_CARDINALITY_H

#include "presolve/reducer.h"

bool pn_count_is_due(const pn_reducer *r, const pn_turn *last);

/* Sets the reducer's limit or its branches, if either is worth having, or prices its limit anew. */
pn_outcome pn_bound_by_count(pn_reducer *r);

#endif
