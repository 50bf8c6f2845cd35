/* Takes a problem with rules through each stage, from its terms to its report. */
#include "api/pipeline.h"

#include "api/bound_tightening.h"
#include "api/infeasibility.h"
#include "api/model_columns.h"
#include "api/report.h"
#include "api/result.h"
#include "runtime/stats.h"
#include "search/frontier.h"
#include "search/search.h"

/* What one search has found that obeys the caller's own numbers. */
typedef struct findings {
    pn_pool pool; /* sorted, with those first */
    size_t count;
    pn_outcome outcome;
    pn_totals reference;
    pn_wide least;   /* value that counts */
    pn_wide ceiling; /* on all other selections */
    bool faulty;
} findings;

static void audit(const pn_index_map *map, findings *f) {
    pn_pool *pool = &f->pool;
    pn_sort_pool(pool);
    pn_total_reference(map, pool, &f->reference);
    f->ceiling = pool->bound;
    if (pool->count == pool->wanted)
        f->ceiling = pn_max_wide(f->ceiling, pool->ranks.heap[pool->count - 1]->value);
    for (size_t i = 0; i < pool->count; i++) {
        pn_pool_entry *own = pool->ranks.heap[i];
        pn_totals totals;
        pn_total_ranked(map, pool, own, &f->reference, &totals);
        pn_verdict verdict = pn_judge(map, pool, own, &totals);
        f->faulty |= verdict == PN_FAULTY;
        if (verdict == PN_UNSURE)
            f->ceiling = pn_max_wide(f->ceiling, own->value);
        if (verdict == PN_OBEYS) {
            pool->ranks.heap[i] = pool->ranks.heap[f->count];
            pool->ranks.heap[f->count++] = own;
        }
    }
    f->count = pn_min_size(f->count, map->input->rules.best);
}

static void search(pn_index_map *map, bool inward, size_t wanted, findings *f) {
    pn_run *run = map->model.run;
    int64_t deferral = pn_defer_stop(run, map->model.n);
    pn_wide least = pn_set_constraints(map, inward);
    pn_end_deferral(run, deferral);
    *f = (findings){pn_pool_of_ranks(&map->model, wanted, least, true)};
    f->least = f->pool.admission;
    f->outcome = run->halted ? PN_STOPPED : pn_search_rules(&map->model, &f->pool);
    pn_technique outer = pn_enter(run, PN_RESTORING);
    deferral = pn_defer_stop(run, 0);
    audit(map, f);
    pn_end_deferral(run, deferral);
    pn_leave(run, outer);
}

static pn_wide best_of(const findings *f) {
    return f->count > 0 ? f->pool.ranks.heap[0]->value : -PN_INFINITY;
}

static bool is_proved(const findings *f, size_t wanted) {
    return f->count == wanted ? f->ceiling <= f->pool.ranks.heap[wanted - 1]->value
                              : f->ceiling < f->least;
}

/* Some selections that the outward search ranks break the caller's rules. An inward search finds
 * only sound ones. If it finds too few, as it must for an exact total, the outward one goes deeper.
 */
static void search_again(pn_index_map *map, findings *f) {
    size_t wanted = map->input->rules.best;
    for (int inward = 1; inward >= 0 && (inward || f->count < wanted) && !f->faulty; inward--) {
        findings next;
        search(map, inward, inward ? wanted : pn_max_size(wanted + pn_tuning.spare_ranks, wanted),
               &next);
        if (inward) {
            next.ceiling = pn_max_wide(f->ceiling, best_of(f));
            next.least = f->least;
        }
        next.outcome = next.outcome == PN_NONE ? f->outcome : next.outcome;
        f->outcome = next.outcome;
        bool better = next.faulty || best_of(&next) > best_of(f) ||
                      (best_of(&next) == best_of(f) && next.count >= f->count + inward);
        pn_pool_end(better ? &f->pool : &next.pool);
        if (better)
            *f = next;
    }
}

static pannier_result *report_findings(const pn_index_map *map, findings *f) {
    pn_run *run = map->model.run;
    bool proved = is_proved(f, map->input->rules.best);
    if (f->faulty)
        return pn_result_unsound();
    if (proved && f->count == 0) {
        pn_rule_out(map->input, pn_infeasibility_cause(map), SIZE_MAX, false);
        return pn_report_setback(map->input);
    }
    pn_error doubt = {
        .cause = "the numbers had to be rounded, and only that lets any selection that was "
                 "found obey the rules",
        .item = SIZE_MAX};
    pn_wide bound = pn_max_wide(f->ceiling, best_of(f));
    pn_order_by_given_values(map, &f->pool, f->count);
    pannier_result *result = f->count > 0 ? pn_report_pool(map, &f->pool, f->count, &f->reference)
                             : f->outcome == PN_NONE ? pn_result_saying(doubt, -1)
                                                     : pn_result_new(0);
    if (!result || result->error)
        return result ? result : pn_result_no_memory();
    result->status = proved ? PANNIER_OPTIMAL : pn_status_after(run, f->outcome);
    pn_report_bound(result, map->input, bound);
    return result;
}

static pannier_result *select_items(pn_index_map *map) {
    pn_run *run = map->model.run;
    size_t wanted = map->input->rules.best;
    findings f;
    search(map, false, wanted, &f);
    if (f.count < f.pool.count)
        search_again(map, &f);
    pn_technique outer = pn_enter(run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(run, 0);
    pannier_result *result = report_findings(map, &f);
    pn_end_deferral(run, deferral);
    pn_leave(run, outer);
    pn_pool_end(&f.pool);
    return result;
}

/* Rounded points must fit, so they round inward, and only a solve can give a true bound. */
static pannier_result *trace_frontier(pn_index_map *map) {
    const pn_input *input = map->input;
    const pn_constraint *weight = map->model.constraints;
    pn_wide bound = -PN_INFINITY;
    if (input->weights->unit.rounded) {
        findings f;
        search(map, false, 1, &f);
        bound = pn_max_wide(f.ceiling, best_of(&f));
        pn_pool_end(&f.pool);
    }
    pn_set_constraints(map, input->weights->has[PN_HIGH]);
    pn_wide capacity = pn_scaled_limit(input->weights, PN_HIGH, true);
    capacity =
        input->weights->has[PN_HIGH] ? pn_min_wide(capacity, INT64_MAX) : weight->span.greatest;
    if (capacity > INT64_MAX)
        return pn_result_failed(pn_refusal(
            PANNIER_ERROR_OVERFLOW, "the total of the weights overflows 2^63 - 1", SIZE_MAX));
    pannier_result *result = NULL;
    pn_frontier_problem problem = {
        .run = input->run, .capacity = (int64_t)capacity, .model = &map->model};
    pn_outcome outcome = map->model.run->halted ? PN_STOPPED
                         : weight->span.least > capacity
                             ? PN_NONE
                             : pn_trace_frontier(problem, pn_store_points, &result);
    if (outcome != PN_FOUND) {
        pannier_result_free(result);
        if (!(result = pn_result_new(0)))
            return pn_result_no_memory();
        result->status = pn_status_after(map->model.run, outcome);
        pn_report_bound(result, input, map->model.value_span.greatest);
        return result;
    }
    size_t count = result->point_count;
    pannier_point *points = (pannier_point *)(result + 1);
    bound = pn_max_wide(bound, points[count - 1].value);
    result->status = bound == points[count - 1].value ? PANNIER_OPTIMAL : PANNIER_GAP_LIMIT;
    for (size_t i = 0; i < count; i++)
        points[i].value *= input->value.sign;
    pn_end_at_last_point(result, input->weights->unit, input->value.unit);
    pn_report_bound(result, input, bound);
    return result;
}

pannier_result *pn_answer_rules(pn_input *input) {
    pn_run *run = input->run;
    bool frontier = input->frontier;
    pn_index_map map;
    int64_t deferral = pn_defer_stop(run, input->n);
    bool checked = pn_check_items(input);
    bool ready = checked && pn_index_map_begin(input, &map) && pn_tighten_counts(&map) &&
                 pn_convert_values(&map);
    pn_end_deferral(run, deferral);
    if (ready && !frontier) {
        run->unit = input->value.unit;
        run->negated = input->value.sign < 0;
        run->value = PN_NO_VALUE;
        run->bound = (int64_t)map.value.spans[1].greatest;
    }
    if (ready && !frontier && input->n > pn_tuning.greedy_items) {
        int passes = 2 + (input->counts != NULL) + !input->ordered + input->value.unit.rounded;
        pn_reserve_finish(run, (double)map.model.groups * passes * pn_tuning.group_nanoseconds);
        ready = !pn_stopped(run); /* there is no time to report even the empty selection */
    }
    pannier_result *result = !ready     ? pn_report_setback(input)
                             : frontier ? trace_frontier(&map)
                                        : select_items(&map);
    if (checked)
        pn_index_map_end(&map);
    return result;
}
