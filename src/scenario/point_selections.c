/* Converts the columns to a frontier's units, and solves at the weight of each point. */
#include "scenario/point_selections.h"

#include "api/result.h"
#include "api/saturation.h"
#include "runtime/ceiling.h"
#include "runtime/parallel_for.h"
#include "runtime/pass.h"
#include "runtime/workspace.h"
#include "scenario/columns.h"
#include "scenario/kept_selections.h"

enum { SAMPLES = 16 /* of many points, which are solved first to foresee the memory for all */ };

typedef struct selecting {
    pn_scenarios *scenarios;
    const pannier_result *frontier;
    pn_kept_selection *kept;
    bool *done;
    pannier_problem problem; /* with whole weights */
    int64_t *weights, *values;
    size_t first, stride; /* the loop in hand takes these points */
} selecting;

static pannier_fine_point point_at(const pannier_result *frontier, size_t i) {
    return frontier->fine_points
               ? frontier->fine_points[i]
               : (pannier_fine_point){.weight = frontier->points[i].weight,
                                      .value = frontier->points[i].value,
                                      .weight_exponent = frontier->weight_unit.exponent,
                                      .value_exponent = frontier->value_unit.exponent};
}

/* A number that is too large for the unit is in no point, and becomes the largest there is. False
 * if memory runs out or the run halts. */
static bool convert(selecting *job, pn_column column, pannier_unit unit, bool up, int64_t **whole) {
    pn_run *run = &job->scenarios->run;
    if (!*whole && !PN_NEW(run, *whole, job->problem.n + 1))
        return false;
    for (size_t j = 0; j < job->problem.n && !pn_stopped_at(run, j); j++)
        (*whole)[j] =
            pn_clamp(pn_round_to(pn_given_number(&column, j), unit, up), -INT64_MAX, INT64_MAX);
    return !run->halted;
}

static bool convert_weights(selecting *job, int32_t exponent) {
    pn_column given = pn_weights_of(&job->scenarios->problem);
    pannier_unit unit = {.radix = pn_radix_of(&given), .exponent = exponent};
    if (!given.whole && !convert(job, given, unit, true, &job->weights))
        return false;
    pn_set_weights(&job->problem, given.whole ? given : (pn_column){.whole = job->weights});
    return true;
}

/* Fine points were traced with several saturations of the values, so there each scenario refines
 * the caller's own. */
static bool convert_values(selecting *job) {
    pn_column given = pn_values_of(&job->scenarios->problem);
    bool up = !(job->scenarios->rules.flags & PANNIER_MINIMIZE);
    if (given.whole || job->frontier->fine_points)
        return true;
    if (!convert(job, given, job->frontier->value_unit, up, &job->values))
        return false;
    pn_set_values(&job->problem, (pn_column){.whole = job->values});
    return true;
}

static bool has_totals(const selecting *job, const pannier_result *found,
                       pannier_fine_point point) {
    if (found->selection_count == 0 || found->weight != point.weight)
        return false;
    if (job->problem.values)
        return found->value == point.value;
    int radix = found->value_unit.radix;
    long double wanted =
        pn_number_size((pn_number){.digits = point.value, .exponent = point.value_exponent}, radix);
    long double value = pn_number_size(
        (pn_number){.digits = found->value, .exponent = found->value_unit.exponent}, radix);
    return job->frontier->status != PANNIER_OPTIMAL || found->status != PANNIER_OPTIMAL ||
           fabsl(value - wanted) <= 4 * PN_ACCURACY * fabsl(wanted);
}

static pannier_result *solve_point(const selecting *job, pannier_fine_point point, uint64_t flags) {
    pannier_problem problem = job->problem;
    pannier_rules rules = job->scenarios->rules;
    pannier_options options = job->scenarios->each;
    options.gap = 0;
    rules.flags = (rules.flags & ~(uint64_t)PANNIER_NO_CAPACITY) | flags;
    problem.rules = &rules;
    pn_set_capacity(&problem, (pannier_number){.whole = point.weight});
    return pn_solve_scenario(job->scenarios, &problem, &options);
}

/* With values that are rounded another way, a lighter selection may tie with the point. */
static void select_point(void *context, size_t index) {
    selecting *job = context;
    pn_run *run = &job->scenarios->run;
    size_t i = job->first + index * job->stride;
    pannier_fine_point point = point_at(job->frontier, i);
    if (job->done[i] || pn_stopped(run))
        return;
    pannier_result *found = solve_point(job, point, 0);
    if (!job->problem.values && found->selection_count > 0 && found->weight < point.weight) {
        pannier_result_free(found);
        found = solve_point(job, point, PANNIER_EXACT);
    }
    if (found->status > PANNIER_GAP_LIMIT && found->status < PANNIER_FAILED)
        pn_stop(run, found->status);
    else if (found->error != PANNIER_ERROR_MEMORY && !has_totals(job, found, point))
        job->scenarios->unsound = true;
    else if (found->error || !pn_keep_selection(run, found, &job->kept[i]))
        pn_stop(run, PANNIER_MEMORY_LIMIT);
    job->done[i] = true;
    pannier_result_free(found);
}

static void select_some(selecting *job, size_t first, size_t stride, size_t count) {
    pn_scenarios *scenarios = job->scenarios;
    job->first = first;
    job->stride = stride;
    pn_limited_parallel_for(&scenarios->run, count, scenarios->each.memory_limit ? 1 : count,
                            (double)count * (pn_tuning.budget_work + (double)job->problem.n),
                            select_point, job);
}

/* A frontier can have far more items in all than the machine has memory for. That is better found
 * out at once: false if half of what evenly spread samples foretell is too much. */
static bool may_fit(selecting *job, size_t from, size_t to) {
    size_t stride = (to - from) / SAMPLES;
    size_t items = 0;
    if (stride < SAMPLES)
        return true;
    select_some(job, from + stride / 2, stride, SAMPLES);
    for (size_t k = 0; k < SAMPLES; k++)
        items += job->kept[from + stride / 2 + k * stride].count;
    double entries = fmin((double)items * (double)stride / 2, (double)(SIZE_MAX / 64));
    size_t counts = job->problem.counts ? sizeof(int64_t) : 0;
    size_t kept = (size_t)entries * (sizeof(uint32_t) + counts);
    return pn_memory_is_free(&job->scenarios->run, kept) &&
           pn_ceiling_allows(kept + (size_t)entries * (sizeof(size_t) + counts));
}

/* Each run of points with one unit of weight is a loop. False if memory runs out or the run halts.
 */
static bool select_all(selecting *job) {
    const pannier_result *frontier = job->frontier;
    for (size_t from = 0, to = 0; from < frontier->point_count; from = to) {
        int32_t exponent = point_at(frontier, from).weight_exponent;
        while (to < frontier->point_count && point_at(frontier, to).weight_exponent == exponent)
            to++;
        if (!convert_weights(job, exponent) || !may_fit(job, from, to))
            return false;
        select_some(job, from, 1, to - from);
    }
    return true;
}

pannier_result *pn_select_points(pn_scenarios *scenarios, pannier_result *frontier) {
    pn_run *run = &scenarios->run;
    size_t count = frontier->point_count;
    selecting job = {.scenarios = scenarios, .frontier = frontier, .problem = scenarios->problem};
    int64_t deferral = pn_defer_stop(run, 0);
    bool ready = PN_NEW(run, job.kept, count) &&
                 pn_clear(run, job.kept, count * sizeof *job.kept) &&
                 PN_NEW(run, job.done, count) && pn_clear(run, job.done, count);
    pn_end_deferral(run, deferral);
    bool found = ready && convert_values(&job) && select_all(&job) && !scenarios->unsound;
    pn_give_selections(run, found ? job.kept : NULL, scenarios->problem.counts, frontier);
    for (size_t i = 0; i < count && job.kept; i++)
        pn_drop_selection(run, &job.kept[i]);
    PN_DELETE(run, job.kept, count);
    PN_DELETE(run, job.done, count);
    PN_DELETE(run, job.weights, job.problem.n + 1);
    PN_DELETE(run, job.values, job.problem.n + 1);
    return frontier;
}
