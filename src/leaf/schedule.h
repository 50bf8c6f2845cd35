/* Ever larger cores (Balas and Zemel, 1980). A core is the free items that are cheapest to flip. It
 * is solved exactly with the others held, which gives a selection but no bound; a better incumbent
 * then lets reduced costs fix more. Cores go on for as long as they cost little beside solving all
 * the free items. Their sizes follow counted work, never time. */
#ifndef PN_LEAF_SCHEDULE_H
#define PN_LEAF_SCHEDULE_H

#include "presolve/reducer.h"

typedef struct pn_schedule {
    size_t size, step;  /* of the next core, and from the last one to it */
    bool filling;       /* the search is mostly for a selection that fills the capacity exactly */
    bool spread;        /* the next core's kind; see pn_choose_core */
    bool out_of_memory; /* a core has run out of memory */
    bool short_rows;    /* the last core's rows took less work than its overhead */
    bool pruning;       /* when filling: the bounds keep long rows from growing fast */
    double last_work, work;
    double cheapest_work;      /* of the last core that was not spread */
    double proof_due;          /* the work, with the overhead, before the next pn_try_proof */
    pn_work_limit sweep_limit; /* of each sweep */
    bool abandoned;            /* the last one ran out of it */
    double overhead;           /* the work of those that did, and of choosing the cores */
    double work_since_sorting; /* with that of choosing the cores */
} pn_schedule;

pn_schedule pn_first_schedule(void);

/* What sparse rows may spend on a whole problem, so that it costs little where nothing prunes. */
double pn_sparse_work_limit(const pn_subproblem *sub);

bool pn_cores_pay(const pn_schedule *schedule, const pn_subproblem *sub);

/* Whether the cores have cost about as much as the reductions that sort, since those last ran. */
bool pn_sorting_is_due(const pn_schedule *schedule, const pn_subproblem *sub);

/* Solves the next core, or one of each kind. PN_OPEN or PN_STOPPED. */
pn_outcome pn_solve_cores(pn_schedule *schedule, pn_reducer *r);

/* Where the bounds end every core's rows at once, the incumbent is probably optimal, and they may
 * end the rows of all the free items too. When filling, cores would take many passes to grow that
 * large. */
bool pn_proof_is_due(const pn_schedule *schedule, const pn_subproblem *sub);

/* As pn_solve_all, but within a few times the cores' work so far, and at most `most`. */
pn_outcome pn_try_proof(pn_schedule *schedule, pn_reducer *r, double most);

/* Solves all the free items, which proves the incumbent: PN_NONE, unless it reaches the sweep
 * limit, or runs out of time or memory. */
pn_outcome pn_solve_all(pn_schedule *schedule, pn_reducer *r);

#endif
