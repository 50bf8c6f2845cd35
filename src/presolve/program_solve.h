/* One attempt to find every point of a program that is worth a trial cutoff and belongs in the
 * pool. Lesser ones that it meets may be offered too. This is what a search gives to each solver of
 * a program's cores.
 *
 * A solver returns PN_NONE once it has offered them all; PN_OPEN at the limit on work, or if the
 * program does not suit it; or a failure. */
#ifndef PN_PRESOLVE_PROGRAM_SOLVE_H
#define PN_PRESOLVE_PROGRAM_SOLVE_H

#include "model/program.h"

typedef struct pn_program_solve {
    const pn_program *program;
    pn_pool *pool;
    pn_wide trial_cutoff;
    bool whole; /* the program has every selection that reaches the pool's cutoff */
    double work_limit, work;
    bool unsuited; /* out */
} pn_program_solve;

/* The least value that is still sought. */
static inline pn_wide pn_solve_cutoff(const pn_program_solve *solve) {
    return pn_max_wide(solve->pool->cutoff, solve->trial_cutoff);
}

/* Whether a search may end early: the pool has failed, or has all that is sought. */
static inline bool pn_solve_is_over(const pn_program_solve *solve) {
    return solve->pool->failed || pn_is_proved(solve->pool);
}

/* What a tree returns after its rounds. */
static inline pn_outcome pn_solve_outcome(const pn_program_solve *solve, bool complete) {
    const pn_pool *pool = solve->pool;
    if (pool->failed || pool->run->halted)
        return pn_failure(pool->run);
    return complete || pn_is_proved(pool) ? PN_NONE : PN_OPEN;
}

/* Call it before the program ends. After PN_NONE, it records that nothing is left that reaches the
 * cutoff. Returns a failure as it is, and otherwise PN_OPEN, for "go on unless the pool is proved".
 */
static inline pn_outcome pn_conclude_solve(const pn_program_solve *solve, pn_outcome outcome) {
    pn_forget_base(solve->pool);
    if (outcome == PN_NONE)
        pn_limit_pool(solve->pool, pn_solve_cutoff(solve) - 1);
    return outcome == PN_NONE ? PN_OPEN : outcome;
}

#endif
