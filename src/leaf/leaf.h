/* The whole search: first selections, then reductions and ever larger cores, until the incumbent
 * meets the bound. */
#ifndef PN_LEAF_LEAF_H
#define PN_LEAF_LEAF_H

#include "leaf/structure_turns.h"

/* Every item fits the capacity, the ids run from 0, and the subproblem has no flags yet. Returns
 * PN_NONE once nothing can beat the incumbent, or else PN_STOPPED or PN_NO_MEMORY. */
pn_outcome pn_search(pn_subproblem sub, pn_pool *pool);

/* How a search sits inside others. */
typedef struct pn_nesting {
    unsigned depth;
    bool unmerged;
    double work_limit, work; /* the second is what it has used */
} pn_nesting;

/* The same, or PN_OPEN if the allowance runs out. */
pn_outcome pn_search_within(pn_subproblem sub, pn_pool *pool, pn_nesting *nesting);

/* The search of one subproblem, between its steps. */
typedef struct pn_leaf_search {
    pn_reducer reducer;
    pn_schedule schedule;
    pn_inspector inspector;
    double work_limit; /* for all its work */
    bool cores_only;   /* it may not yet solve everything */
} pn_leaf_search;

static inline double pn_work_done(const pn_leaf_search *s) {
    return s->schedule.work + s->schedule.overhead + s->inspector.work;
}

static inline double pn_work_left(const pn_leaf_search *s) {
    return s->work_limit - pn_work_done(s);
}

/* PN_OPEN, or as pn_search. */
pn_outcome pn_leaf_step(pn_leaf_search *searcher);

#endif
