/* The recursion's two policies for 0/1 items. Each subproblem's items are sorted by weight, with
 * equal ones in the order of their ids.
 *
 * A half knows its own optimum from its parent's join. Its gap is therefore as small as can be, and
 * the pruning policy fixes many of its items by reduced cost before any row is swept. */
#include "dp/base_case.h"
#include "dp/form.h"
#include "dp/kernel.h"
#include "dp/policy.h"
#include "presolve/fix.h"
#include "runtime/workspace.h"

#include <math.h>

static size_t item_count(const pn_dp_problem *problem) { return problem->items.n; }

static bool is_small(const pn_dp_problem *problem) {
    return problem->items.n <= pn_tuning.base_case_items;
}

/* First drops the items with w[j] > W, which are the last, and totals the rest. */
static pn_outcome base_case(pn_dp_problem *problem) {
    pn_subproblem *sub = &problem->items;
    size_t n = 0;
    for (size_t span = sub->n; span > 0; span /= 2)
        n += sub->items[n + span / 2].weight <= sub->capacity ? span - span / 2 : 0;
    sub->n = n;
    return pn_sum(sub->run, sub->items, n, &sub->total) ? pn_solve_base_case(sub) : PN_STOPPED;
}

/* The break item is found in a copy, so that the items stay sorted. */
static bool find_break(const pn_subproblem *sub, pn_item *copy, pn_break *found) {
    return pn_copy_numbered(sub->run, copy, sub->items, sub->n, 0) &&
           pn_find_break(sub->run, copy, sub->n, sub->total, sub->capacity, found);
}

/* With y the break item's ratio, no selection reaches z if gap = L(y) - z < 0, and each item with
 * |r[j]| > gap is fixed. If that leaves the subproblem open, the copy has the free items in the
 * greedy order. */
static pn_outcome reduce(pn_subproblem *sub, pn_item *copy, pn_break *found) {
    size_t n = sub->n;
    if (!find_break(sub, copy, found))
        return PN_STOPPED;
    pn_multipliers multipliers = pn_multipliers_at(&found->item);
    pn_wide gap = pn_linear_gap(found, pn_needed(sub));
    pn_outcome outcome = gap < 0 ? PN_NONE : pn_fix_by_reduced_cost(sub, &multipliers, gap);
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

static pn_outcome prepare_pruning(pn_dp_problem *problem, pn_sweep *sweep) {
    pn_subproblem *sub = sweep->sub = &problem->items;
    sweep->by_ratio_room = sub->n;
    if (!PN_NEW(sub->run, sweep->by_ratio, sub->n))
        return PN_NO_MEMORY;
    pn_outcome outcome = reduce(sub, sweep->by_ratio, &sweep->found);
    if (outcome == PN_OPEN)
        sweep->greatest_value = pn_linear_bound(&sweep->found);
    return outcome;
}

const pn_policy pn_pruning_policy = {
    .size = item_count, .is_small = is_small, .base_case = base_case, .prepare = prepare_pruning};

/* Here the linear bound prunes nothing, but may allow narrower cells than a row's total value
 * would. It is at least W (sum v[j]) / (sum w[j]), so it is computed only if that allows them. */
static pn_outcome prepare_dense(pn_dp_problem *problem, pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub = &problem->items;
    double least = (double)sub->total.value * (double)sub->capacity / (double)sub->total.weight;
    if (sub->capacity <= pn_tuning.narrowing_cells ||
        pn_cell_bytes(sub->total.value / 2) <= pn_cell_bytes((int64_t)fmin(least, 0x1p62)))
        return PN_OPEN;
    pn_item *copy = NULL;
    bool found = PN_NEW(sub->run, copy, sub->n) && find_break(sub, copy, &sweep->found);
    PN_DELETE(sub->run, copy, sub->n);
    if (!found)
        return pn_failure(sub->run);
    sweep->greatest_value = pn_linear_bound(&sweep->found);
    return PN_OPEN;
}

/* A dense row is as long as its capacity, and the halves' capacities total their parent's. */
const pn_policy pn_dense_policy = {.size = item_count,
                                   .is_small = is_small,
                                   .base_case = base_case,
                                   .prepare = prepare_dense,
                                   .form = &pn_dense_form,
                                   .halves_fit_together = true};
