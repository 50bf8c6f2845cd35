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
    double expected; /* work */
    pn_wide least;   /* what it comes across is offered if it is worth this, or is the best */
} pn_core_solve;

/* The margin that is left once selections worth `sought` are all that matter. */
static inline int32_t pn_core_solve_margin(const pn_core_solve *q, pn_wide sought) {
    sought = pn_max_wide(sought, q->trial_cutoff);
    return sought > q->bound || q->pool->failed ? -1 : pn_margin_for(q->core, sought);
}

/* A core solve that goes on for long keeps what it comes across, in case it is stopped. */
static inline void pn_core_solve_worked(pn_core_solve *q, double work) {
    if (work > pn_tuning.offering_work * (double)(q->pool->wanted - 1))
        q->least = -PN_INFINITY;
}

/* The least value to offer. */
static inline pn_wide pn_core_solve_target(const pn_core_solve *q) {
    const pn_pool *r = q->pool;
    pn_wide least = r->count > 0 ? pn_min_wide(q->least, (pn_wide)r->value + 1) : r->admission;
    return r->failed ? PN_INFINITY : pn_max_wide(r->admission, least);
}

/* With one capacity: a row that grows from the cheapest group on, and now and then meets the rest.
 * PN_NONE once it has offered all; PN_OPEN if it gives up; or a failure. */
pn_outcome pn_sweep_core(pn_core_solve *core_solve);

/* The same with several: a tree of the sets of changes, whose bounds come from the basis. */
pn_outcome pn_walk_core(pn_core_solve *core_solve, const pn_basis *basis);

#endif
