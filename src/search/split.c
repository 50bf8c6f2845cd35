#include "search/split.h"

#include "bound/greedy.h"
#include "reduce/open.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum {
    SPARSE_ALLOWANCE = 6 << 20 /* bytes that sparse rows may hold beyond twice the dense ones */
};

typedef struct subset {
    int64_t value;
    unsigned bits;
} subset;

static subset best_subset(const pn_item *items, size_t from, size_t n, int64_t room) {
    subset best = {0, 0};
    for (size_t i = from; i < n && items[i].weight <= room; i++) {
        subset rest = best_subset(items, i + 1, n, room - items[i].weight);
        if (rest.value + items[i].value > best.value)
            best = (subset){rest.value + items[i].value, rest.bits | 1U << i};
    }
    return best;
}

/* Drops the items that do not fit. True if the rest all fit, or are few enough to enumerate. */
static bool settle(pn_node *node, uint8_t *taken, pn_total *total, pn_outcome *outcome) {
    while (node->n > 0 && node->items[node->n - 1].weight > node->capacity)
        node->n--;
    *total = pn_total_of(node->items, node->n);
    int64_t value = total->value;
    if (total->weight <= node->capacity) {
        pn_take_all(node->items, node->n, taken);
    } else if (node->n <= pn_tuning.leaf_items) {
        subset best = best_subset(node->items, 0, node->n, node->capacity);
        for (size_t i = 0; i < node->n; i++)
            taken[node->items[i].id] = best.bits >> i & 1;
        value = best.value;
    } else {
        return false;
    }
    *outcome = value >= node->target ? PN_FOUND : PN_NONE;
    return true;
}

/* The narrowest lane that holds either half's total, or `bound`. */
static int lane_bytes(const pn_node *node, int64_t bound) {
    int64_t halves[2] = {0, 0};
    for (size_t i = 0; i < node->n; i++)
        halves[i % 2] += node->items[i].value;
    return pn_lane_bytes(pn_min(bound, pn_max(halves[0], halves[1])));
}

static void find_break(pn_run *run, const pn_node *node, pn_item *copy, pn_break *found) {
    for (size_t i = 0; i < node->n; i++) {
        node->items[i].note = (uint32_t)i;
        copy[i] = node->items[i];
    }
    pn_find_break(run, copy, node->n, pn_total_of(copy, node->n), node->capacity, found);
}

/* The linear bound narrows the lanes here, and does nothing else. It is never below the average. */
static pn_outcome split_plain(pn_run *run, const pn_node *node, pn_total total, pn_node halves[2]) {
    int lanes = lane_bytes(node, INT64_MAX);
    pn_item *copy = NULL;
    double average = (double)total.value * (double)node->capacity / (double)total.weight;
    if (lanes > pn_lane_bytes((int64_t)fmin(average, 0x1p62)) && node->capacity > 1024 &&
        PN_NEW(run, copy, node->n)) {
        pn_break found;
        find_break(run, node, copy, &found);
        lanes = lane_bytes(node, pn_linear_bound(&found));
        PN_DELETE(run, copy, node->n);
    }
    pn_window window = {.capacity = node->capacity, .surplus = total.weight - node->capacity};
    return pn_split_dense(run, node, &window, lanes, halves);
}

/* The most weight that can change on one side of the break: the nearest items are the cheapest. */
static pn_wide reach(const pn_item *nearest, size_t n, ptrdiff_t direction, const pn_break *found,
                     pn_wide gap) {
    pn_prices prices = pn_prices_at(&found->item);
    pn_wide weight = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)n && gap >= 0; i++) {
        weight += nearest[i * direction].weight;
        gap -= pn_abs(pn_reduced_cost(&prices, &nearest[i * direction]));
    }
    return weight;
}

/* Sparse rows go first, for as long as dense ones would take. */
static pn_outcome split_bounded(pn_run *run, pn_node *node, pn_total total, const pn_item *by_ratio,
                                const pn_break *found, uint8_t *taken, pn_node halves[2]) {
    pn_wide gap = pn_linear_margin(found, node->target);
    size_t richer = found->count;
    pn_window window = {node->capacity, total.weight - node->capacity, &found->item,
                        reach(by_ratio + richer - 1, richer, -1, found, gap),
                        reach(by_ratio + richer, node->n - richer, 1, found, gap)};
    int lanes = lane_bytes(node, pn_linear_bound(found));
    double dense_bytes = lanes * fmin(2 * (double)node->capacity, (double)total.weight);
    double dense_states =
        pn_dense_cells(&window, node->items, node->n, 2) * lanes / pn_tuning.state_bytes;
    /* A budget that has run out still leaves a share that dense rows will hardly notice. */
    pn_allowance allowance = {fmin(fmax(node->budget, dense_states / 16), dense_states),
                              1.5 * dense_bytes + SPARSE_ALLOWANCE, dense_states / 3};
    pn_outcome outcome = pn_split_sparse(run, node, by_ratio, allowance, taken, halves);
    if (outcome == PN_FOUND || outcome == PN_NONE)
        return outcome;
    bool gave_way = outcome == PN_TOO_FULL;
    outcome = pn_split_dense(run, node, &window, lanes, halves);
    if (outcome != PN_NO_MEMORY || !gave_way || !pn_sort_by_weight(run, node->items, node->n) ||
        pn_stopped(run))
        return outcome;
    /* Dense rows would be faster, but they do not fit. */
    return pn_split_sparse(run, node, by_ratio, (pn_allowance){INFINITY, INFINITY, INFINITY}, taken,
                           halves);
}

/* Fixes what the linear bound can, then splits what is left. */
static pn_outcome split_pruned(pn_run *run, pn_node *node, pn_item *copy, uint8_t *taken,
                               pn_node halves[2]) {
    pn_break found;
    find_break(run, node, copy, &found);
    pn_prices prices = pn_prices_at(&found.item);
    pn_wide gap = pn_linear_margin(&found, node->target);
    if (gap < 0)
        return PN_NONE;
    pn_open open = {node->items, node->n, node->capacity, .value_unit = 1, .taken = taken};
    pn_fix_costly(&open, &prices, gap);
    *node = (pn_node){open.items, open.n, (int64_t)open.capacity,
                      pn_open_target(&open, node->target), node->budget};
    pn_total total;
    pn_outcome outcome = PN_NONE;
    if (settle(node, taken, &total, &outcome))
        return outcome;
    find_break(run, node, copy, &found);
    if (pn_linear_margin(&found, node->target) < 0)
        return PN_NONE;
    if (!pn_sort_by_ratio(run, copy, found.count) ||
        !pn_sort_by_ratio(run, copy + found.count, node->n - found.count))
        return PN_NO_MEMORY;
    return split_bounded(run, node, total, copy, &found, taken, halves);
}

pn_outcome pn_split(pn_run *run, pn_node node, bool pruning, uint8_t *taken, pn_node halves[2]) {
    pn_total total;
    pn_outcome outcome = PN_NO_MEMORY;
    halves[0] = halves[1] = (pn_node){0};
    if (settle(&node, taken, &total, &outcome))
        return outcome;
    if (!pruning)
        return split_plain(run, &node, total, halves);
    size_t n = node.n;
    pn_item *copy = NULL;
    if (PN_NEW(run, copy, n))
        outcome = split_pruned(run, &node, copy, taken, halves);
    PN_DELETE(run, copy, n);
    return outcome;
}
