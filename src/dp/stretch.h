/* Stretches of a sparse row, as the scalar loops and the vector kernels take them. */
#ifndef PN_DP_STRETCH_H
#define PN_DP_STRETCH_H

#include "bound/completion.h"

typedef struct pn_stretch {
    const pn_state *at, *end;
} pn_stretch;

/* A merge in progress; see interleave.h. */
typedef struct pn_interleaving {
    pn_stretch kept, taken;
    pn_state shift;       /* the item: added to each state of `taken` */
    int64_t last;         /* the greatest value so far; a state must beat it */
    int branchless_calls; /* left before the loop for runs is tried again */
} pn_interleaving;

#endif
