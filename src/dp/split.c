#include "dp/split.h"

#include "dp/base_case.h"
#include "dp/kernel.h"
#include "presolve/fix.h"
#include "runtime/workspace.h"

#include <math.h>

/* Drops the items that do not fit, which are the last. */
static pn_outcome take_stock(pn_subproblem *sub) {
    size_t n = 0;
    for (size_t span = sub->n; span > 0; span /= 2)
        n += sub->items[n + span / 2].weight <= sub->capacity ? span - span / 2 : 0;
    sub->n = n;
    return pn_sum(sub->run, sub->items, n, &sub->total) ? pn_solve_base_case(sub) : PN_STOPPED;
}

/* The break is found in a copy, so that the items stay sorted. */
static bool find_break(const pn_subproblem *sub, pn_item *copy, pn_break *found) {
    return pn_copy_numbered(sub->run, copy, sub->items, sub->n, 0) &&
           pn_find_break(sub->run, copy, sub->n, sub->total, sub->capacity, found);
}

/* Fixes what the linear bound can. If that leaves it open, the copy has the rest in greedy order.
 */
static pn_outcome reduce(pn_subproblem *sub, pn_item *copy, pn_break *found) {
    size_t n = sub->n;
    if (!find_break(sub, copy, found))
        return PN_STOPPED;
    pn_multipliers prices = pn_multipliers_at(&found->item);
    pn_wide margin = pn_linear_gap(found, pn_needed(sub));
    pn_outcome outcome = margin < 0 ? PN_NONE : pn_fix_by_reduced_cost(sub, &prices, margin);
    if (outcome != PN_OPEN || (outcome = pn_solve_base_case(sub)) != PN_OPEN)
        return outcome;
    if (sub->n < n && !find_break(sub, copy, found))
        return PN_STOPPED;
    if (pn_linear_gap(found, pn_needed(sub)) < 0)
        return PN_NONE;
    bool sorted = pn_sort_by_ratio(sub->run, copy, found->count) &&
                  pn_sort_by_ratio(sub->run, copy + found->count, sub->n - found->count);
    return sorted ? PN_OPEN : PN_STOPPED;
}

static pn_outcome bound_items(pn_sweep *sweep) {
    pn_subproblem *sub = sweep->sub;
    sweep->by_ratio_room = sub->n;
    if (!PN_NEW(sub->run, sweep->by_ratio, sub->n))
        return PN_NO_MEMORY;
    pn_outcome outcome = reduce(sub, sweep->by_ratio, &sweep->found);
    if (outcome == PN_OPEN)
        sweep->greatest_value = pn_linear_bound(&sweep->found);
    return outcome;
}

const pn_policy pn_pruning_policy = {.bound = bound_items};

/* Here the linear bound only narrows the cells. It is never below the average. */
static pn_outcome bound_cells(pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub;
    double average = (double)sub->total.value * (double)sub->capacity / (double)sub->total.weight;
    if (sub->capacity <= pn_tuning.narrowing_cells ||
        pn_cell_bytes(sub->total.value / 2) <= pn_cell_bytes((int64_t)fmin(average, 0x1p62)))
        return PN_OPEN;
    pn_item *copy = NULL;
    bool found = PN_NEW(sub->run, copy, sub->n) && find_break(sub, copy, &sweep->found);
    PN_DELETE(sub->run, copy, sub->n);
    if (!found)
        return pn_failure(sub->run);
    sweep->greatest_value = pn_linear_bound(&sweep->found);
    return PN_OPEN;
}

const pn_policy pn_dense_policy = {
    .bound = bound_cells, .form = &pn_dense_form, .halves_fit_together = true};

pn_outcome pn_split(const pn_policy *policy, pn_subproblem *sub, pn_halves *halves, double *work) {
    pn_outcome outcome = take_stock(sub);
    halves->sides[0] = halves->sides[1] = pn_part_of(sub, NULL, 0, (pn_state){0, 0}, 0);
    halves->exact = true;
    if (outcome != PN_OPEN)
        return outcome;
    pn_sweep sweep = {.sub = sub, .row_count = 2, .greatest_value = INT64_MAX};
    outcome = policy->bound(&sweep);
    if (outcome == PN_OPEN && (outcome = pn_sweep_rows(&sweep, policy->form)) == PN_FOUND)
        outcome = pn_join_rows(&sweep, halves);
    PN_DELETE(sub->run, sweep.by_ratio, sweep.by_ratio_room);
    *work += sweep.work;
    return outcome;
}
