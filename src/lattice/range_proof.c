/* Rounds factors to integers, and adds up their proofs. */
#include "lattice/range_proof.h"

#include <math.h>

/* The unit and the sizes of the factors total about 2^FACTOR_BITS at most. Each multiplies less
 * than 2^63 in all, by pn_radii_fit, so no total comes near 2^127. */
enum { FACTOR_BITS = 61 };

typedef struct proof {
    int shift; /* u = 2^shift */
    size_t count;
    uint8_t rows[PN_MOST_DIMENSION + 1];
    int64_t factors[PN_MOST_DIMENSION + 1];
} proof;

/* False if the factors are too large for a whole unit, or are no numbers. */
static bool round_factors(const pn_row_factors *real, proof *own) {
    double size = 1;
    for (size_t p = 0; p < real->count; p++)
        size += fabs(real->factors[p]);
    if (!(size < (double)(INT64_C(1) << (FACTOR_BITS - 1))))
        return false;
    own->shift = FACTOR_BITS - pn_bit_length((int64_t)size);
    own->count = 0;
    double unit = (double)(INT64_C(1) << own->shift);
    for (size_t p = 0; p < real->count; p++) {
        own->rows[own->count] = real->rows[p];
        own->factors[own->count] = (int64_t)(real->factors[p] * unit);
        own->count += own->factors[own->count] != 0;
    }
    return true;
}

/* sum |e[j]| radii[j], where a NULL function is 0. */
static pn_wide residual_term(const pn_region *region, const int64_t *function, const proof *own) {
    pn_wide total = 0;
    for (size_t j = 0; j < region->dimension; j++) {
        const int64_t *vector = pn_basis_vector(region, j);
        pn_wide residual = function ? (pn_wide)function[j] * (INT64_C(1) << own->shift) : 0;
        for (size_t p = 0; p < own->count; p++)
            residual -= (pn_wide)own->factors[p] * vector[own->rows[p]];
        total += pn_abs(residual) * region->radii[j];
    }
    return total;
}

/* sum f[i] (side[i] - origin[i]). */
static pn_wide side_term(const pn_region *region, const proof *own) {
    pn_wide total = 0;
    for (size_t p = 0; p < own->count; p++) {
        size_t i = own->rows[p];
        int64_t side = own->factors[p] > 0 ? region->high[i] : region->low[i];
        total += (pn_wide)own->factors[p] * (side - region->origin[i]);
    }
    return total;
}

static pn_wide reach_of(const pn_region *region, size_t row) {
    return pn_max_wide(pn_abs((pn_wide)region->low[row] - region->origin[row]),
                       pn_abs((pn_wide)region->high[row] - region->origin[row]));
}

/* The first sum of the proof of radii, with a margin of a quarter and two units for the second. */
int64_t pn_propose_radius(const pn_region *region, const pn_row_factors *factors) {
    double radius = 2;
    for (size_t p = 0; p < factors->count; p++)
        radius += 1.25 * fabs(factors->factors[p]) * (double)reach_of(region, factors->rows[p]);
    return radius < 0x1p62 ? (int64_t)radius : 0;
}

bool pn_radii_fit(const pn_region *region) {
    for (size_t i = 0; i < region->rows; i++) {
        pn_wide size = pn_max_wide(pn_abs(region->low[i]), pn_abs(region->high[i])) +
                       pn_abs(region->origin[i]);
        for (size_t j = 0; j < region->dimension && size <= INT64_MAX; j++)
            size += pn_abs(pn_basis_vector(region, j)[i]) * region->radii[j];
        if (size > INT64_MAX)
            return false;
    }
    for (size_t j = 0; j < region->dimension; j++)
        if (region->radii[j] <= 0)
            return false;
    return true;
}

bool pn_proves_radius(const pn_region *region, size_t k, const pn_row_factors *factors) {
    int64_t coordinate[PN_MOST_DIMENSION] = {0};
    coordinate[k] = 1;
    proof own;
    if (!round_factors(factors, &own))
        return false;
    pn_wide total = residual_term(region, coordinate, &own);
    for (size_t p = 0; p < own.count; p++)
        total += pn_abs(own.factors[p]) * reach_of(region, own.rows[p]);
    return total < (pn_wide)region->radii[k] << own.shift;
}

int64_t pn_prove_greatest(const pn_region *region, const int64_t *function,
                          const pn_row_factors *factors) {
    proof own;
    if (!round_factors(factors, &own))
        return INT64_MAX;
    pn_wide total = side_term(region, &own) + residual_term(region, function, &own);
    return pn_clamp(total >> own.shift, -INT64_MAX, INT64_MAX);
}

bool pn_proves_empty(const pn_region *region, const pn_row_factors *factors) {
    proof own;
    return round_factors(factors, &own) &&
           side_term(region, &own) + residual_term(region, NULL, &own) < 0;
}
