/* The LLL algorithm on the triangular factor of the scaled basis, which Givens rotations keep up.
 *
 * Scales can differ by far more than a double resolves. So they move towards those that are wanted
 * in steps, and each step starts from a new factor of the exact basis, which the last has left
 * well conditioned (van Hoeij and Novocin's gradual feeding, 2010). */
#include "lattice/basis_reduction.h"

#include "runtime/workspace.h"

#include <math.h>

static const double LOVASZ_FACTOR = 0.99;
static const double SCALE_STEP = 0x1p20;      /* the most that two scales move apart in one step */
static const double EQUATION_WIDTH = 1. / 64; /* so that vectors that keep an equation come first */

typedef struct reduction {
    pn_region *region;
    pn_effort *effort;
    double *vectors; /* scratch: the scaled basis, and then the origin less the centre */
    double *factor;  /* R, by columns of `dimension` cells, with the same last column */
} reduction;

static double *column_of(const reduction *own, size_t j) {
    return own->factor + j * own->region->dimension;
}

/* The origin counts as one more vector. */
static int64_t *exact_vector(pn_region *region, size_t j) {
    return j < region->dimension ? pn_basis_vector(region, j) : region->origin;
}

void pn_set_first_scales(pn_region *region) {
    for (size_t i = 0; i < region->rows; i++) {
        double greatest = 1;
        for (size_t j = 0; j < region->dimension; j++)
            greatest = fmax(greatest, fabs((double)pn_basis_vector(region, j)[i]));
        region->scales[i] = 1 / greatest;
    }
}

double pn_wanted_scale(const pn_region *region, size_t row) {
    return 1 / ((double)((pn_wide)region->high[row] - region->low[row]) + EQUATION_WIDTH);
}

/* Returns whether all the scales are now those that are wanted. */
static bool step_scales(pn_region *region) {
    double least_growth = INFINITY;
    for (size_t i = 0; i < region->rows; i++)
        least_growth = fmin(least_growth, pn_wanted_scale(region, i) / region->scales[i]);
    bool arrived = true;
    for (size_t i = 0; i < region->rows; i++) {
        double wanted = pn_wanted_scale(region, i);
        region->scales[i] = fmin(wanted, region->scales[i] * least_growth * SCALE_STEP);
        arrived &= region->scales[i] == wanted;
    }
    return arrived;
}

/* The modified Gram-Schmidt process. */
static void factorise(const reduction *own) {
    pn_region *region = own->region;
    size_t rows = region->rows;
    for (size_t k = 0; k <= region->dimension; k++) {
        double *vector = own->vectors + k * rows;
        double *column = column_of(own, k);
        for (size_t i = 0; i < rows; i++) {
            pn_wide centre =
                k < region->dimension ? 0 : ((pn_wide)region->low[i] + region->high[i]) / 2;
            vector[i] = region->scales[i] *
                        (double)pn_clamp(exact_vector(region, k)[i] - centre, INT64_MIN, INT64_MAX);
        }
        for (size_t j = 0; j < k; j++) {
            const double *unit = own->vectors + j * rows;
            double along = pn_dot_product(unit, vector, rows);
            for (size_t i = 0; i < rows; i++)
                vector[i] -= along * unit[i];
            column[j] = along;
        }
        if (k == region->dimension)
            break;
        column[k] = sqrt(pn_dot_product(vector, vector, rows));
        for (size_t i = 0; i < rows; i++)
            vector[i] /= column[k];
    }
    pn_count_operations(own->effort, (region->dimension + 4) * (region->dimension + 4) * rows);
}

/* Subtracts earlier vectors from vector k, until |R[j][k]| <= about R[j][j] / 2 for each j < k.
 * False if a number grows too large. */
static bool reduce_size(const reduction *own, size_t k) {
    pn_region *region = own->region;
    double *column = column_of(own, k);
    size_t operations = 2 * k;
    for (size_t j = k; j-- > 0;) {
        const double *earlier = column_of(own, j);
        if (fabs(column[j]) <= 0.51 * fabs(earlier[j]))
            continue;
        double quotient = column[j] / earlier[j];
        if (!(fabs(quotient) < 0x1p62))
            return false;
        int64_t times = (int64_t)(quotient + copysign(0.5, quotient));
        for (size_t i = 0; i <= j; i++)
            column[i] -= (double)times * earlier[i];
        if (!pn_add_multiple(exact_vector(region, k), pn_basis_vector(region, j), -times,
                             region->rows))
            return false;
        operations += 16 + j + 2 * region->rows;
    }
    pn_count_operations(own->effort, operations);
    return true;
}

/* Swaps vectors k - 1 and k, and rotates those two rows of R so that it is triangular again. */
static void swap_vectors(const reduction *own, size_t k) {
    pn_region *region = own->region;
    int64_t *first = pn_basis_vector(region, k - 1);
    int64_t *second = pn_basis_vector(region, k);
    for (size_t i = 0; i < region->rows; i++) {
        int64_t held = first[i];
        first[i] = second[i];
        second[i] = held;
    }
    double *left = column_of(own, k - 1);
    double *right = column_of(own, k);
    left[k] = 0;
    for (size_t i = 0; i <= k; i++) {
        double held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
    double length = sqrt(left[k - 1] * left[k - 1] + left[k] * left[k]);
    double cosine = left[k - 1] / length;
    double sine = left[k] / length;
    for (size_t j = k - 1; j <= region->dimension; j++) {
        double *column = column_of(own, j);
        double upper = column[k - 1];
        column[k - 1] = cosine * upper + sine * column[k];
        column[k] = cosine * column[k] - sine * upper;
    }
    pn_count_operations(own->effort, 64 + region->rows + 2 * region->dimension);
}

/* The first of the last few places at which vector k would be clearly shorter than the vector that
 * is there, both taken orthogonal to those before; or k. With a depth of 1 this is Lovász's
 * condition, and with more it is Schnorr and Euchner's deep insertion (1994). */
static size_t place_for(const reduction *own, size_t k, size_t depth) {
    const double *column = column_of(own, k);
    double square = column[k] * column[k];
    size_t place = k;
    for (size_t j = k; j-- > k - pn_min_size(depth, k);) {
        double diagonal = column_of(own, j)[j];
        square += column[j] * column[j];
        place = square < LOVASZ_FACTOR * diagonal * diagonal ? j : place;
    }
    return place;
}

static bool reduce_at_scales(const reduction *own, size_t depth) {
    factorise(own);
    for (size_t k = 1; k < own->region->dimension;) {
        if (!reduce_size(own, k) || !pn_may_go_on(own->effort))
            return false;
        size_t place = place_for(own, k, depth);
        for (size_t j = k; j > place; j--)
            swap_vectors(own, j);
        k = place == k ? k + 1 : pn_max_size(place, 1);
    }
    return reduce_size(own, own->region->dimension);
}

pn_outcome pn_reduce_basis(pn_region *region, size_t depth, pn_effort *effort) {
    size_t cells = (region->dimension + 1) * (region->rows + region->dimension);
    reduction own = {.region = region, .effort = effort};
    if (!PN_NEW(effort->run, own.vectors, cells))
        return PN_NO_MEMORY;
    own.factor = own.vectors + (region->dimension + 1) * region->rows;
    bool reduced = true;
    for (bool arrived = false; reduced && !arrived;) {
        arrived = step_scales(region);
        reduced = reduce_at_scales(&own, arrived ? depth : 1);
    }
    PN_DELETE(effort->run, own.vectors, cells);
    return reduced ? PN_FOUND : PN_OPEN;
}
