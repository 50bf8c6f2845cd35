/* The trial cutoffs of a program's cores. Each is the root's bound less a drop, and the drop grows
 * so that each core takes a few times the work of the last. The cores before the one that finds the
 * optimum then cost only a share of that one. */
#ifndef PN_SEARCH_PROGRAM_TRIALS_H
#define PN_SEARCH_PROGRAM_TRIALS_H

#include "search/program_root.h"

typedef struct pn_program_trials {
    pn_wide top;         /* the pool's bound before the first core */
    double drop, growth; /* top less the next trial cutoff, and its factor from one to the next */
    double last_work;    /* of the last core; 0 before the first */
} pn_program_trials;

pn_program_trials pn_first_program_trial(const pn_program_root *root);

/* It is between the pool's cutoff and its bound. */
pn_wide pn_trial_cutoff(const pn_program_trials *trials, const pn_pool *pool);

/* After a core that has taken this much work, and lowered the pool's bound. */
void pn_next_program_trial(pn_program_trials *trials, const pn_pool *pool, double work);

#endif
