/* Solves a core of the free items, or all of them, by the recursion. It changes nothing in the
 * search until it is offered. */
#ifndef PN_LEAF_CORE_PROBLEM_H
#define PN_LEAF_CORE_PROBLEM_H

#include "dp/recursion.h"
#include "presolve/reducer.h"

typedef struct pn_core_problem {
    const pn_reducer *reducer;
    const pn_policy *policy;
    size_t size; /* all the free items, or fewer; see pn_choose_core */
    bool spread;
    int64_t target; /* what the free items must be worth */
    const pn_work_limit *sweep_limit;
    /* The rest starts as zero. */
    pn_solution solution; /* its optimum counts the held items too */
    uint8_t *chosen;      /* with PN_FOUND: a flag for each free item */
    int64_t value;        /* and their total */
} pn_core_problem;

void pn_solve_core_problem(pn_core_problem *core);

/* Offers the incumbent what the core has found, if anything, and frees the core. Returns the
 * solution's outcome, or PN_STOPPED. */
pn_outcome pn_offer_core_problem(pn_core_problem *core, pn_reducer *r);

/* The same for a core of all the free items, which has sought every selection worth `target` with
 * the fixed ones. That bounds the pool too, so a solved core gives PN_NONE. */
pn_outcome pn_close_with_core_problem(pn_core_problem *core, pn_reducer *r, int64_t target);

#endif
