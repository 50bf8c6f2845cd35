/* The Lagrangian relaxation of a 0/1 knapsack, on which every bound and all fixing in the leaf
 * rest.
 *
 * It has a multiplier y >= 0 for the capacity W, and u for a limit k on the number of items: u > 0
 * if at most k can be taken, u < 0 if at least k must be, and u = 0 with no limit. Then
 *
 *     r[j] = v[j] - y w[j] - u                  is the reduced cost of item j,
 *     L    = y W + u k + sum max(r[j], 0)       is the bound.
 *
 * The relaxed optimum takes the items with r[j] > 0. To flip an item is to go against that choice,
 * and costs |r[j]|. Any selection x is worth exactly
 *
 *     L - (the costs of its flips) - y (W - sum w[j] x[j]) - u (k - sum x[j]),
 *
 * and if x is feasible, none of the three terms taken from L is negative. So if x reaches the
 * target z, its flips together cost at most the gap, L - z.
 *
 * Multipliers are fractions with the denominator `scale`. Reduced costs and gaps are held times
 * that, as whole numbers. */
#ifndef PN_BOUND_MULTIPLIERS_H
#define PN_BOUND_MULTIPLIERS_H

#include "model/subproblem.h"

typedef struct pn_multipliers {
    int64_t scale;      /* positive */
    int64_t per_weight; /* y * scale */
    pn_wide per_item;   /* u * scale */
    int64_t count;      /* k */
} pn_multipliers;

/* y = v / w and u = 0, at which `item` has no reduced cost. */
static inline pn_multipliers pn_multipliers_at(const pn_item *item) {
    return (pn_multipliers){.scale = item->weight, .per_weight = item->value};
}

/* r[j] * scale. The difference of the two products is within +-2^126. So is per_item, which is
 * itself such a difference or zero, so the result fits. */
static inline pn_wide pn_reduced_cost(const pn_multipliers *multipliers, const pn_item *item) {
    return (pn_wide)item->value * multipliers->scale -
           (pn_wide)item->weight * multipliers->per_weight - multipliers->per_item;
}

/* The relaxed optimum, which takes the items with r[j] > 0. In these terms,
 * L * scale = value * scale + slack * per_weight + count_term. */
typedef struct pn_relaxation {
    pn_multipliers multipliers;
    int64_t value;
    pn_wide slack;      /* the capacity that they leave; may be negative */
    pn_wide count_term; /* per_item * (k - their number) */
} pn_relaxation;

/* Of the free items. False if the numbers are too large for pn_gap, or the run halts. */
bool pn_relax(const pn_subproblem *sub, const pn_multipliers *multipliers, pn_relaxation *relaxed);

/* (L - z) * scale, for a target z >= 0. The first term is within +-2^126. pn_relax keeps the other
 * two within +-2^124; in the linear relaxation, the second is below 2^126 and the third is zero. */
static inline pn_wide pn_gap(const pn_relaxation *relaxed, int64_t target) {
    return (pn_wide)(relaxed->value - target) * relaxed->multipliers.scale +
           relaxed->slack * relaxed->multipliers.per_weight + relaxed->count_term;
}

/* floor(L): no selection is worth more. It is -1 if L is negative, since then none is feasible. */
static inline int64_t pn_relaxed_bound(const pn_relaxation *relaxed) {
    return pn_clamp(pn_floor_div(pn_gap(relaxed, 0), relaxed->multipliers.scale), -1, INT64_MAX);
}

#endif
