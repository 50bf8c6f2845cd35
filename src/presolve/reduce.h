/* The reductions of a 0/1 knapsack, run to a fixed point. Each lowers the bound, fixes items or
 * makes the numbers smaller, and so may give another more to do.
 *
 * They are a table, with the cheapest first. The first that is due takes a turn, and then the table
 * is read from the top again, until none is due. */
#ifndef PN_PRESOLVE_REDUCE_H
#define PN_PRESOLVE_REDUCE_H

#include "presolve/reducer.h"

/* Returns PN_NONE if the incumbent is proved. With PN_OPEN, the free items each fit, and not all
 * together. A `thorough` call adds the reductions that sort. */
pn_outcome pn_reduce(pn_reducer *r, bool thorough);

#endif
