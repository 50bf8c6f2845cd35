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

/* In the dense method the linear bound only narrows the lanes. It is never below the average. */
static bool bound_may_narrow_lanes(const pn_subproblem *sub) {
    double average = (double)sub->total.value * (double)sub->capacity / (double)sub->total.weight;
    return sub->capacity > pn_tuning.narrowing_cells &&
           pn_cell_bytes(sub->total.value / 2) > pn_cell_bytes((int64_t)fmin(average, 0x1p62));
}

static pn_outcome prepare(pn_sweep *sweep, pn_item *copy, pn_break *found) {
    pn_subproblem *sub = sweep->sub;
    pn_outcome outcome = PN_OPEN;
    if (sub->run->options.method != PANNIER_METHOD_DENSE) {
        outcome = reduce(sub, copy, found);
        sweep->by_ratio = copy;
        sweep->found = found;
    } else if (!bound_may_narrow_lanes(sub)) {
        return PN_OPEN;
    } else if (!find_break(sub, copy, found)) {
        return PN_STOPPED;
    }
    if (outcome == PN_OPEN)
        sweep->greatest_value = pn_linear_bound(found);
    return outcome;
}

pn_outcome pn_split(pn_subproblem *sub, pn_halves *halves, double *work) {
    pn_outcome outcome = take_stock(sub);
    halves->sides[0] = halves->sides[1] = pn_part_of(sub, NULL, 0, (pn_state){0, 0}, 0);
    halves->exact = true;
    if (outcome != PN_OPEN)
        return outcome;
    size_t n = sub->n;
    pn_item *copy = NULL;
    pn_break found;
    pn_sweep sweep = {sub, 2, INT64_MAX};
    outcome = PN_NEW(sub->run, copy, n) ? prepare(&sweep, copy, &found) : PN_NO_MEMORY;
    if (outcome == PN_OPEN && (outcome = pn_sweep_rows(&sweep)) == PN_FOUND)
        outcome = pn_join_rows(&sweep, halves);
    PN_DELETE(sub->run, copy, n);
    *work += sweep.work;
    return outcome;
}
