/* One attempt to find every selection of a core that belongs in the pool and is worth an aim. */
#ifndef PN_PRESOLVE_CORE_SOLVE_H
#define PN_PRESOLVE_CORE_SOLVE_H

#include "model/pool.h"
#include "presolve/core.h"

typedef struct pn_core_solve {
    const pn_core *core;
    pn_pool *pool; /* with the core's base */
    pn_wide trial_cutoff;
    pn_wide bound; /* whatever is worth more has been offered */
    double work_limit, work;
    double expected_work;
    pn_wide least_offered; /* what it comes across is offered if it is worth this, or is the best */
} pn_core_solve;

/* The margin that is left once selections worth `sought` are all that matter. */
static inline int32_t pn_core_solve_gap(const pn_core_solve *q, pn_wide sought) {
    sought = pn_max_wide(sought, q->trial_cutoff);
    return sought > q->bound || q->pool->failed ? -1 : pn_gap_for(q->core, sought);
}

/* A core solve that goes on for long keeps what it comes across, in case it is stopped. */
static inline void pn_core_solve_worked(pn_core_solve *q, double work) {
    if (work > pn_tuning.offering_work * (double)(q->pool->wanted - 1))
        q->least_offered = -PN_INFINITY;
}

/* The least value to offer. */
static inline pn_wide pn_core_solve_target(const pn_core_solve *q) {
    const pn_pool *r = q->pool;
    pn_wide least =
        r->count > 0 ? pn_min_wide(q->least_offered, (pn_wide)r->value + 1) : r->admission;
    return r->failed ? PN_INFINITY : pn_max_wide(r->admission, least);
}

#endif
