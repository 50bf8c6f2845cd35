/* Filters a block of states by each bound in turn, one linear piece at a time. */
#include "dp/sparse_filter.h"

#include "dp/kernel.h"
#include "runtime/stats.h"

#include <string.h>

enum { STRIDE = 16 /* a piece with fewer states is not worth vectors, or a test of its corners */ };

static inline bool is_on(const pn_bound_piece *piece, pn_state state) {
    return state.weight <= piece->last.weight && state.value <= piece->last.value;
}

/* For states that are all on the piece. They all pass if their least value would at their greatest
 * weight, and all fail if their greatest value would at their least weight. */
static pn_state *filter_stretch(const pn_bound_piece *piece, pn_stretch states, pn_state *out) {
    size_t length = (size_t)(states.end - states.at);
    pn_state first = states.at[0];
    pn_state last = states.end[-1];
    if (pn_reaches_target(piece, (pn_state){.weight = last.weight, .value = first.value})) {
        if (out != states.at)
            memmove(out, states.at, length * sizeof *out);
        return out + length;
    }
    if (!pn_reaches_target(piece, (pn_state){.weight = first.weight, .value = last.value}))
        return out;
    const pn_kernel *kernel = pn_kernel_chosen();
    if (kernel->filter_states) {
        out = kernel->filter_states(piece, &states, out);
    } else if (length / 2 >= STRIDE) {
        const pn_state *middle = states.at + length / 2;
        out = filter_stretch(piece, (pn_stretch){.at = states.at, .end = middle}, out);
        return filter_stretch(piece, (pn_stretch){.at = middle, .end = states.end}, out);
    }
    const pn_bound_piece own = *piece; /* so that stores to the states cannot alias it */
    for (; states.at < states.end; states.at++) {
        pn_state state = *states.at;
        *out = state;
        out += pn_reaches_target(&own, state);
    }
    return out;
}

/* Filters the states at the front that are on the piece, and moves past them. The first is one.
 * Sets `value` to that of the last. */
static inline pn_state *filter_piece(pn_bound_piece piece, pn_stretch *states, pn_state *out,
                                     int64_t *value) {
    const pn_state *next = states->at;
    while (states->end - next >= STRIDE && is_on(&piece, next[STRIDE - 1]))
        next += STRIDE;
    if (next > states->at) {
        const pn_bound_piece copy = piece; /* which lets the piece stay in registers */
        *value = next[-1].value;
        out = filter_stretch(&copy, (pn_stretch){.at = states->at, .end = next}, out);
    }
    for (; next < states->end && is_on(&piece, *next); next++) {
        pn_state state = *next; /* a load after the store would wait for its address */
        *value = state.value;
        *out = state;
        out += pn_reaches_target(&piece, state);
    }
    states->at = next;
    return out;
}

static size_t filter_by_ratio(const pn_completion *completion, pn_scan *scan, pn_state *states,
                              size_t length) {
    pn_cursor cursor = scan->ratios;
    pn_state *out = states;
    for (pn_stretch rest = {.at = states, .end = states + length}; rest.at < rest.end;) {
        int64_t value = 0;
        out = filter_piece(pn_linear_piece(completion, &cursor, *rest.at), &rest, out, &value);
        scan->reachable = pn_max(scan->reachable, value + cursor.gain);
    }
    scan->ratios = cursor;
    return (size_t)(out - states);
}

static size_t filter_by_count(const pn_completion *completion, pn_scan *scan, pn_state *states,
                              size_t length) {
    pn_cursor cursor = scan->counts;
    pn_state *out = states;
    for (pn_stretch rest = {.at = states, .end = states + length}; rest.at < rest.end;) {
        int64_t value = 0;
        out = filter_piece(pn_cardinality_piece(completion, &cursor, *rest.at), &rest, out, &value);
    }
    scan->counts = cursor;
    return (size_t)(out - states);
}

size_t pn_completion_filter(const pn_completion *completion, pn_scan *scan, pn_state *states,
                            size_t length) {
    size_t given = length;
    length = filter_by_ratio(completion, scan, states, length);
    scan->pruned[0] += given - length;
    if (completion->multipliers.per_item == 0)
        return length;
    size_t kept = filter_by_count(completion, scan, states, length);
    scan->pruned[1] += length - kept;
    return kept;
}

void pn_scan_end(pn_run *run, const pn_scan *scan, int64_t *reachable, bool shared) {
    pn_tally_for(run, PN_LINEAR_BOUND, PN_PRUNED, scan->pruned[0]);
    pn_tally_for(run, PN_CARDINALITY_BOUND, PN_PRUNED, scan->pruned[1]);
    if (shared)
        pn_lock(run);
    *reachable = pn_max(*reachable, scan->reachable);
    if (shared)
        pn_unlock(run);
}
