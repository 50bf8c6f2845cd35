/* Solves a core with one capacity by dynamic programming: a row grows from the cheapest group on,
 * and now and then meets the remaining groups in the middle. */
#ifndef PN_DP_CORE_SWEEP_H
#define PN_DP_CORE_SWEEP_H

#include "presolve/core_solve.h"

/* PN_NONE once it has offered every selection that is sought; PN_OPEN if it gives up; or a
 * failure. */
pn_outcome pn_sweep_core(pn_core_solve *core_solve);

#endif
