/* Runs the reductions to a fixed point. */
#ifndef PN_PRESOLVE_REDUCE_H
#define PN_PRESOLVE_REDUCE_H

#include "presolve/reducer.h"

/* Returns PN_NONE if the incumbent is proved. With PN_OPEN, the free items each fit, and not all
 * together. A `thorough` call adds the reductions that sort. */
pn_outcome pn_reduce(pn_reducer *r, bool thorough);

#endif
