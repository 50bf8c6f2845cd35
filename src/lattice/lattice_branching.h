/* Branching on a reduced lattice basis (Lenstra, 1983; Aardal, Hurkens and Lenstra, 2000), for a
 * few kinds of item with large counts.
 *
 * There the selections above a cutoff lie in a long, thin body. Rows need a state for each of its
 * many totals, and branching on one count only moves along it. In the coordinates of a reduced
 * basis the body is round, and few slices cover it, however large the weights and the counts are.
 *
 * The search goes by trial cutoffs. Each has a region (free_kinds.h), whose points are listed
 * (enumeration.h) and offered to the pool. The trial cutoffs fall from the bound by growing steps.
 * A trial that keeps improving the pool is abandoned, and the next is at (cutoff + bound) / 2.
 * If a point violates a group, the region is split on whether one of that group's items is taken.
 */
#ifndef PN_LATTICE_LATTICE_BRANCHING_H
#define PN_LATTICE_LATTICE_BRANCHING_H

#include "lattice/region.h"
#include "model/pool.h"

/* Offers selections to a pool of ranks, and lowers its bound. The pool has no base afterwards.
 * Where many kinds are free, each seed searches among other ones. PN_OPEN, or a failure. */
pn_outcome pn_branch_on_lattice(const pn_model *model, pn_pool *pool, uint64_t seed,
                                pn_effort *effort);

#endif
