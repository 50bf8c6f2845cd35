/* Proofs of how far a linear function can go in a region: all that prunes its search, in integers.
 * Floating point only proposes their factors, as in the safe bounds of Neumaier and Shcherbina
 * (2004).
 *
 * Take a function c t of the coordinates, a whole unit u > 0, and any whole factors f for the rows.
 * Let side[i] be high[i] if f[i] > 0, and else low[i]. The residual e[j] = u c[j] - f b[j] is what
 * the factors leave unexplained, so u c t = f (s - origin) + e t, and
 *
 *     u c t <= sum f[i] (side[i] - origin[i]) + sum |e[j]| radii[j].
 *
 * With c = 0, a negative right side shows that the region is empty.
 *
 * The radii have a proof of the same kind. Let reach[i] be the greater |side[i] - origin[i]|, and
 * suppose that each coordinate t[k] has factors with
 *
 *     sum |f[i]| reach[i] + sum |e[j]| radii[j] < u radii[k].
 *
 * If q = |t[k]| / radii[k] were the greatest such ratio of some point, and q >= 1, then
 * u |t[k]| <= q (the left side) < u |t[k]|. So there is no such point. */
#ifndef PN_LATTICE_RANGE_PROOF_H
#define PN_LATTICE_RANGE_PROOF_H

#include "lattice/region.h"

/* Real factors for a few of the rows. They may be anything, even NaN. */
typedef struct pn_row_factors {
    size_t count;
    uint8_t rows[PN_MOST_DIMENSION + 1];
    double factors[PN_MOST_DIMENSION + 1];
} pn_row_factors;

/* The radius that these factors for a coordinate should prove; 0 if it is too large. */
int64_t pn_propose_radius(const pn_region *region, const pn_row_factors *factors);

/* Whether each row has max(|low|, |high|) + |origin| + sum |b[j]| radii[j] < 2^63. The proofs below
 * need that. It then holds for each slice too, since fixing t[j] moves the origin by less than that
 * coordinate's term. */
bool pn_radii_fit(const pn_region *region);

/* The radii hold once this is true for every k. */
bool pn_proves_radius(const pn_region *region, size_t k, const pn_row_factors *factors);

/* A bound on c t, which is INT64_MAX at worst. The function is a row of the basis or a coordinate,
 * with either sign, and has a coefficient for each dimension. */
int64_t pn_prove_greatest(const pn_region *region, const int64_t *function,
                          const pn_row_factors *factors);

bool pn_proves_empty(const pn_region *region, const pn_row_factors *factors);

#endif
