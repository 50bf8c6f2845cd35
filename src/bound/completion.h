/* The completion bound: what the items outside a sparse row can still add to its states. A state is
 * dropped when the linear relaxation of those items, or their cardinality bound, cannot bring it to
 * the target. */
#ifndef PN_COMPLETION_H
#define PN_COMPLETION_H

#include "bound/multipliers.h"
#include "bound/prefix_sums.h"

typedef struct pn_completion {
    int64_t capacity, target;
    pn_prefix_sums ratios;
    /* With a price on items: the lightest first if it is positive, else the most valuable. */
    pn_prefix_sums counts;
    pn_multipliers multipliers;
    pn_wide gains; /* the outside items' positive reduced costs */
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
    return (pn_scan){completion->ratios.cursor, completion->counts.cursor};
}

/* Tallies the scan, and raises `reachable` to its own; other scans may too if it is `shared`. */
void pn_scan_end(pn_run *run, const pn_scan *scan, int64_t *reachable, bool shared);

/* Drops hopeless states, which must be ascending and fit. Returns how many are left. */
size_t pn_completion_filter(const pn_completion *completion, pn_scan *scan, pn_state *states,
                            size_t length);

/* Tunes the cardinality bound for the most promising of some states. `outside` is the range of
 * `by_weight` that has not joined the row. False, leaving the bound as it was, if it is of no use.
 */
bool pn_completion_tune(pn_run *run, pn_completion *completion, const pn_item *by_weight,
                        pn_block outside, const pn_state *states, size_t length);

#endif
