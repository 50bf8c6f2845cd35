/* Solves a core with one capacity by dynamic programming, as Pisinger's MCKNAP (1995) does. One
 * option row grows from the cheapest group on. Each state that is feasible and good enough goes to
 * the solution pool, which narrows the gap, until no state survives. Whenever the work has grown by
 * a factor, the row meets the remaining groups in the middle.
 *
 * Selections are read from parent pointers while those are few. Beyond that the sweep keeps only
 * the best state, and Hirschberg's recursion recovers its flips at the end. */
#ifndef PN_DP_CORE_SWEEP_H
#define PN_DP_CORE_SWEEP_H

#include "presolve/core_solve.h"

/* PN_NONE once it has offered every selection that is sought; PN_OPEN at the work limit; or a
 * failure. */
pn_outcome pn_sweep_core(pn_core_solve *core_solve);

#endif
