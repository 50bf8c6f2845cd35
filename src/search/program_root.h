/* The root of a program's search: its linear relaxation, and the bound and the reduced costs that
 * follow from that. */
#ifndef PN_SEARCH_PROGRAM_ROOT_H
#define PN_SEARCH_PROGRAM_ROOT_H

#include "bound/program_bound.h"
#include "presolve/propagation.h"

typedef struct pn_program_root {
    const pn_program *program;
    pn_pool *pool;
    pn_scaled_program scaled;
    pn_sparse_simplex simplex;
    pn_program_bound bound; /* within the program's own bounds */
    bool unfinished;        /* the simplex method has more pivots to make */
    pn_arrays arrays;
    int64_t *zeros; /* the variables' low bounds */
    uint8_t *binds; /* a flag for each constraint that is expected to */
} pn_program_root;

/* Makes the first few pivots, which give the budgets their multipliers. PN_OPEN, or a
 * failure. End the root whatever the outcome. */
pn_outcome pn_program_root_begin(const pn_program *program, pn_pool *pool, pn_program_root *root);
void pn_program_root_end(pn_program_root *root);

/* Finishes the relaxation, in ever longer turns. Each lowers the pool's bound. PN_OPEN, or a
 * failure. */
pn_outcome pn_relax_program_root(pn_program_root *root);

/* The program that is left for selections that reach a cutoff, which is at most the root's bound.
 * PN_OPEN; PN_NONE if there are none; or a failure. End the core whatever the outcome. */
pn_outcome pn_make_program_core(const pn_program_root *root, pn_wide cutoff, pn_program *core);

#endif
