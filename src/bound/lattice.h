/* The lattice bound. A selection's (weight, value) is a whole combination of the items', so it lies
 * on the lattice that they span in the plane. Where that lattice is coarse, as with a common
 * divisor or with v[j] = w[j] + c, no point of it may be near the relaxed optimum.
 *
 * Let (dw, dv) be a selection's totals less those of the items that a relaxation (multipliers.h)
 * takes. If the selection is feasible and reaches the target z, that lattice point is in the
 * triangle
 *
 *     dw <= slack,                                  since it fits;
 *     dv * scale - dw * per_weight <= count_term,   since no flip has a negative cost;
 *     dv >= z - value.
 *
 * The second side is called the tangent, and the selection's flips cost at most its depth below
 * that. So the greatest dv of a lattice point in the triangle gives a bound, and the greatest depth
 * limits the costs.
 *
 * That is an integer program in two variables, solved in the manner of Lenstra (1983): after
 * Gauss's reduction of the basis, few lines of the lattice cross the triangle near its apex, and
 * each is solved by rounding. If there are too many, or a number grows too large, the relaxation's
 * own limits stand. */
#ifndef PN_LATTICE_H
#define PN_LATTICE_H

#include "bound/multipliers.h"

/* On the selections that are worth the target. It is no greater than the relaxation's own, which
 * stands if the run halts. */
int64_t pn_lattice_bound(pn_run *run, const pn_item *items, size_t n, const pn_relaxation *relaxed,
                         int64_t target);

typedef struct pn_lattice_limits {
    int64_t bound;
    /* The most that the flips of such a selection can cost together, scaled. It is less than the
     * gap where the lattice forces capacity to go unused. */
    pn_wide cost;
} pn_lattice_limits;

/* The same bound, and with a second scan the cost. */
pn_lattice_limits pn_find_lattice_limits(pn_run *run, const pn_item *items, size_t n,
                                         const pn_relaxation *relaxed, int64_t target);

#endif
