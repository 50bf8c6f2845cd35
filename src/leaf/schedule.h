/* Ever larger cores (Balas and Zemel), for as long as they cost little beside solving everything.
 * Their sizes follow counted work, never time. */
#ifndef PN_LEAF_SCHEDULE_H
#define PN_LEAF_SCHEDULE_H

#include "presolve/reducer.h"

typedef struct pn_schedule {
    size_t size, step; /* of the next core, and from the last one to it */
    bool filling;      /* the search is mostly for a selection that fills the capacity exactly */
    bool spread;       /* the next core's kind; see pn_choose_core */
    bool cramped;      /* a core has run out of memory */
    double last_work, work;
    pn_work_limit sweep_limit; /* of each sweep */
    bool refused;              /* the last one ran out of it */
    double overhead;           /* the work of those that did, and of picking the cores */
    double work_since_sorting; /* with that of picking the cores */
} pn_schedule;

pn_schedule pn_first_schedule(void);

/* What sparse rows may spend on a whole problem, so that it costs little where nothing prunes. */
double pn_sparse_budget(const pn_subproblem *sub);

bool pn_cores_pay(const pn_schedule *schedule, const pn_subproblem *sub);

/* True once each time that the cores have cost about as much as the reductions that sort. */
bool pn_sorting_is_due(pn_schedule *schedule, const pn_subproblem *sub);

/* Solves the next core, or two at once. PN_OPEN or PN_STOPPED. */
pn_outcome pn_solve_cores(pn_schedule *schedule, pn_reducer *r);

/* Solves all the free items, which proves the incumbent: PN_NONE, unless it runs out of
 * patience, time or memory. */
pn_outcome pn_solve_all(pn_schedule *schedule, pn_reducer *r);

#endif
