/* Takes a request through each stage. Only presolve, the search and postsolve ask whether it is
 * plain. */
#include "api/pipeline.h"

#include "api/bound_tightening.h"
#include "api/dominated_options.h"
#include "api/infeasibility.h"
#include "api/linear_input.h"
#include "api/linear_model.h"
#include "api/model_columns.h"
#include "api/postsolve.h"
#include "api/report.h"
#include "api/result.h"
#include "api/verify.h"
#include "leaf/leaf.h"
#include "runtime/stats.h"
#include "search/diverse.h"
#include "search/frontier.h"
#include "search/program_search.h"
#include "search/search.h"

/* The input, and what presolve makes of it. */
typedef struct root_problem {
    pn_input input;
    pn_index_map *map; /* NULL until there is one, and for a plain problem */
    union {
        pn_plain_root plain;
        pn_index_map mapped;
    };
} root_problem;

bool pn_presolve_model(pn_input *input, pn_index_map *map) {
    return pn_index_map_begin(input, map) && pn_remove_dominated_options(map) &&
           pn_tighten_counts(map) && pn_convert_values(map) && pn_set_linear_rules(map, false);
}

static bool presolve(root_problem *root) {
    pn_input *input = &root->input;
    if (input->plain && pn_presolve_simple(input, &root->plain))
        return true;
    if ((!input->plain && !pn_check_entries(input)) || !pn_check_items(input))
        return false;
    if (input->plain)
        return pn_presolve_plain(input, &root->plain);
    root->map = &root->mapped;
    return pn_presolve_model(input, root->map);
}

/* The bound that holds before any search. */
static pn_wide greatest_profit(const root_problem *root) {
    return root->map ? root->map->value.spans[1].greatest : root->plain.total_value;
}

/* Starts a model's progress reports, and keeps back the time that its result will take. False if
 * that leaves none, even to report the empty selection. */
static bool prepare_model_search(const root_problem *root) {
    const pn_input *input = &root->input;
    pn_run *run = input->run;
    run->negated = input->value.sign < 0;
    run->value = PN_NO_VALUE;
    run->bound = (int64_t)greatest_profit(root);
    if (input->n + input->entries <= pn_tuning.greedy_items)
        return true;
    int passes = 2 + (input->counts != NULL) + !root->map->ordered + input->value.unit.rounded;
    pn_reserve_finish(run, ((double)root->map->model.groups * passes + (double)input->entries) *
                               pn_tuning.group_nanoseconds);
    return !pn_stopped(run);
}

/* With no model, this stands for the first two entries of the table of methods. Writing the result
 * takes about as long as reading and loading did, so that is kept back. */
static pn_outcome search_plain_root(pn_plain_root *root, bool inward, pn_leaf_call *call) {
    const pn_input *input = root->input;
    pn_run *run = input->run;
    if (inward) {
        int64_t deferral = pn_defer_stop(run, 0);
        pn_round_inward(root);
        pn_end_deferral(run, deferral);
    }
    call->pool.run = run; /* an empty pool, in case the leaf is never called */
    call->pool.value = -1;
    call->pool.bound = root->total_value;
    int64_t deferral = pn_defer_stop(run, input->n);
    bool loaded = pn_load_pieces(root, input->counts, &call->knapsack);
    pn_end_deferral(run, deferral);
    if (loaded && input->n > pn_tuning.greedy_items)
        pn_reserve_finish(run, (double)(pn_now() - run->start) * pn_tuning.finish_share);
    pn_leaf_solver *solve = pn_wants_dense_rows(run) ? pn_solve_leaf_densely : pn_solve_leaf;
    pn_outcome outcome = loaded ? solve(call) : pn_failure(run);
    pn_unload_pieces(&call->knapsack);
    return outcome;
}

static pn_outcome search_model(pn_index_map *map, bool inward, size_t wanted, pn_pool *pool,
                               pn_wide *least) {
    pn_run *run = map->model.run;
    int64_t deferral = pn_defer_stop(run, map->model.n + map->input->entries);
    bool ready = !map->searched || pn_set_linear_rules(map, inward);
    map->searched = true;
    *pool = pn_pool_of_ranks(&map->model, wanted, pn_set_constraints(map, inward), true);
    *least = pool->admission;
    pn_end_deferral(run, deferral);
    const pn_model *model = &map->model;
    return run->halted || !ready      ? pn_failure(run)
           : !model->linear           ? pn_search_model(model, pool)
           : model->linear->differ_by ? pn_search_diverse(model, pool)
                                      : pn_search_program(model, NULL, pool);
}

/* Search, postsolve and verify, for the `wanted` best selections. A plain root wants one. */
static pn_findings find_selections(root_problem *root, bool inward, size_t wanted) {
    const pn_input *input = &root->input;
    pn_run *run = input->run;
    pn_leaf_call call = {.reported = true, .work_limit = INFINITY};
    pn_pool *pool = &call.pool;
    pn_findings found = {0};
    found.outcome = root->map ? search_model(root->map, inward, wanted, pool, &found.least)
                              : search_plain_root(&root->plain, inward, &call);
    pn_technique outer = pn_enter(run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(run, 0);
    found.result = root->map ? pn_postsolve_model(root->map, pool)
                             : pn_postsolve_plain(&root->plain, pool, found.outcome);
    size_t listed = found.result->selection_count;
    found.ceiling = listed < wanted
                        ? pool->bound
                        : pn_max_wide(pool->bound, pn_profit_at(input, found.result, listed - 1));
    found.binding = pool->binding;
    pn_pool_end(pool);
    found.result = pn_verify(input, found.result, &found.ceiling);
    found.rejected = found.result->selection_count < listed && !found.result->error;
    pn_end_deferral(run, deferral);
    pn_leave(run, outer);
    return found;
}

/* The outward search has listed selections that break the caller's rules. An inward search lists
 * only sound ones, but proves nothing, so the first ceiling stands. If it finds too few, as it must
 * for an exact total, the outward one is made again for more ranks. */
static void search_again(root_problem *root, pn_findings *found) {
    const pn_input *input = &root->input;
    size_t wanted = input->rules.best;
    for (int inward = 1; inward >= 0; inward--) {
        size_t count = found->result->selection_count;
        if (!inward && (count == wanted || found->result->error))
            return;
        pn_wide best = pn_best_profit(input, found->result);
        pn_findings next = find_selections(
            root, inward, inward ? wanted : pn_max_size(wanted + pn_tuning.spare_ranks, wanted));
        if (inward) {
            next.ceiling = pn_max_wide(found->ceiling, best);
            next.least = found->least;
        }
        found->outcome = next.outcome = next.outcome == PN_NONE ? found->outcome : next.outcome;
        pn_wide next_best = pn_best_profit(input, next.result);
        bool better = next.result->error || next_best > best ||
                      (next_best == best && next.result->selection_count >= count + inward);
        pannier_result_free(better ? found->result : next.result);
        if (better)
            *found = next;
    }
}

static pannier_result *select_items(root_problem *root) {
    if (root->map && !prepare_model_search(root))
        return pn_report_error(&root->input);
    pn_findings found = find_selections(root, false, root->input.rules.best);
    if (found.rejected)
        search_again(root, &found);
    return pn_report_selections(&root->input, root->map, &found);
}

static pn_outcome trace_plain_root(pn_plain_root *root, pannier_result **result) {
    pn_run *run = root->input->run;
    pn_subproblem knapsack;
    if (root->input->weights->unit.rounded && !pn_round_inward(root))
        return PN_STOPPED;
    pn_frontier_problem problem = {.run = run, .capacity = root->capacity, .knapsack = &knapsack};
    pn_outcome outcome = pn_load_pieces(root, false, &knapsack)
                             ? pn_trace_frontier(problem, pn_store_points, result)
                             : pn_failure(run);
    pn_unload_pieces(&knapsack);
    return outcome;
}

/* Of the lightest among the best selections, if nothing limits it. No weight is negative. */
static pn_wide weight_of_best(const pn_model *model) {
    const int64_t *weights = model->constraints[0].amounts;
    pn_wide total = 0;
    for (size_t group = 0; group < model->groups; group++) {
        pn_wide best_value = model->exactly_one[group] ? -PN_INFINITY : 0;
        pn_wide best_weight = 0;
        for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            pn_wide copies = model->values[j] > 0 ? pn_most(model, j) : 1;
            pn_wide value = copies * model->values[j];
            if (value > best_value || (value == best_value && copies * weights[j] < best_weight)) {
                best_value = value;
                best_weight = copies * weights[j];
            }
        }
        total += best_weight;
    }
    return total;
}

/* With no capacity, the budgets go up to the weight of the best selection. */
static pn_outcome trace_model(pn_index_map *map, pannier_result **result) {
    const pn_scaled *weight = map->input->weights;
    pn_frontier_problem problem = {.run = map->model.run, .model = &map->model};
    pn_set_constraints(map, weight->has[PN_HIGH]);
    pn_span span = map->model.constraints[0].span;
    pn_wide capacity = weight->has[PN_HIGH]
                           ? pn_min_wide(pn_scaled_limit(weight, PN_HIGH, true), INT64_MAX)
                           : weight_of_best(&map->model);
    if (capacity > INT64_MAX)
        pn_refuse(map->input, PANNIER_ERROR_OVERFLOW, "the total of the weights overflows 2^63 - 1",
                  SIZE_MAX);
    problem.capacity = (int64_t)capacity;
    return problem.run->halted ? PN_STOPPED
           : capacity > INT64_MAX || span.least > capacity
               ? PN_NONE
               : pn_trace_frontier(problem, pn_store_points, result);
}

/* Each point must fit its budget, so weights round up. Then only an outward search gives a bound.
 */
static pannier_result *trace_frontier(root_problem *root) {
    const pn_input *input = &root->input;
    pn_wide greatest = greatest_profit(root);
    pn_wide ceiling = -PN_INFINITY;
    if (input->weights->unit.rounded) {
        pn_findings found = find_selections(root, false, 1);
        if (found.result->error)
            return found.result;
        ceiling = found.ceiling;
        pannier_result_free(found.result);
    }
    pannier_result *result = NULL;
    pn_outcome outcome =
        root->map ? trace_model(root->map, &result) : trace_plain_root(&root->plain, &result);
    return pn_report_frontier(input, result, outcome, outcome == PN_FOUND ? ceiling : greatest);
}

pannier_result *pn_run_pipeline(const pn_request *request) {
    pn_run *run = request->run;
    root_problem root;
    root.map = NULL;
    bool ready = pn_read_input(request, &root.input) &&
                 (root.input.plain || pn_read_linear_rules(&root.input));
    int64_t deferral = pn_defer_stop(run, request->problem.n + root.input.entries);
    ready = ready && presolve(&root);
    pn_end_deferral(run, deferral);
    if (ready && request->refuted) {
        pn_explain_search(root.map);
        ready = false;
    }
    if (ready)
        run->unit = root.input.value.unit;
    pannier_result *result = !ready              ? pn_report_error(&root.input)
                             : request->frontier ? trace_frontier(&root)
                                                 : select_items(&root);
    if (root.map)
        pn_index_map_end(root.map);
    return result;
}
