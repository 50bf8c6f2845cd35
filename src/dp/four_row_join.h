/* Joins four rows (Schroeppel and Shamir). Each half of the items is two rows, whose sums are made
 * one slab of weight at a time. A left slab meets only the right slab that completes the capacity,
 * and a pair that reaches the target lands in a narrow window, so bitmaps discard nearly all sums.
 */
#ifndef PN_DP_FOUR_ROW_JOIN_H
#define PN_DP_FOUR_ROW_JOIN_H

#include "dp/history.h"

typedef struct pn_four_rows {
    pn_snapshot rows[2][2]; /* each half's shorter row, then its longer one */
    int64_t capacity;       /* with the window, below INT64_MAX */
    int64_t target, bound;  /* a pair of the second value ends the search */
    pn_relaxation linear;   /* of all the items: it gives the window */
} pn_four_rows;

/* The most capacity that a selection worth `target` can leave unused. */
int64_t pn_greatest_slack(const pn_relaxation *linear, int64_t capacity, int64_t target);

/* The best pair of sums, with all the spare capacity on the right: PN_FOUND, PN_NONE, PN_STOPPED or
 * PN_NO_MEMORY. Adds to `sums`. */
pn_outcome pn_join_four_rows(pn_run *run, const pn_four_rows *join, pn_state_pair *best,
                             double *sums);

#endif
