#include "search/frontier.h"

#include "dp/form.h"
#include "presolve/divisor.h"
#include "presolve/merge.h"
#include "runtime/workspace.h"
#include "search/budgets.h"

#include <string.h>

enum { READ_STATES = 512 };

/* Counts the points, and stores them too if there is somewhere to. PN_HALTED if the run halts. */
static size_t list_points(const pn_sweep *sweep, int64_t capacity, pannier_point *points) {
    const pn_subproblem *sub = sweep->sub;
    pn_state states[READ_STATES];
    size_t count = 0;
    int64_t value = -1;
    int64_t budget = -1;
    for (size_t from = 0, read = 0;
         (read = sweep->form->read(sweep, from, states, READ_STATES)) > 0; from += read) {
        if (pn_stopped(sub->run))
            return PN_HALTED;
        for (const pn_state *state = states; state < states + read; value = state++->value) {
            int64_t weight = state->weight * sub->weight_unit;
            if (state->value == value)
                continue;
            if (weight > budget) {
                budget = pn_budget_for(sub->run->options.points, capacity, weight);
                count++;
            }
            if (points)
                points[count - 1] = (pannier_point){weight, pn_whole_value(sub, state->value)};
        }
    }
    return count;
}

/* Only totals matter here, so there is no way back from merging. */
static bool reduce(pn_subproblem *sub) {
    pn_technique outer = pn_enter(sub->run, PN_MERGING);
    bool going = pn_merge(sub, sub->capacity, sub->n, NULL) != PN_STOPPED;
    pn_enter(sub->run, PN_DIVISOR);
    going = going && pn_divide(sub) != PN_STOPPED;
    pn_leave(sub->run, outer);
    return going && pn_sort_by_weight(sub->run, sub->items, sub->n);
}

static pn_outcome sweep_all(pn_subproblem *sub, int64_t capacity, pn_point_store *store,
                            void *context) {
    pn_sweep sweep = {sub, 1, INT64_MAX};
    bool dense = sub->run->options.method == PANNIER_METHOD_DENSE;
    pn_outcome outcome =
        reduce(sub) ? pn_sweep_rows(&sweep, dense ? &pn_dense_form : NULL) : PN_STOPPED;
    if (outcome != PN_FOUND)
        return outcome;
    pn_technique outer = pn_enter(sub->run, PN_RESTORING);
    size_t count = list_points(&sweep, capacity, NULL);
    pannier_point *points = count != PN_HALTED ? store(context, count) : NULL;
    if (!points || list_points(&sweep, capacity, points) == PN_HALTED)
        outcome = pn_failure(sub->run);
    pn_release_rows(&sweep);
    pn_leave(sub->run, outer);
    return outcome;
}

static pn_outcome search_each(const pn_subproblem *sub, int64_t capacity, pn_point_store *store,
                              void *context) {
    size_t budgets = sub->run->options.points;
    pannier_point *found = NULL;
    pn_outcome outcome = PN_NEW(sub->run, found, budgets)
                             ? pn_search_budgets(sub, capacity, found, budgets)
                             : PN_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < budgets && outcome == PN_FOUND; i++)
        if (count == 0 || found[i].value > found[count - 1].value)
            found[count++] = found[i];
    pannier_point *points = outcome == PN_FOUND ? store(context, count) : NULL;
    if (points)
        memcpy(points, found, count * sizeof *points);
    PN_DELETE(sub->run, found, budgets);
    return points ? PN_FOUND : pn_failure(sub->run);
}

/* The sweep may take as long as searches of easy budgets would. With many items it has no chance.
 */
pn_outcome pn_trace_frontier(pn_subproblem sub, pn_point_store *store, void *context) {
    int64_t capacity = sub.capacity;
    const pannier_options *options = &sub.run->options;
    if (options->points == 0 || options->points > (uint64_t)capacity ||
        options->method == PANNIER_METHOD_DENSE)
        return sweep_all(&sub, capacity, store, context);
    pn_work_limit sweep_limit = {(double)options->points * (pn_tuning.budget_work + (double)sub.n)};
    sub.sweep_limit = &sweep_limit;
    pn_outcome outcome = sweep_limit.work < pn_tuning.sweep_item_work * (double)sub.n
                             ? PN_OPEN
                             : sweep_all(&sub, capacity, store, context);
    return outcome == PN_OPEN || outcome == PN_NO_MEMORY
               ? search_each(&sub, capacity, store, context)
               : outcome;
}
