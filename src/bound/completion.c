/* Filters the states of a row by the two completion bounds, and chooses the multipliers of the
 * second. */
#include "bound/completion.h"

#include "bound/cardinality.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <string.h>

enum { BLOCK = 16 };

bool pn_completion_begin(pn_run *run, pn_completion *completion, const pn_item *by_ratio, size_t n,
                         int64_t capacity, int64_t target) {
    *completion = (pn_completion){.capacity = capacity, .target = target};
    return pn_prefix_sums_build(run, &completion->ratios, by_ratio, n, n, false);
}

void pn_completion_end(pn_run *run, pn_completion *completion) {
    pn_prefix_sums_free(run, &completion->ratios);
    pn_prefix_sums_free(run, &completion->counts);
}

void pn_completion_remove(pn_completion *completion, const pn_item *item, size_t place) {
    pn_prefix_sums_remove(&completion->ratios, place);
    if (completion->multipliers.per_item != 0) {
        pn_wide cost = pn_reduced_cost(&completion->multipliers, item);
        completion->gains -= cost > 0 ? cost : 0;
        pn_prefix_sums_remove(&completion->counts, place);
    }
}

/* The most outside items that fit beside a state, or the fewest that bring it to the target. */
static inline int64_t count_for(const pn_completion *completion, pn_cursor *cursor,
                                pn_state state) {
    if (completion->multipliers.per_item > 0) {
        pn_prefix_sums_seek(&completion->counts, cursor, completion->capacity - state.weight);
        return cursor->count;
    }
    if (state.value >= completion->target)
        return 0;
    pn_prefix_sums_seek(&completion->counts, cursor, completion->target - state.value - 1);
    return cursor->count + 1;
}

/* (the state's cardinality bound - target) * scale. A state beyond the target counts as just at it,
 * and still passes. So the first term is in (-2^126, 0] and the second in [0, 2^126), and sum_gains
 * keeps each of the others within +-2^124. */
static inline pn_wide count_gap(const pn_completion *completion, pn_cursor *cursor,
                                pn_state state) {
    const pn_multipliers *multipliers = &completion->multipliers;
    return (pn_wide)pn_min(state.value - completion->target, 0) * multipliers->scale +
           (pn_wide)(completion->capacity - state.weight) * multipliers->per_weight +
           multipliers->per_item * count_for(completion, cursor, state) + completion->gains;
}

void pn_completion_rewind(pn_completion *completion, pn_state lightest) {
    pn_prefix_sums_seek(&completion->ratios, &completion->ratios.cursor,
                        completion->capacity - lightest.weight);
    if (completion->multipliers.per_item != 0)
        count_for(completion, &completion->counts.cursor, lightest);
}

/* One linear piece of U: a prefix of the outside items, and a fraction of the next entry. The
 * prefix fits beside states that weigh at most `heaviest`, and leaves them `needed` to be worth. A
 * state passes if
 *
 *     value + (heaviest - weight) * gain / size >= needed.
 */
typedef struct line {
    int64_t heaviest, needed, size, gain;
} line;

static inline bool passes(line l, int64_t weight, int64_t value) {
    return (pn_wide)(l.heaviest - weight) * l.gain >= (pn_wide)(l.needed - value) * l.size;
}

/* Consecutive states share a linear piece. A whole block of them passes if its least value would at
 * its greatest weight. */
static size_t filter_by_ratio(const pn_completion *completion, pn_scan *scan, pn_state *states,
                              size_t length) {
    pn_cursor cursor = scan->ratios;
    pn_state *out = states;
    for (const pn_state *next = states, *end = states + length; next < end;) {
        pn_prefix_sums_seek(&completion->ratios, &cursor, completion->capacity - next->weight);
        const pn_prefix_entry *entry = &completion->ratios.entries[cursor.at];
        line l = {.heaviest = completion->capacity - cursor.size,
                  .needed = completion->target - cursor.gain,
                  .size = entry->size,
                  .gain = entry->gain};
        int64_t value = 0;
        do {
            const pn_state *stop = end - next > BLOCK ? next + BLOCK : end;
            if (stop[-1].weight <= l.heaviest && passes(l, stop[-1].weight, next->value)) {
                value = stop[-1].value;
                if (out != next)
                    memmove(out, next, (size_t)(stop - next) * sizeof *out);
                out += stop - next;
                next = stop;
            }
            for (; next < stop && next->weight <= l.heaviest; next++) {
                pn_state state = *next; /* a load after the store would wait for its address */
                value = state.value;
                *out = state;
                out += passes(l, state.weight, value);
            }
        } while (next < end && next->weight <= l.heaviest);
        scan->reachable = pn_max(scan->reachable, value + cursor.gain);
    }
    scan->ratios = cursor;
    return (size_t)(out - states);
}

size_t pn_completion_filter(const pn_completion *completion, pn_scan *scan, pn_state *states,
                            size_t length) {
    size_t given = length;
    length = filter_by_ratio(completion, scan, states, length);
    scan->pruned[0] += given - length;
    if (completion->multipliers.per_item == 0)
        return length;
    const pn_completion local = *completion; /* so that stores to the states cannot alias it */
    pn_cursor cursor = scan->counts;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        pn_state state = states[i];
        states[kept] = state;
        kept += count_gap(&local, &cursor, state) >= 0;
    }
    scan->counts = cursor;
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

static pn_state highest_state(const pn_completion *completion, const pn_state *states,
                              size_t length) {
    pn_scan scan = pn_scan_of(completion);
    pn_state best = states[0];
    double highest = -1;
    for (size_t i = 0; i < length; i++) {
        double bound = 0;
        if (completion->multipliers.per_item != 0) {
            bound = (double)count_gap(completion, &scan.counts, states[i]);
        } else {
            int64_t room = completion->capacity - states[i].weight;
            pn_prefix_sums_seek(&completion->ratios, &scan.ratios, room);

            bound = (double)(states[i].value + scan.ratios.gain) +
                    pn_fractional_gain(&completion->ratios, &scan.ratios, room);
        }
        if (bound > highest) {
            highest = bound;
            best = states[i];
        }
    }
    return best;
}

/* Sums the positive reduced costs. False if count_gap could overflow with these multipliers: it
 * needs both that sum and |per_item| (n + 1) to be at most 2^124. */
static bool sum_gains(pn_run *run, const pn_multipliers *multipliers, const pn_item *items,
                      size_t n, pn_wide *sum) {
    const pn_wide most = (pn_wide)1 << 124;
    *sum = 0;
    for (size_t i = 0; i < n; i++) {
        pn_wide cost = pn_reduced_cost(multipliers, &items[i]);
        if (cost > most - *sum || pn_stopped_at(run, i))
            return false;
        *sum += cost > 0 ? cost : 0;
    }
    return pn_abs(multipliers->per_item) < most / (pn_wide)(n + 1);
}

/* A state does not say how many items it has, so only a limit that the items themselves impose is
 * of use: no more fit than the greedy prefix has, or so few cannot reach the target. */
static bool find_outside_multipliers(pn_run *run, const pn_item *outside, pn_item *copy, size_t n,
                                     pn_state wanted, pn_multipliers *multipliers) {
    pn_break prefix;
    pn_total total;
    pn_total lightest;
    multipliers->per_item = 0;
    if (!pn_sum(run, outside, n, &total) || total.weight <= wanted.weight ||
        !pn_copy_numbered(run, copy, outside, n, 0) ||
        !pn_find_break(run, copy, n, total, wanted.weight, &prefix) ||
        !pn_sum(run, outside, prefix.count + 1, &lightest))
        return false;
    pn_count_problem problem = {
        .items = outside, .n = n, .capacity = wanted.weight, .prefix = &prefix};
    if (lightest.weight > wanted.weight)
        pn_find_count_multipliers(run, &problem, PN_AT_MOST, prefix.count, multipliers);
    else if (pn_cut_by_value(run, copy, n, wanted.value - 1) >= prefix.count && !run->halted)
        pn_find_count_multipliers(run, &problem, PN_AT_LEAST, prefix.count + 1, multipliers);
    return multipliers->per_item != 0;
}

bool pn_completion_tune(pn_run *run, pn_completion *completion, const pn_item *by_weight,
                        pn_block outside, const pn_state *states, size_t length) {
    pn_state state = highest_state(completion, states, length);
    pn_state wanted = {.weight = completion->capacity - state.weight,
                       .value = completion->target - state.value};
    const pn_item *items = by_weight + outside.from;
    size_t n = outside.to - outside.from;
    pn_item *copy = NULL;
    pn_multipliers multipliers;
    pn_wide gains = 0;
    pn_prefix_sums counts;
    bool tuned = wanted.value > 0 && PN_NEW(run, copy, n) &&
                 find_outside_multipliers(run, items, copy, n, wanted, &multipliers) &&
                 sum_gains(run, &multipliers, items, n, &gains) &&
                 pn_copy_numbered(run, copy, items, n, outside.from) &&
                 (multipliers.per_item > 0 || pn_sort_by_value(run, copy, n)) &&
                 pn_prefix_sums_build(run, &counts, copy, n, completion->ratios.ids,
                                      multipliers.per_item < 0);
    PN_DELETE(run, copy, n);
    if (!tuned)
        return false;
    pn_prefix_sums_free(run, &completion->counts);
    completion->counts = counts;
    completion->multipliers = multipliers;
    completion->gains = gains;
    return true;
}
