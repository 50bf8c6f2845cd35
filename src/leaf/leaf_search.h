/* The state of the leaf's search of one subproblem, between its steps. */
#ifndef PN_LEAF_LEAF_SEARCH_H
#define PN_LEAF_LEAF_SEARCH_H

#include "leaf/structure_turns.h"

typedef struct pn_leaf_search {
    pn_reducer reducer;
    pn_schedule schedule;
    pn_structure_turns structure;
    double work_limit; /* for all its work */
    bool cores_only;   /* it may not yet solve everything */
} pn_leaf_search;

/* Runs the reductions and then one other technique. Returns as a pn_leaf_solver does, but may be
 * PN_OPEN with work left. */
typedef pn_outcome pn_leaf_step(pn_leaf_search *search);

static inline double pn_work_done(const pn_leaf_search *search) {
    return search->schedule.work + search->schedule.overhead + search->structure.work;
}

static inline double pn_work_left(const pn_leaf_search *search) {
    return search->work_limit - pn_work_done(search);
}

#endif
