/* One interval of weight in the join of four rows: the sums of each half that fall in it, and the
 * best pair of those.
 *
 * The right half's weights are mirrored, to W - w. A left sum l and a mirrored right sum r then
 * make a selection worth having only if l <= r <= l + slack. Each sum gets a key, which is its
 * weight in a unit greater than the slack, so such a pair has key(r) - key(l) in {0, 1}. One side
 * marks those keys in a bitmap, and the other drops its sums that are not marked, as in a semi-join
 * with a Bloom filter. After a few rounds almost none are left, and only those are sorted and
 * paired. */
#ifndef PN_DP_SUM_INTERVAL_H
#define PN_DP_SUM_INTERVAL_H

#include "dp/sparse.h"

/* The two rows of a half, each ascending in weight. The right half's sums are mirrored. */
typedef struct pn_row_pair {
    int64_t *weights[2], *values[2]; /* the outer and the inner row; the inner ends in sentinels */
    size_t lengths[2];
} pn_row_pair;

enum { PN_SUM_STRIDE = 8 /* sums made at once, and so sentinels */ };

typedef struct pn_interval_side {
    const pn_row_pair *half;
    uint32_t *next, *ends; /* for each outer state: its place in the inner row, and in `keys` */
    uint32_t *keys;        /* of the sums, in runs for each outer state */
    uint32_t *kept;        /* the places of the keys that no filter has dropped */
    size_t count, kept_count;
    pn_state *sums; /* of those */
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

/* Makes the left sums in [low, high), and the right ones up to `slack` further. False if they are
 * too many; a narrower interval may then be tried. */
bool pn_interval_fill(pn_sum_interval *interval, int64_t low, int64_t high, int64_t slack);

/* The best pair of those that is within the slack, if any is; of several, that with the lightest
 * left sum. The right sum's weight is mirrored. False if memory runs out or the run halts. */
bool pn_interval_join(pn_run *run, pn_sum_interval *interval, pn_state_pair *best);

#endif
