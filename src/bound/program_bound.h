/* The Lagrangian bound of a program within bounds on its variables, in integers. Floating point
 * only proposes the multipliers, as in the safe bounds of Neumaier and Shcherbina (2004).
 *
 * Take any y, with side[i] = high[i] if y[i] > 0 and low[i] otherwise, and the reduced costs
 * r[j] = v[j] - sum y[i] a[i][j]. With best[j] the high bound of x[j] if r[j] > 0 and else the low,
 *
 *     L(y) = sum y[i] side[i] + sum r[j] best[j],
 *     value - offset = L(y) - sum |r[j]| |x[j] - best[j]| - sum |y[i]| slack[i]
 *
 * for each feasible point, where slack[i] is its distance from side[i]. The multipliers are rounded
 * to fractions with one denominator, the scale, and everything is kept times that scale. With a
 * scale of 0 the values drop out, and L(y) < 0 proves that no point is feasible (Farkas). */
#ifndef PN_BOUND_PROGRAM_BOUND_H
#define PN_BOUND_PROGRAM_BOUND_H

#include "bound/sparse_simplex.h"

typedef struct pn_program_bound {
    const pn_scaled_program *scaled;
    pn_arrays arrays;
    double *proposed;
    pn_wide scale, bound; /* a power of 2, or 0; and L(y) */
    pn_wide *multipliers, *reduced_costs;
    size_t work; /* numbers visited so far */
} pn_program_bound;

/* False if memory runs out; end it either way. */
bool pn_program_bound_begin(const pn_scaled_program *scaled, pn_program_bound *own);
void pn_program_bound_end(pn_program_bound *own);

/* Evaluates L(y) at `proposed`, which may be any numbers. With `ray` the scale is 0. */
void pn_evaluate_program_bound(pn_program_bound *own, bool ray, const int64_t *low,
                               const int64_t *high);

/* The greatest value that L(y) allows, with the offset. The scale is not 0. */
pn_wide pn_bound_on_value(const pn_program_bound *own);

/* The least value from `cutoff` on that a point could have: offset + a multiple of the divisor. */
pn_wide pn_round_cutoff(const pn_scaled_program *scaled, pn_wide cutoff);

/* L(y) less a cutoff, times the scale: the most that a point worth so much can lose. The cutoff is
 * at most pn_bound_on_value. */
pn_wide pn_program_gap(const pn_program_bound *own, pn_wide cutoff);

#endif
