/* Dual fixing, by locks (Achterberg, 2007). A constraint locks a variable against rising, or
 * against falling, if that move could break it. A variable with v[j] <= 0 and no lock against
 * falling is at its low bound in some best point, and one with v[j] >= 0 and none against rising at
 * its high one. That keeps a best point, but not the runners-up. */
#ifndef PN_PRESOLVE_DUAL_FIXING_H
#define PN_PRESOLVE_DUAL_FIXING_H

#include "presolve/propagation.h"

typedef struct pn_locks {
    size_t count;
    pn_entry last; /* the variable's entry in one of those constraints */
} pn_locks;

/* The locks against rising (`direction` 1) or falling (-1). */
pn_locks pn_locks_of(const pn_domain *domain, size_t variable, int direction);

/* Propagate afterwards. */
void pn_fix_unlocked(pn_domain *domain);

#endif
