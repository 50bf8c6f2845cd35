/* The fathoming test of sparse rows: drops the states that a completion bound (bound/completion.h)
 * keeps below the target. */
#ifndef PN_DP_SPARSE_FILTER_H
#define PN_DP_SPARSE_FILTER_H

#include "bound/completion.h"

/* One thread's place as it goes through a row's states in order. */
typedef struct pn_scan {
    pn_cursor ratios, counts;
    int64_t reachable;  /* the best that a state seen so far is worth, completed greedily */
    uint64_t pruned[2]; /* states dropped by the linear and by the cardinality bound */
} pn_scan;

static inline pn_scan pn_scan_of(const pn_completion *completion) {
    return (pn_scan){.ratios = completion->ratios.cursor, .counts = completion->counts.cursor};
}

/* Drops the states that cannot reach the target, and returns how many are left. The states must
 * fit, and ascend in both weight and value. */
size_t pn_completion_filter(const pn_completion *completion, pn_scan *scan, pn_state *states,
                            size_t length);

/* Tallies the scan, and raises `reachable` to its own; other scans may too if it is `shared`. */
void pn_scan_end(pn_run *run, const pn_scan *scan, int64_t *reachable, bool shared);

#endif
