/* One attempt to find every selection of a core that is worth a trial cutoff and belongs in the
 * pool. This is what a search gives to either solver of cores, dp/core_sweep.h or tree/tree.h. */
#ifndef PN_PRESOLVE_CORE_SOLVE_H
#define PN_PRESOLVE_CORE_SOLVE_H

#include "model/pool.h"
#include "presolve/core.h"

typedef struct pn_core_solve {
    const pn_core *core;
    pn_pool *pool; /* its base is the core's */
    pn_wide trial_cutoff;
    pn_wide bound; /* every selection that is worth more has been offered */
    double work_limit, work;
    double expected_work; /* how much preparation is worth while follows from this */
    /* A selection that it meets by chance is offered if it is worth this much, or is the best yet.
     * Later core solves would find the others again. */
    pn_wide least_offered;
    /* Out: its row stopped growing for lack of memory. With PN_OPEN, more work will then go only to
     * the meet in the middle, so the node had better branch. */
    bool out_of_memory;
} pn_core_solve;

/* The gap, in the core's unit, for selections worth max(cutoff, trial cutoff). Negative if none of
 * them is left to find. */
static inline int32_t pn_core_solve_gap(const pn_core_solve *solve, pn_wide cutoff) {
    cutoff = pn_max_wide(cutoff, solve->trial_cutoff);
    return cutoff > solve->bound || solve->pool->failed ? -1 : pn_gap_for(solve->core, cutoff);
}

/* A core solve that has worked for long offers all that it meets, in case it is stopped. */
static inline void pn_core_solve_worked(pn_core_solve *solve, double work) {
    if (work > pn_tuning.offering_work * (double)(solve->pool->wanted - 1))
        solve->least_offered = -PN_INFINITY;
}

/* The least value to offer now. */
static inline pn_wide pn_core_solve_target(const pn_core_solve *solve) {
    const pn_pool *pool = solve->pool;
    if (pool->failed)
        return PN_INFINITY;
    if (pool->count == 0)
        return pool->admission;
    return pn_max_wide(pool->admission,
                       pn_min_wide(solve->least_offered, (pn_wide)pool->value + 1));
}

#endif
