/* The lattice bound. Every selection's (weight, value) is a whole combination of the items', so it
 * lies on the lattice that they span. The best lattice point that fits and stays under a
 * relaxation's tangent bounds them all. This covers common divisors, and any linear congruence
 * between weights and values. */
#ifndef PN_LATTICE_H
#define PN_LATTICE_H

#include "bound/multipliers.h"

typedef struct pn_lattice_limits {
    int64_t bound; /* on selections worth the target; no greater than the relaxation's own */
    /* The most that the items of such a selection can cost, at the relaxation's prices. It is less
     * than the margin where the lattice forces capacity to go unused. */
    pn_wide cost;
} pn_lattice_limits;

/* If the run halts, these are the relaxation's own. */
pn_lattice_limits pn_lattice_bound(pn_run *run, const pn_item *items, size_t n,
                                   const pn_relaxation *relaxed, int64_t target);

#endif
