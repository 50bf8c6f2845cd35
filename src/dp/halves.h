/* The subproblems of Hirschberg's recursion, and the two halves that a join makes of one. */
#ifndef PN_DP_HALVES_H
#define PN_DP_HALVES_H

#include "dp/stage_order.h"

/* Some consecutive stages of a core, and a state that their options are known to add up to. A
 * solution is an assignment for each stage, which together have the state's count, its weight (or
 * less, where the constraint has no floor) and at least its value. */
typedef struct pn_stage_problem {
    const pn_stage_order *order;
    size_t from, to;
    pn_option_state target;
    pn_assignment *assignments; /* a place for each stage of the whole order */
} pn_stage_problem;

/* The recursion's policy says which of these it is. */
typedef union pn_dp_problem {
    pn_subproblem items;
    pn_stage_problem stages;
} pn_dp_problem;

/* The best selections of the halves, with any items fixed on the way, are the best of the whole. */
typedef struct pn_halves {
    pn_dp_problem sides[2];
    size_t count; /* 2, or 0 if the whole was solved without rows */
    bool exact;   /* each side is known to reach its target, and that is all that is asked of it */
} pn_halves;

/* Moves the items at even places to the front and the others to the back, so that both halves stay
 * sorted and take equally long to sweep. False if memory runs out or the run halts. */
bool pn_deal(pn_subproblem *sub);

/* Makes halves of items that have been dealt, each with its capacity and its optimum. */
void pn_share_dealt(const pn_subproblem *sub, pn_state left, pn_state right, double sparse_work,
                    pn_halves *halves);

#endif
