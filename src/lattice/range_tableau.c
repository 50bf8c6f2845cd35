/* Gauss-Jordan exchanges, and dual simplex iterations with a bound-flipping ratio test. */
#include "lattice/range_tableau.h"

#include <math.h>

/* The scales make each variable's range about 1. */
static const double FEASIBILITY_TOLERANCE = 1e-9, LEAST_PIVOT = 1e-9;

enum { ITERATIONS_PER_ROW = 3 /* after which it may be cycling, and any basis gives a bound */ };

static double *row_of(const pn_range_tableau *tableau, size_t p) {
    return tableau->cells + p * tableau->width;
}

/* Solves tableau row p for the variable of column q, and substitutes that in the first rows. */
static void exchange(pn_range_tableau *tableau, size_t p, size_t q, size_t rows) {
    size_t width = tableau->width;
    double *restrict solved = row_of(tableau, p);
    double inverse = 1 / solved[q];
    solved[q] = -1;
    for (size_t k = 0; k < width; k++)
        solved[k] *= -inverse;
    for (size_t i = 0; i < rows; i++) {
        if (i == p)
            continue;
        double *restrict row = row_of(tableau, i);
        double times = row[q];
        row[q] = 0;
        for (size_t k = 0; k < width; k++)
            row[k] += times * solved[k];
    }
}

/* At first the coordinates are nonbasic. Each t[j] is exchanged with partial pivoting, and ends in
 * tableau row rows - 1 - j. */
void pn_start_range_tableau(pn_range_tableau *tableau, const pn_region *region, int sign,
                            pn_effort *effort) {
    size_t width = tableau->width = region->dimension;
    tableau->height = region->rows - width;
    tableau->pivots = 0;
    for (size_t i = 0; i < region->rows; i++) {
        tableau->basic[i] = (uint8_t)i;
        for (size_t j = 0; j < width; j++)
            row_of(tableau, i)[j] = region->scales[i] * (double)pn_basis_vector(region, j)[i];
    }
    for (size_t j = 0; j < width; j++) {
        size_t last = region->rows - 1 - j;
        size_t p = last;
        for (size_t i = 0; i < last; i++)
            p = fabs(row_of(tableau, i)[j]) > fabs(row_of(tableau, p)[j]) ? i : p;
        for (size_t k = 0; k < width; k++) {
            double held = row_of(tableau, p)[k];
            row_of(tableau, p)[k] = row_of(tableau, last)[k];
            row_of(tableau, last)[k] = held;
        }
        tableau->nonbasic[j] = tableau->basic[p];
        tableau->basic[p] = tableau->basic[last];
        exchange(tableau, last, j, region->rows);
    }
    for (size_t k = 0; k < width; k++)
        row_of(tableau, tableau->height)[k] *= sign;
    pn_count_operations(effort, (width + 8) * (width + 2) * region->rows / 2);
}

/* Those of a tableau row, for the rows without their scales. */
static void write_factors(const pn_range_tableau *tableau, const pn_region *region, size_t p,
                          double times, pn_row_factors *factors) {
    factors->count = tableau->width;
    for (size_t k = 0; k < tableau->width; k++) {
        factors->rows[k] = tableau->nonbasic[k];
        factors->factors[k] = times * row_of(tableau, p)[k] * region->scales[tableau->nonbasic[k]];
    }
}

void pn_coordinate_factors(const pn_range_tableau *tableau, const pn_region *region, size_t k,
                           pn_row_factors *factors) {
    assert(tableau->pivots == 0);
    write_factors(tableau, region, region->rows - 1 - k, 1, factors);
}

void pn_aim_at_row(pn_range_tableau *tableau, const pn_region *region, size_t row, int sign) {
    double *objective = row_of(tableau, tableau->height);
    double times = sign / region->scales[row];
    for (size_t k = 0; k < tableau->width; k++)
        objective[k] = tableau->nonbasic[k] == row ? times : 0;
    for (size_t p = 0; p < tableau->height; p++)
        if (tableau->basic[p] == row)
            for (size_t k = 0; k < tableau->width; k++)
                objective[k] = times * row_of(tableau, p)[k];
}

/* The state of one maximisation. */
typedef struct vertex {
    double low[PN_MOST_REGION_ROWS], high[PN_MOST_REGION_ROWS]; /* of each variable */
    double levels[PN_MOST_DIMENSION]; /* of each column's variable, which is one of its bounds */
    double spans[PN_MOST_DIMENSION];  /* from there to the other bound */
} vertex;

static void place_column(pn_range_tableau *tableau, vertex *at, size_t k, bool high) {
    size_t i = tableau->nonbasic[k];
    tableau->at_high[k] = high;
    at->levels[k] = high ? at->high[i] : at->low[i];
    at->spans[k] = (high ? at->low[i] : at->high[i]) - at->levels[k];
}

/* The basic variable that is furthest outside its bounds, or `height` if none is. Sets how far it
 * must rise, which is negative for a fall. */
static size_t choose_leaving(const pn_range_tableau *tableau, const vertex *at, double *rise) {
    size_t leaving = tableau->height;
    double worst = FEASIBILITY_TOLERANCE;
    for (size_t p = 0; p < tableau->height; p++) {
        const double *row = row_of(tableau, p);
        double level = pn_dot_product(row, at->levels, tableau->width);
        double below = at->low[tableau->basic[p]] - level;
        double above = level - at->high[tableau->basic[p]];
        if (below > worst || above > worst) {
            leaving = p;
            worst = below > above ? below : above;
            *rise = below > above ? below : -above;
        }
    }
    return leaving;
}

/* Moves the nonbasic variables that help to their other bounds, those that cost the objective least
 * first, until one need only go part of the way. Returns its column, or `width` if all of them are
 * not enough. Of columns that cost nothing, the greatest pivot comes first. */
static size_t choose_entering(pn_range_tableau *tableau, vertex *at, size_t p, double rise) {
    const double *row = row_of(tableau, p);
    const double *objective = row_of(tableau, tableau->height);
    double ratios[PN_MOST_DIMENSION];
    uint8_t columns[PN_MOST_DIMENSION];
    size_t count = 0;
    for (size_t k = 0; k < tableau->width; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): each is placed */
        if (fabs(row[k]) > LEAST_PIVOT && row[k] * at->spans[k] * rise > 0) {
            columns[count] = (uint8_t)k;
            ratios[count++] = (fabs(objective[k]) + 1e-30) / fabs(row[k]);
        }
    }
    for (double left = fabs(rise); count > 0; count--) {
        size_t least = 0;
        for (size_t c = 1; c < count; c++)
            least = ratios[c] < ratios[least] ? c : least;
        size_t k = columns[least];
        left -= fabs(row[k] * at->spans[k]);
        if (left <= FEASIBILITY_TOLERANCE)
            return k;
        place_column(tableau, at, k, at->spans[k] > 0);
        columns[least] = columns[count - 1];
        ratios[least] = ratios[count - 1];
    }
    return tableau->width;
}

/* Tableau row p says that a combination of the variables is 0, which their bounds do not allow. */
static bool proves_empty(const pn_range_tableau *tableau, const pn_region *region, size_t p,
                         double rise) {
    pn_row_factors ray;
    double direction = copysign(1, rise);
    write_factors(tableau, region, p, direction, &ray);
    ray.rows[ray.count] = tableau->basic[p];
    ray.factors[ray.count++] = -direction * region->scales[tableau->basic[p]];
    return pn_proves_empty(region, &ray);
}

bool pn_find_greatest(pn_range_tableau *tableau, const pn_region *region, const int64_t *function,
                      int64_t *greatest, pn_effort *effort) {
    size_t width = tableau->width;
    size_t height = tableau->height;
    assert(width == region->dimension);
    vertex at;
    for (size_t i = 0; i < region->rows; i++) {
        at.low[i] = region->scales[i] * (double)(region->low[i] - region->origin[i]);
        at.high[i] = region->scales[i] * (double)(region->high[i] - region->origin[i]);
    }
    for (size_t k = 0; k < width; k++)
        place_column(tableau, &at, k, row_of(tableau, height)[k] > 0);
    pn_count_operations(effort, 4 * region->rows + (width + 8) * (width + height + 4));
    for (size_t iteration = 0; iteration < ITERATIONS_PER_ROW * region->rows; iteration++) {
        double rise = 0;
        size_t p = choose_leaving(tableau, &at, &rise);
        size_t q = p < height ? choose_entering(tableau, &at, p, rise) : width;
        if (p < height && q == width && proves_empty(tableau, region, p, rise))
            return false;
        if (q == width)
            break;
        exchange(tableau, p, q, height + 1);
        uint8_t entering = tableau->nonbasic[q];
        tableau->nonbasic[q] = tableau->basic[p];
        tableau->basic[p] = entering;
        place_column(tableau, &at, q, rise < 0);
        tableau->pivots++;
        pn_count_operations(effort, (width + 8) * (height + 8));
    }
    pn_row_factors factors;
    write_factors(tableau, region, height, 1, &factors);
    *greatest = pn_prove_greatest(region, function, &factors);
    return true;
}
