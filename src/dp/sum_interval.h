/* One task's slabs: the sums of two sorted rows within a range, and those that may meet. */
#ifndef PN_DP_SUM_INTERVAL_H
#define PN_DP_SUM_INTERVAL_H

#include "dp/sparse.h"

/* A half of the items. The right one's weights are the capacity less the true ones, so a left sum
 * fits a right one that is no less. */
typedef struct pn_row_pair {
    int64_t *weights[2], *values[2]; /* the outer and the inner row; the inner ends in sentinels */
    size_t lengths[2];
} pn_row_pair;

enum { PN_SUM_STRIDE = 8 /* sums made at once, and so sentinels */ };

typedef struct pn_interval_side {
    const pn_row_pair *half;
    uint32_t *next, *ends; /* for each outer state: its place in the inner row, and in `keys` */
    uint32_t *keys, *kept; /* the sums' weights, roughly; the places of those still in question */
    size_t count, kept_count;
    pn_state *sums;
} pn_interval_side;

typedef struct pn_sum_interval {
    pn_interval_side sides[2];
    size_t room; /* for keys */
    uint64_t *bitmap;
    int bitmap_bits, key_bits;
} pn_sum_interval;

/* Ready for sums from `low` on. False if memory runs out; end it either way. */
bool pn_interval_begin(pn_run *run, pn_sum_interval *interval, const pn_row_pair halves[2],
                       int64_t low);
void pn_interval_end(pn_run *run, pn_sum_interval *interval);

/* Makes the left sums in [low, high), and the right ones up to `window` further. False if they are
 * too many; a narrower slab may then be tried. */
bool pn_interval_fill(pn_sum_interval *interval, int64_t low, int64_t high, int64_t slack);

/* The best pair of those that is within the window, if any is; of several, that with the lightest
 * left sum. The right sum's weight is as in its half. False if memory runs out or the run halts. */
bool pn_interval_join(pn_run *run, pn_sum_interval *interval, pn_state_pair *best);

#endif
