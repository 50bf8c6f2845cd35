/* The program that is left within a domain. Fixed variables go into the base, the others are
 * shifted to start at 0, and constraints that can no longer bind are dropped. */
#ifndef PN_PRESOLVE_SUBPROGRAM_H
#define PN_PRESOLVE_SUBPROGRAM_H

#include "presolve/propagation.h"

typedef struct pn_subprogram_options {
    bool dual; /* only one best point need be kept */
    bool only_if_smaller;
    const pn_wide *priorities; /* for each of the whole's variables; NULL for their values */
} pn_subprogram_options;

/* Propagates first, and aggregates variables (aggregation.h). PN_FOUND; PN_OPEN if it was wanted
 * only if smaller, and would not be; PN_NONE if it has no point; or a failure. End the subprogram
 * whatever the outcome. */
pn_outcome pn_make_subprogram(pn_domain *domain, pn_subprogram_options options,
                              pn_program *subprogram);

#endif
