/* Adds up each constraint, and marks those that are at a limit or have a price. */
#include "api/activities.h"

#include "api/obstacles.h"
#include "api/result.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

typedef struct description {
    const pn_input *input;
    const pn_index_map *map;
    const pannier_rules *stated;
    pn_rank_lookup lookup;
    pannier_activity *activities;
} description;

/* Returns the same number, with its exponent moved towards 0 where that loses no digit. */
static pn_number in_plainest_unit(pn_number number, int radix) {
    for (; number.exponent < 0 && number.digits % radix == 0 && !number.truncated;
         number.exponent++)
        number.digits /= radix;
    pn_wide whole = pn_round_to(number, (pannier_unit){.radix = radix}, false);
    return number.exponent > 0 && !number.truncated && pn_abs(whole) < PN_TOO_LARGE
               ? (pn_number){.digits = (int64_t)whole}
               : number;
}

/* Out of line because of its accumulator's size. */
__attribute__((noinline)) static pannier_activity add_up_exactly(const description *job,
                                                                 const pannier_constraint *own) {
    pn_scaled scaled = pn_read_constraint(own);
    int radix = scaled.unit.radix;
    pn_exact_sum sum;
    bool lost = false; /* digits of some coefficient */
    pn_exact_begin(&sum, radix);
    for (size_t k = 0; k < own->count; k++) {
        int64_t copies = pn_copies_of(&job->lookup, own->items[k]);
        if (copies == 0)
            continue;
        pn_number coefficient = pn_given_coefficient(&scaled, k);
        pn_exact_add_digits(&sum, coefficient, copies);
        lost |= coefficient.truncated != 0;
    }
    pn_number total = in_plainest_unit(pn_exact_number(&sum), radix);
    bool binding = false;
    for (int side = PN_LOW; side <= PN_HIGH; side++)
        binding |= scaled.has[side] && !total.truncated &&
                   !pn_is_below(total, scaled.limits[side], radix) &&
                   !pn_is_below(scaled.limits[side], total, radix);
    return (pannier_activity){
        .total = total.digits,
        .real_total = pn_number_to_real(total, radix),
        .unit = {.radix = radix, .exponent = total.exponent, .rounded = total.truncated || lost},
        .binding = binding};
}

static pannier_activity add_up(const description *job, const pannier_constraint *own) {
    if (!pn_is_whole(own))
        return add_up_exactly(job, own);
    pn_wide total = pn_whole_total(&job->lookup, own);
    if (total != (int64_t)total)
        return add_up_exactly(job, own);
    return (pannier_activity){.total = (int64_t)total,
                              .real_total = (double)(int64_t)total,
                              .unit.radix = 10,
                              .binding = (own->flags & PANNIER_MIN && total == own->min.whole) ||
                                         (own->flags & PANNIER_MAX && total == own->max.whole)};
}

/* A model with one constraint may go to the leaf, which reports no multiplier. That constraint has
 * one if it keeps the selection below the greatest value. */
static uint64_t lone_price(const description *job) {
    const pn_model *model = job->map ? &job->map->model : NULL;
    if (!model || model->constraint_count > 1 || pn_is_idle(model->constraints) ||
        (pn_wide)job->input->value.sign * pn_ranks(job->lookup.result)[0]->value >=
            model->value_span.greatest)
        return 0;
    return UINT64_C(1) << model->constraints[0].origin;
}

static void mark_priced(const description *job, uint64_t binding) {
    const pn_stated_rules *stated = job->input->stated;
    const pn_index_map *map = job->map;
    for (size_t i = 0; map && i < map->linear.count; i++)
        if (map->linear.priced[i] && map->arrays.origins[i] < job->stated->constraint_count)
            job->activities[map->arrays.origins[i]].binding = true;
    for (size_t i = 0; stated && i < job->input->capacities; i++)
        if (binding >> i & 1 && stated->budgets[i] != SIZE_MAX)
            job->activities[stated->budgets[i]].binding = true;
}

static bool is_within_limits(const pannier_constraint *own, const pannier_activity *activity) {
    if (activity->unit.rounded)
        return true;
    if (pn_is_whole(own) && activity->unit.exponent == 0)
        return (!(own->flags & PANNIER_MIN) || activity->total >= own->min.whole) &&
               (!(own->flags & PANNIER_MAX) || activity->total <= own->max.whole);
    pn_scaled scaled = pn_read_constraint(own);
    pn_number total = {.digits = activity->total, .exponent = activity->unit.exponent};
    return !(scaled.has[PN_LOW] && pn_is_below(total, scaled.limits[PN_LOW], scaled.unit.radix)) &&
           !(scaled.has[PN_HIGH] && pn_is_below(scaled.limits[PN_HIGH], total, scaled.unit.radix));
}

/* False if the selection breaks a rule. */
static bool describe(const description *job, uint64_t binding) {
    const pannier_rules *rules = job->stated;
    bool sound = true;
    for (size_t rule = 0; rule < rules->constraint_count; rule++) {
        job->activities[rule] = add_up(job, &rules->constraints[rule]);
        sound &= is_within_limits(&rules->constraints[rule], &job->activities[rule]);
    }
    for (size_t rule = rules->constraint_count; job->input->stated && rule < pn_rule_count(rules);
         rule++)
        sound &= pn_obeys_pair(&job->lookup, rules, rule);
    mark_priced(job, binding | lone_price(job));
    pn_mark_sole_obstacles(job->input, job->map, &job->lookup, job->activities);
    return sound;
}

pannier_result *pn_describe_activities(const pn_input *input, const pn_index_map *map,
                                       pannier_result *result, uint64_t binding) {
    description job = {.input = input, .map = map, .stated = pn_stated(input)};
    size_t count = job.stated->constraint_count;
    if (count > 0 && !(job.activities = pn_alloc_result(count * sizeof *job.activities))) {
        pannier_result_free(result);
        return pn_result_no_memory();
    }
    result->activities = job.activities;
    result->activity_count = count;
    pn_technique outer = pn_resume(input->run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(input->run, 0);
    job.lookup = pn_lookup_begin(input, result);
    bool sound = describe(&job, binding);
    pn_lookup_end(input, &job.lookup);
    pn_end_deferral(input->run, deferral);
    pn_leave(input->run, outer);
    if (sound)
        return result;
    pannier_result_free(result);
    return pn_result_unsound();
}
