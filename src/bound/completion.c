/* Keeps the two completion bounds up to date, and chooses the multipliers of the second. */
#include "bound/completion.h"

#include "bound/cardinality.h"
#include "runtime/workspace.h"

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

void pn_completion_rewind(pn_completion *completion, pn_state lightest) {
    pn_prefix_sums_seek(&completion->ratios, &completion->ratios.cursor,
                        completion->capacity - lightest.weight);
    if (completion->multipliers.per_item != 0)
        pn_cardinality_piece(completion, &completion->counts.cursor, lightest);
}

/* (the state's cardinality bound - target) * scale. A state beyond the target counts as just at it,
 * so that the difference fits. */
static pn_wide count_gap(const pn_completion *completion, pn_cursor *cursor, pn_state state) {
    pn_bound_piece piece = pn_cardinality_piece(completion, cursor, state);
    return (pn_wide)pn_min(state.value, completion->target) * piece.per_value -
           (pn_wide)state.weight * piece.per_weight - piece.least;
}

static pn_state highest_state(const pn_completion *completion, const pn_state *states,
                              size_t length) {
    pn_cursor ratios = completion->ratios.cursor;
    pn_cursor counts = completion->counts.cursor;
    pn_state best = states[0];
    double highest = -1;
    for (size_t i = 0; i < length; i++) {
        double bound = 0;
        if (completion->multipliers.per_item != 0) {
            bound = (double)count_gap(completion, &counts, states[i]);
        } else {
            int64_t room = completion->capacity - states[i].weight;
            pn_prefix_sums_seek(&completion->ratios, &ratios, room);
            bound = (double)(states[i].value + ratios.gain) +
                    pn_fractional_gain(&completion->ratios, &ratios, room);
        }
        if (bound > highest) {
            highest = bound;
            best = states[i];
        }
    }
    return best;
}

/* Sums the positive reduced costs. False if a piece could overflow with these multipliers: it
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
