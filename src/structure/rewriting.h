/* What the techniques for structure share: a turn with a limit on its work, and the solving of a
 * rewritten knapsack.
 *
 * Real weights are round numbers, prices, clusters or sizes of many magnitudes. Then no selection
 * comes near the linear bound, or the one that does is hard to find from a core. Most techniques
 * answer by rewriting the free items as another knapsack, and calling the leaf on that. They are
 * sound for any numbers, for two reasons:
 *
 * - A selection counts only after its true weight and value have been added up
 *   (pn_offer_if_it_fits).
 * - A bound is taken only from a rewriting that is a relaxation, in which every selection of
 *   interest still fits and keeps its value. Each technique's header shows why its own is one. */
#ifndef PN_STRUCTURE_REWRITING_H
#define PN_STRUCTURE_REWRITING_H

#include "model/leaf_call.h"
#include "presolve/reducer.h"
#include "structure/detection.h"

/* One turn of a technique that uses structure. */
typedef struct pn_attempt {
    pn_reducer *reducer;
    pn_leaf_solver *solve_leaf;
    pn_structure structure;
    unsigned depth; /* of leaf calls around this one */
    unsigned turn;  /* the number of the technique's earlier turns */
    double work_limit, work;
    double most_work; /* for a technique that has reason to go beyond its limit */
    bool unfinished;  /* out: more work might achieve more */
} pn_attempt;

/* Counts work. False once the limit is reached, or the run halts. */
static inline bool pn_spend(pn_attempt *attempt, double work) {
    attempt->work += work;
    attempt->unfinished |= attempt->work >= attempt->work_limit;
    return attempt->work < attempt->work_limit && !pn_stopped(attempt->reducer->sub->run);
}

/* Whether a technique should sit out its turn. A divisor of this weight can leave at most that much
 * capacity unused, which explains a gap of y * weight. If the gap is many times that, the cores
 * should narrow it first. */
static inline bool pn_is_early_for(pn_attempt *attempt, int64_t weight) {
    const pn_reducer *r = attempt->reducer;
    double worth = (double)weight * (double)r->linear.per_weight / (double)r->linear.scale;
    attempt->unfinished =
        attempt->turn < pn_tuning.divisor_delay &&
        (double)(pn_free_bound(r) - pn_needed(r->sub)) > worth * pn_tuning.divisor_gap;
    return attempt->unfinished;
}

typedef struct pn_rewriting {
    /* With the places of free items for ids. Their numbers may have any sign, but not both be
     * negative, and the positive values total at most INT64_MAX. They are overwritten. */
    pn_item *items;
    size_t n;
    pn_wide capacity, target;
    int64_t step;    /* a selection is improved only by this much or more */
    uint8_t *chosen; /* a flag for each free item; the search sets those of its own */
    bool artificial; /* any structure in its numbers comes from the rewriting */
    pn_wide ceiling; /* if set, no greater value is of interest */
} pn_rewriting;

/* Offers the best that it finds, if that fits the true capacity. Returns a bound on the rewritten
 * problem, to within the step, that is at least the target less 1. */
pn_wide pn_solve_rewritten(pn_attempt *attempt, pn_rewriting *problem);

/* Of the free items with a flag. It means nothing if the run halts. */
pn_total pn_total_chosen(const pn_subproblem *sub, const uint8_t *chosen);

/* Offers the free items with a flag to the pool, if they fit. Returns the capacity that they leave,
 * which is negative if they do not. */
pn_wide pn_offer_if_it_fits(pn_reducer *r, const uint8_t *chosen);

#endif
