/* Multipliers of maximum entropy (Jaynes, 1957; Barvinok and Hartigan, 2010), for when reduced
 * costs tie.
 *
 * The linear optimum's multipliers give the least bound. But where values are close to a sum of the
 * weights, they leave every flip free, even if few selections obey the constraints. A search wants
 * the multipliers that leave the fewest sets of flips within the gap L(y) - z. By Chernoff's
 * inequality, for any b > 0 those number at most exp H, where
 *
 *     H(y, b) = b (L(y) - z) + sum over the groups of log sum over the assignments of exp(-b cost).
 *
 * H is convex in b and b y. Newton's method minimises it, with a term for each slack that keeps the
 * multipliers' signs. That only proposes: lagrangian.h makes a true bound of any multipliers.
 *
 * At the minimum, let each group draw its assignment with odds exp(-b cost). Of all the ways to
 * draw selections that obey the constraints and reach z on average, that has the greatest entropy,
 * H. */
#ifndef PN_BOUND_ENTROPY_H
#define PN_BOUND_ENTROPY_H

#include "bound/lagrangian.h"

enum { PN_MOST_DIMENSIONS = PN_MOST_CONSTRAINTS + 1 };

typedef struct pn_entropy {
    const pn_model *model;
    pn_lagrangian lagrangian; /* at those multipliers; its base is each group's best assignment */
    double bits;              /* H / log 2 */
    /* The distribution, as flips of the linear optimum's base. Those of a group are adjacent. */
    pn_assignment *flips;
    double *chances;
    size_t count, room;
    size_t dimensions; /* one for each constraint, and one for the cost at the linear optimum */
    double *amounts;   /* [flip][dimension] */
    /* The lower triangle C, where C C^T is the covariance of a draw's totals and slacks. */
    double factor[PN_MOST_DIMENSIONS][PN_MOST_DIMENSIONS];
} pn_entropy;

/* Whether the model is small enough to hold all its flips' amounts. */
static inline bool pn_entropy_fits(const pn_model *model) {
    return model->n * (model->constraint_count + 1) <= pn_tuning.entropy_amounts;
}

/* Starts from the linear optimum's Lagrangian, whose bound is at least the cutoff z. Adds to the
 * work. False if memory runs out or the run halts; end it either way. */
bool pn_maximise_entropy(const pn_model *model, const pn_lagrangian *linear, pn_wide cutoff,
                         pn_entropy *entropy, double *work);
void pn_entropy_end(pn_entropy *entropy);

/* The end of the flips of one group. */
static inline size_t pn_end_of_group(const pn_entropy *entropy, size_t first) {
    size_t end = first + 1;
    while (end < entropy->count && entropy->flips[end].group == entropy->flips[first].group)
        end++;
    return end;
}

#endif
