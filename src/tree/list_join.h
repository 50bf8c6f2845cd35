/* The join of two lists (two_lists.h): each set of one is tried with a window of the other.
 *
 * It goes through its segments in order, since each offer narrows the window for the rest. Most
 * segments offer nothing, so tasks run those ahead speculatively, on copies of the join. One that
 * has run to its end with no offer is passed over, and charged that work. The result and the work
 * are therefore those of one thread. */
#ifndef PN_TREE_LIST_JOIN_H
#define PN_TREE_LIST_JOIN_H

#include "presolve/core_solve.h"
#include "tree/set_list.h"

typedef struct pn_list_pair {
    pn_core_solve *solve;
    const pn_core *core;
    pn_run *run;
    pn_binaries binaries;
    pn_set_list lists[2];
    size_t planned;      /* the lists have the variables before this one */
    size_t m;            /* constraints; the value is one more column */
    uint32_t *variables; /* for the two plans */
    pn_wide *amounts;    /* [column][planned variable] */
    int64_t *keys;       /* of each of those */
    pn_assignment *flips;
    pn_wide key_offset; /* sum f[i] t[i] (see two_lists.h), less the base's value */
    int32_t gap;
    double next_poll;
    bool sampling;    /* it tries only some sets of a long window, and so proves nothing */
    bool speculative; /* it is a copy, which gives up where it would offer */
    size_t offers;
    pn_wide least_key, greatest_key; /* the window */
} pn_list_pair;

static inline pn_wide *pn_planned_column(const pn_list_pair *both, size_t column) {
    return both->amounts + column * both->planned;
}

/* Sets the gap and the window from the pool's cutoff. */
void pn_narrow_window(pn_list_pair *both);

/* For lists that have been built. PN_NONE once it has offered every selection that is sought;
 * PN_OPEN at the limit on work, or if a list was cut short; or a failure. */
pn_outcome pn_join_lists(pn_list_pair *both);

#endif
