/* The integer program that reduced costs leave of a model at a trial cutoff z, as a region.
 *
 * By the inequality in bound/lagrangian.h, no group of a selection worth z falls short of its
 * greatest r x by more than gap = L(y) - z, and no constraint has more slack than gap / |y[i]|.
 * That gives each item a range of counts. Those with more than one count left are the free kinds,
 * and the region's variables. The region knows nothing else of the groups.
 *
 * If there are too many free kinds, some with wide ranges are drawn and the rest stay as in the
 * base. A search of that finds selections, but proves nothing. */
#ifndef PN_LATTICE_FREE_KINDS_H
#define PN_LATTICE_FREE_KINDS_H

#include "bound/lagrangian.h"
#include "lattice/region.h"

typedef struct pn_kind {
    uint32_t item, group;
    int64_t least, most; /* copies */
    int64_t held;        /* those at which the region's row for it is 0 */
} pn_kind;

typedef struct pn_free_kinds {
    pn_kind kinds[PN_MOST_DIMENSION]; /* in the order of their items, as the region's first rows */
    size_t count;
    bool partial;
    pn_assignment *selection; /* the caller's array: what the other items take of each group */
    pn_wide value;            /* at which the region's last row is 0 */
    pn_region *region;
} pn_free_kinds;

/* How many kinds a region may have; neither number is above PN_MOST_DIMENSION. */
typedef struct pn_kind_choice {
    size_t most;   /* if no more are free, it has them all */
    size_t drawn;  /* and otherwise these, which are no more than `most` */
    uint64_t seed; /* each gives another draw */
} pn_kind_choice;

/* PN_FOUND with a region for the caller to free; PN_NONE if that would be empty; PN_OPEN if its
 * numbers would be too large; or a failure. */
pn_outcome pn_find_free_kinds(const pn_model *model, const pn_lagrangian *lagrangian,
                              pn_wide trial_cutoff, pn_kind_choice choice, pn_free_kinds *own);

#endif
