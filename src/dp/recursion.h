/* Hirschberg's recursion: sweep two halves of the items, join the rows where the capacity is best
 * split, and solve each half for its share. Only the current nodes' rows are ever held. */
#ifndef PN_DP_RECURSION_H
#define PN_DP_RECURSION_H

#include "dp/policy.h"

typedef struct pn_solution {
    pn_outcome outcome; /* with PN_FOUND, the subproblem's flags are the selection */
    int64_t optimum;    /* negative if unknown; a join can prove it before a later failure */
    double work;        /* in sparse states; the same on any number of threads */
} pn_solution;

/* The items are sorted by weight, and their ids ascend. Overwrites them. */
pn_solution pn_recurse(pn_subproblem root, const pn_policy *policy);

#endif
