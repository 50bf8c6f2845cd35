/* Chooses between a sweep and a search of each budget, sweeps, and thins the points. */
#include "search/frontier.h"

#include "dp/form.h"
#include "dp/option_sweep.h"
#include "presolve/divisor.h"
#include "presolve/merge.h"
#include "presolve/substitution.h"
#include "runtime/workspace.h"

#include <string.h>

enum { POINTS_AT_ONCE = 512 }; /* that are read between polls */

typedef struct tracing {
    pn_frontier_problem problem;
    pn_point_store *store;
    void *context;
} tracing;

/* Copies up to POINTS_AT_ONCE points of a row from a place on, and returns how many. They ascend in
 * weight, are counted from the problem's origin, and may be worth no more than the one before. */
typedef size_t point_reader(const void *row, size_t from, pn_state *points);

/* Keeps the last rise within each budget. Returns their number, or PN_HALTED, and writes them if
 * there is somewhere to. */
static size_t thin_points(const pn_frontier_problem *problem, point_reader *read, const void *row,
                          pannier_point *kept) {
    pn_state points[POINTS_AT_ONCE];
    size_t count = 0;
    int64_t last_value = 0;
    int64_t budget = -1;
    for (size_t from = 0, length = 0; (length = read(row, from, points)) > 0; from += length) {
        if (pn_stopped(problem->run))
            return PN_HALTED;
        for (const pn_state *point = points; point < points + length; point++) {
            if (count > 0 && point->value <= last_value)
                continue;
            int64_t weight = problem->origin.weight + point->weight;
            last_value = point->value;
            if (weight > budget) {
                budget = pn_budget_for(problem, weight);
                count++;
            }
            if (kept)
                kept[count - 1] =
                    (pannier_point){.weight = weight, .value = problem->origin.value + last_value};
        }
    }
    return count;
}

static pn_outcome store_points(const tracing *frontier, point_reader *read, const void *row) {
    const pn_frontier_problem *problem = &frontier->problem;
    pn_technique outer = pn_enter(problem->run, PN_RESTORING);
    size_t count = thin_points(problem, read, row, NULL);
    pannier_point *points = count != PN_HALTED ? frontier->store(frontier->context, count) : NULL;
    bool stored = points && thin_points(problem, read, row, points) != PN_HALTED;
    pn_leave(problem->run, outer);
    return stored ? PN_FOUND : pn_failure(problem->run);
}

static size_t read_item_row(const void *row, size_t from, pn_state *points) {
    const pn_sweep *sweep = row;
    size_t length = sweep->form->read(sweep, from, points, POINTS_AT_ONCE);
    for (size_t i = 0; i < length; i++)
        points[i] = (pn_state){.weight = points[i].weight * sweep->sub->weight_unit,
                               .value = pn_whole_value(sweep->sub, points[i].value)};
    return length;
}

/* Only totals matter here, so there is no way back from merging. */
static bool reduce_items(pn_subproblem *knapsack) {
    pn_run *run = knapsack->run;
    pn_technique outer = pn_enter(run, PN_MERGING);
    bool going = pn_merge(knapsack, knapsack->capacity, knapsack->n, NULL) != PN_STOPPED;
    pn_enter(run, PN_DIVISOR);
    going = going && pn_divide(knapsack) != PN_STOPPED;
    pn_leave(run, outer);
    return going && pn_sort_by_weight(run, knapsack->items, knapsack->n);
}

/* At the work limit this returns PN_OPEN, and sweep_groups PN_NO_MEMORY. */
static pn_outcome sweep_items(const tracing *frontier, double work_limit) {
    pn_subproblem *knapsack = frontier->problem.knapsack;
    pn_work_limit limit = {.work = work_limit};
    pn_sweep sweep = pn_single_sweep(knapsack);
    knapsack->sweep_limit = work_limit < INFINITY ? &limit : NULL;
    bool dense = knapsack->run->options.method == PANNIER_METHOD_DENSE;
    pn_outcome outcome =
        reduce_items(knapsack) ? pn_sweep_rows(&sweep, dense ? &pn_dense_form : NULL) : PN_STOPPED;
    if (outcome == PN_FOUND) {
        outcome = store_points(frontier, read_item_row, &sweep);
        pn_release_rows(&sweep);
    }
    knapsack->sweep_limit = NULL;
    return outcome;
}

static size_t read_option_row(const void *row, size_t from, pn_state *points) {
    const pn_option_row *options = row;
    size_t length = pn_min_size(options->list.length - from, POINTS_AT_ONCE);
    for (size_t i = 0; i < length; i++)
        points[i] = (pn_state){.weight = (int64_t)options->list.states[from + i].key,
                               .value = options->list.states[from + i].value};
    return length;
}

static pn_outcome sweep_stages(const tracing *frontier, const pn_stage_order *order,
                               double work_limit) {
    pn_option_row row = {.order = order, .goal = order->goal, .k_best = 1, .most_work = work_limit};
    pn_outcome outcome = pn_sweep_options(&row, NULL, PN_NOTHING)
                             ? store_points(frontier, read_option_row, &row)
                             : pn_failure(order->run);
    pn_option_row_end(&row);
    return outcome;
}

/* An option row flips the groups of a core away from a base selection. With no multipliers every
 * flip is in the core, and with the lightest selection for a base none lowers the weight. */
static pn_outcome sweep_groups(tracing frontier, double work_limit) {
    pn_model model = *frontier.problem.model;
    pn_constraint *weight = &model.constraints[0];
    pn_run *run = model.run;
    pn_technique outer = pn_enter(run, PN_OPTION_ROWS);
    pn_lagrangian lightest = {.totals = {weight->span.least}};
    pn_core core = {.model = &model};
    pn_stage_order order = {0};
    weight->high = frontier.problem.capacity;
    bool ready =
        PN_NEW(run, lightest.base, model.groups) && PN_NEW(run, lightest.least_costs, model.groups);
    for (size_t group = 0; group < model.groups && ready; group++) {
        lightest.base[group] = pn_lightest_assignment(&model, weight->amounts, group);
        lightest.least_costs[group] = 0;
        lightest.value += (int64_t)pn_amount_of(model.values, lightest.base[group]);
    }
    frontier.problem.origin =
        (pn_state){.weight = (int64_t)weight->span.least, .value = lightest.value};
    ready = ready && pn_list_core(&model, &lightest, 0, SIZE_MAX, INT64_MAX, &core) &&
            pn_order_stages(&core, &order);
    pn_outcome outcome = ready ? sweep_stages(&frontier, &order, work_limit) : pn_failure(run);
    pn_stage_order_end(&order);
    pn_core_end(&core);
    PN_DELETE(run, lightest.base, model.groups);
    PN_DELETE(run, lightest.least_costs, model.groups);
    pn_leave(run, outer);
    return outcome;
}

typedef struct searched_row {
    pn_state *points;
    size_t count;
} searched_row;

static size_t read_searched_row(const void *row, size_t from, pn_state *points) {
    const searched_row *searched = row;
    size_t length = pn_min_size(searched->count - from, POINTS_AT_ONCE);
    memcpy(points, searched->points + from, length * sizeof *points);
    return length;
}

static pn_outcome search_each_budget(const tracing *frontier) {
    pn_run *run = frontier->problem.run;
    searched_row row = {0};
    bool found = PN_NEW(run, row.points, run->options.points) &&
                 pn_search_budgets(&frontier->problem, row.points, &row.count);
    pn_outcome outcome = found ? store_points(frontier, read_searched_row, &row) : pn_failure(run);
    PN_DELETE(run, row.points, run->options.points);
    return outcome;
}

/* The work after which a sweep gives way: what searches of easy budgets would take. It is infinite
 * if the budgets are not few, or the caller wants dense rows. */
static double sweep_work_limit(const pn_frontier_problem *problem, double n) {
    const pannier_options *options = &problem->run->options;
    if (options->points == 0 || options->points > (uint64_t)problem->capacity ||
        (problem->knapsack && options->method == PANNIER_METHOD_DENSE))
        return INFINITY;
    return (double)options->points * (pn_tuning.budget_work + n) *
           (problem->knapsack ? 1 : pn_tuning.start_work);
}

static pn_outcome trace(const tracing *frontier) {
    const pn_frontier_problem *problem = &frontier->problem;
    double n = (double)(problem->knapsack ? problem->knapsack->n : problem->model->n);
    double work_limit = sweep_work_limit(problem, n);
    pn_outcome outcome = work_limit < pn_tuning.sweep_item_work * n ? PN_OPEN
                         : problem->knapsack ? sweep_items(frontier, work_limit)
                                             : sweep_groups(*frontier, work_limit);
    bool gave_way = work_limit < INFINITY && (outcome == PN_OPEN || outcome == PN_NO_MEMORY);
    return !gave_way ? outcome : problem->knapsack ? search_each_budget(frontier) : PN_OPEN;
}

/* A model with no groups is traced as a 0/1 knapsack. */
pn_outcome pn_trace_frontier(pn_frontier_problem problem, pn_point_store *store, void *context) {
    tracing frontier = {.problem = problem, .store = store, .context = context};
    const pn_model *model = problem.model;
    assert(!model != !problem.knapsack);
    if (!model || model->groups < model->n)
        return trace(&frontier);
    pn_substitution substitution = {.model = model, .side = 1};
    pn_outcome outcome = pn_substitute(&substitution);
    assert(outcome != PN_NONE);
    if (outcome == PN_FOUND) {
        frontier.problem.origin = (pn_state){.weight = (int64_t)model->constraints[0].span.least,
                                             .value = substitution.value_offset};
        frontier.problem.model = NULL;
        frontier.problem.knapsack = &substitution.knapsack;
    }
    if (outcome == PN_FOUND || outcome == PN_OPEN) /* if too large for the leaf, as a model */
        outcome = trace(&frontier);
    pn_substitution_end(&substitution);
    return outcome;
}
