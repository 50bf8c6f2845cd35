/* Large neighbourhood search on a program (Shaw, 1998), for selections where a proof is far off.
 * Each step holds most variables of value as they are in the best selection, presolves what is
 * left, and searches that for a moment. Two kinds of neighbourhood take turns:
 *
 *     a random share of the variables is free, which suits dependencies;
 *     so is every variable that the selection leaves out, which suits conflicts.
 *
 * A share grows while its searches finish, and shrinks when they do not. */
#ifndef PN_SEARCH_PROGRAM_NEIGHBOURHOODS_H
#define PN_SEARCH_PROGRAM_NEIGHBOURHOODS_H

#include "model/program.h"

/* What one turn leaves for the next. It starts as zero. */
typedef struct pn_neighbourhood_history {
    uint64_t steps;
    double shares[2];
} pn_neighbourhood_history;

/* The pool has a selection. PN_OPEN, or a failure. */
pn_outcome pn_search_neighbourhoods(const pn_program *program, pn_pool *pool,
                                    pn_neighbourhood_history *history, double work_limit);

#endif
