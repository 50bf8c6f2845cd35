/* The whole search: first selections, then reductions and ever larger cores, until the incumbent
 * meets the bound. */
#ifndef PN_SEARCH_H
#define PN_SEARCH_H

#include "search/schedule.h"

/* Every item fits the capacity, the ids run from 0, and the subproblem has no flags yet. Returns
 * PN_NONE once nothing can beat the incumbent, or else PN_STOPPED or PN_NO_MEMORY. */
pn_outcome pn_search(pn_subproblem sub, pn_incumbent *incumbent);

/* The search of one subproblem, between its steps. */
typedef struct pn_searcher {
    pn_reducer reducer;
    pn_schedule schedule;
    bool cores_only; /* it may not yet solve everything */
} pn_searcher;

/* PN_OPEN, or as pn_search. */
pn_outcome pn_search_step(pn_searcher *searcher);

#endif
