/* The linear relaxation of a region, as a condensed tableau for the dual simplex method, in
 * floating point. It proposes the factors of range_proof.h, and itself prunes nothing.
 *
 * Its variables are the region's rows, as scales[i] (s[i] - origin[i]). As many as the dimension
 * are nonbasic, and each tableau row gives another variable, or the objective, as a combination of
 * those. Every variable has two bounds, so any basis is dual feasible once each nonbasic one is at
 * the right bound. A tableau therefore serves for any objective, and for any box and origin with
 * the same basis vectors and scales, and starts from where it last ended. */
#ifndef PN_LATTICE_RANGE_TABLEAU_H
#define PN_LATTICE_RANGE_TABLEAU_H

#include "lattice/range_proof.h"

typedef struct pn_range_tableau {
    size_t width, height; /* its nonbasic and its basic variables */
    size_t pivots;        /* since it was started, each of which adds to its rounding errors */
    double *cells;        /* room for rows * dimension; the objective follows the basic rows */
    uint8_t nonbasic[PN_MOST_DIMENSION], basic[PN_MOST_REGION_ROWS];
    bool at_high[PN_MOST_DIMENSION]; /* where each nonbasic one was at the last optimum */
} pn_range_tableau;

/* The dimension is at least 1. The objective is the last coordinate, times a sign. */
void pn_start_range_tableau(pn_range_tableau *tableau, const pn_region *region, int sign,
                            pn_effort *effort);

/* The factors for a coordinate, up to their sign. The tableau has just been started. */
void pn_coordinate_factors(const pn_range_tableau *tableau, const pn_region *region, size_t k,
                           pn_row_factors *factors);

/* Makes the objective sign (s[row] - origin[row]). */
void pn_aim_at_row(pn_range_tableau *tableau, const pn_region *region, size_t row, int sign);

/* Maximises the objective, which is this function of the coordinates. Sets a proved bound on it, or
 * returns false if the region is proved empty. */
bool pn_find_greatest(pn_range_tableau *tableau, const pn_region *region, const int64_t *function,
                      int64_t *greatest, pn_effort *effort);

#endif
