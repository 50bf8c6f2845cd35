/* The join of four rows (Schroeppel and Shamir, 1981), in time 2^(n / 2) and memory 2^(n / 4).
 *
 * Each half of the items is two short rows, and the half's states are the sums of a state from
 * each. Those are never all stored. Where the original draws them in order from a heap, here they
 * are made one interval of weight at a time (sum_interval.h). A selection that reaches the target
 * leaves little slack, so a left interval pairs only with the right interval that completes the
 * capacity. Ranges of intervals are independent tasks. */
#ifndef PN_DP_FOUR_ROW_JOIN_H
#define PN_DP_FOUR_ROW_JOIN_H

#include "dp/history.h"

typedef struct pn_four_rows {
    pn_snapshot rows[2][2]; /* each half's outer row, then its inner one, which is longer */
    int64_t capacity;       /* with the greatest slack, below INT64_MAX */
    int64_t target;
    int64_t bound;         /* a pair of this value ends the search */
    pn_relaxation linear;  /* of all the items */
    size_t most_intervals; /* in memory at once, one for each running task */
} pn_four_rows;

/* The most capacity that a selection worth z can leave unused. With slack s it is worth at most
 * L(y) - y s, so s <= (L(y) - z) / y. */
int64_t pn_greatest_slack(const pn_relaxation *linear, int64_t capacity, int64_t target);

/* The best pair of sums, with all the spare capacity on the right: PN_FOUND, PN_NONE, PN_STOPPED or
 * PN_NO_MEMORY. Adds to `sums`. */
pn_outcome pn_join_four_rows(pn_run *run, const pn_four_rows *rows, pn_state_pair *best,
                             double *sums);

#endif
