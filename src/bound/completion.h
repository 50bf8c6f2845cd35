/* Completion bounds: what the items outside a sparse row can still add to one of its states. A
 * state (w, v) is dropped if either of these is below the target:
 *
 *     v + U(W - w),                               where U is Dantzig's bound on the outside items;
 *     v + y (W - w) + u k + sum max(r[j], 0),     their cardinality bound (cardinality.h).
 *
 * In the second, the multipliers are the same for all states, but the limit k is each state's own.
 * With u > 0 it is the most outside items that fit in W - w, the lightest first. With u < 0 it is
 * the fewest that bring v to the target, the most valuable first. Both bounds come from prefix
 * sums, in amortised constant time as a row's states go by in order. */
#ifndef PN_COMPLETION_H
#define PN_COMPLETION_H

#include "bound/multipliers.h"
#include "bound/prefix_sums.h"

typedef struct pn_completion {
    int64_t capacity, target;
    pn_prefix_sums ratios; /* the outside items, in the greedy order */
    /* Unless u is 0: the lightest first if it is positive, else the most valuable. */
    pn_prefix_sums counts;
    pn_multipliers multipliers;
    pn_wide gains; /* sum max(r[j], 0), scaled */
} pn_completion;

/* One thread's place as it goes through a row's states in order. */
typedef struct pn_scan {
    pn_cursor ratios, counts;
    int64_t reachable;  /* the best that a state seen so far is worth, completed greedily */
    uint64_t pruned[2]; /* states dropped by the linear and by the cardinality bound */
} pn_scan;

/* `by_ratio` is sorted, and its ids are the items' places in the order of weight. False if memory
 * runs out or the run halts. */
bool pn_completion_begin(pn_run *run, pn_completion *completion, const pn_item *by_ratio, size_t n,
                         int64_t capacity, int64_t target);
void pn_completion_end(pn_run *run, pn_completion *completion);

/* The item joins the row. */
void pn_completion_remove(pn_completion *completion, const pn_item *item, size_t place);

/* Moves the cursors to a row's lightest state, where the next pass will start. */
void pn_completion_rewind(pn_completion *completion, pn_state lightest);

static inline pn_scan pn_scan_of(const pn_completion *completion) {
    return (pn_scan){.ratios = completion->ratios.cursor, .counts = completion->counts.cursor};
}

/* Tallies the scan, and raises `reachable` to its own; other scans may too if it is `shared`. */
void pn_scan_end(pn_run *run, const pn_scan *scan, int64_t *reachable, bool shared);

/* Drops the states that cannot reach the target, and returns how many are left. The states must
 * fit, and ascend in both weight and value. */
size_t pn_completion_filter(const pn_completion *completion, pn_scan *scan, pn_state *states,
                            size_t length);

/* Chooses the multipliers of the cardinality bound to suit the state with the highest bound.
 * `outside` is the range of `by_weight` that has not joined the row. False, leaving the bound as it
 * was, if it is of no use. */
bool pn_completion_tune(pn_run *run, pn_completion *completion, const pn_item *by_weight,
                        pn_block outside, const pn_state *states, size_t length);

#endif
