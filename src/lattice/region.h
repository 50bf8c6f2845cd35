/* A region: the points of a lattice that lie in a box. It is the rangespace form of an integer
 * program (Krishnamoorthy and Pataki, 2009),
 *
 *     low[i] <= s[i] <= high[i],    s = origin + sum t[j] b[j],    for whole coordinates t.
 *
 * The program has a row i for each of its variables, then for each constraint, and last for the
 * value. At first b[j] is the column of variable j. Adding a whole multiple of one b[j] to another,
 * or to the origin, changes the coordinates but not the points, whose first rows remain the
 * variables. All of it is exact, in 64 bits; an operation that would overflow says so instead. */
#ifndef PN_LATTICE_REGION_H
#define PN_LATTICE_REGION_H

#include "runtime/run.h"

enum { PN_MOST_DIMENSION = 96, PN_MOST_REGION_ROWS = 144 };

typedef struct pn_region {
    size_t dimension, rows;
    int64_t *basis; /* b[j] starts at j * rows; the vectors are linearly independent */
    int64_t origin[PN_MOST_REGION_ROWS];
    int64_t low[PN_MOST_REGION_ROWS], high[PN_MOST_REGION_ROWS];
    double scales[PN_MOST_REGION_ROWS]; /* of the rows, in the norm that the basis is reduced for */
    int64_t radii[PN_MOST_DIMENSION];   /* |t[j]| < radii[j]; see range_proof.h */
} pn_region;

static inline int64_t *pn_basis_vector(const pn_region *region, size_t j) {
    return region->basis + j * region->rows;
}

/* to += times * from. False if that overflows, which leaves `to` spoilt. */
static inline bool pn_add_multiple(int64_t *to, const int64_t *from, int64_t times, size_t rows) {
    bool overflow = false;
    for (size_t i = 0; i < rows; i++) {
        int64_t product = 0;
        overflow |= __builtin_mul_overflow(from[i], times, &product);
        overflow |= __builtin_add_overflow(to[i], product, &to[i]);
    }
    return !overflow;
}

/* In four sums, which the compiler may keep in vectors. */
static inline double pn_dot_product(const double *a, const double *b, size_t n) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= n; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < n; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* The work that all parts of one search share. */
typedef struct pn_effort {
    pn_run *run;
    double work, limit;
    double polled; /* the work at the last poll */
} pn_effort;

/* Counts arithmetic operations, of which a few take as long as a sparse state. */
static inline void pn_count_operations(pn_effort *effort, size_t operations) {
    effort->work += (double)operations / 4;
}

/* False once the limit is reached, or the run halts. */
bool pn_may_go_on(pn_effort *effort);

/* A copy with a basis of its own, or NULL if memory runs out. Without `basis` in the original, the
 * copy's is left for the caller to write. */
pn_region *pn_copy_region(pn_run *run, const pn_region *region);
void pn_free_region(pn_run *run, pn_region *region);

#endif
