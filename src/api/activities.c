/* Adds up each constraint, and then looks for the items that one constraint alone keeps out. */
#include "api/activities.h"

#include "api/rank_lookup.h"
#include "api/result.h"
#include "api/verify.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

typedef struct description {
    const pn_input *input;
    const pn_index_map *map;
    const pannier_rules *stated;
    pn_rank_lookup lookup;
    pannier_activity *activities;
} description;

/* The exponent that is nearest to 0 among those that hold all its digits. */
static pn_number in_plainest_unit(pn_number number, int radix) {
    for (; number.exponent < 0 && number.digits % radix == 0 && !number.truncated;
         number.exponent++)
        number.digits /= radix;
    pn_wide whole = pn_round_to(number, (pannier_unit){.radix = radix}, false);
    return number.exponent > 0 && !number.truncated && pn_abs(whole) < PN_TOO_LARGE
               ? (pn_number){.digits = (int64_t)whole}
               : number;
}

static pn_number total_in(const pannier_activity *activity) {
    return (pn_number){.digits = activity->total,
                       .exponent = activity->unit.exponent,
                       .truncated = activity->unit.rounded};
}

/* Out of line because of its accumulator's size, like the next. */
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

/* The limit less the total, to the digits that the activity has. */
__attribute__((noinline)) static pn_number room_to(pn_number limit,
                                                   const pannier_activity *activity) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, activity->unit.radix);
    pn_exact_add_digits(&sum, limit, 1);
    pn_exact_add_digits(&sum, total_in(activity), -1);
    return pn_exact_number(&sum);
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

/* A constraint has room for one more copy if  room[PN_LOW] <= its coefficient <= room[PN_HIGH]. */
typedef struct constraint_room {
    pn_scaled scaled;
    pn_number room[2];
} constraint_room;

static constraint_room find_room(const description *job, size_t rule) {
    const pannier_activity *activity = &job->activities[rule];
    constraint_room found = {.scaled = pn_read_constraint(&job->stated->constraints[rule])};
    for (int side = PN_LOW; side <= PN_HIGH; side++) {
        pn_number limit = found.scaled.limits[side];
        if (found.scaled.has[side] &&
            (limit.exponent != 0 || activity->unit.exponent != 0 ||
             __builtin_sub_overflow(limit.digits, activity->total, &found.room[side].digits)))
            found.room[side] = room_to(limit, activity);
    }
    return found;
}

static inline bool lacks_room(const constraint_room *found, size_t place) {
    const pn_scaled *scaled = &found->scaled;
    pn_number coefficient = pn_given_coefficient(scaled, place);
    return (scaled->has[PN_HIGH] &&
            pn_is_below(found->room[PN_HIGH], coefficient, scaled->unit.radix)) ||
           (scaled->has[PN_LOW] &&
            pn_is_below(coefficient, found->room[PN_LOW], scaled->unit.radix));
}

/* Whether it has value, and copies that are left out though no list forbids them. */
static bool is_wanted(const description *job, size_t position) {
    return pn_copies_of(&job->lookup, position) < pn_count_at(job->input, position) &&
           pn_is_profitable(job->input, position) &&
           !(job->map && pn_marks_of(job->map, position) & PN_EXCLUDED);
}

/* Whether a constraint has no room for a wanted item: any, or one with no other obstacle. */
static bool keeps_out(const description *job, size_t rule, const uint8_t *obstacles) {
    const pannier_constraint *own = &job->stated->constraints[rule];
    constraint_room found = find_room(job, rule);
    if (!pn_has_array(&found.scaled.column) && !lacks_room(&found, 0))
        return false;
    for (size_t k = 0; k < own->count; k++)
        if (lacks_room(&found, k) && is_wanted(job, own->items[k]) &&
            (!obstacles || obstacles[own->items[k]] == 1))
            return true;
    return false;
}

/* Only 0, 1 and more matter. */
static inline void add_obstacle(uint8_t *count, bool found) { *count += found & (*count < 2); }

static void count_limit_obstacles(const description *job, uint8_t *obstacles) {
    const pn_input *input = job->input;
    pn_totals totals;
    pn_total_items(input, job->lookup.result, &totals);
    memset(obstacles, totals.copies >= input->rules.max_items, input->n);
    for (size_t i = 0; i < input->capacities; i++) {
        const pn_scaled *weight = &input->weights[i];
        pn_wide low = pn_scaled_limit(weight, PN_LOW, false) - totals.sums[1 + i][1];
        pn_wide high = pn_scaled_limit(weight, PN_HIGH, false) - totals.sums[1 + i][0];
        for (size_t j = 0; j < input->n && (weight->has[PN_LOW] || weight->has[PN_HIGH]); j++)
            add_obstacle(&obstacles[j], pn_scaled_at(weight, j, false) > high ||
                                            pn_scaled_at(weight, j, true) < low);
    }
}

#define SORT_NAME(verb) verb##_labels
#define SORT_TYPE int64_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

/* The caller's labels are asked, since presolve has removed items from its groups. False if memory
 * runs out. */
static bool count_group_obstacles(const description *job, uint8_t *obstacles) {
    const pn_input *input = job->input;
    const pannier_result *result = job->lookup.result;
    const int64_t *groups = input->rules.groups;
    int64_t *full = NULL;
    if (!groups || !PN_NEW(input->run, full, result->item_count))
        return !groups;
    for (size_t place = 0; place < result->item_count; place++)
        full[place] = groups[result->items[place]];
    sort_labels(input->run, full, result->item_count);
    for (size_t j = 0; j < input->n; j++) {
        if (groups[j] < 0 || obstacles[j] > 1 || pn_copies_of(&job->lookup, j) > 0)
            continue;
        size_t k = 0;
        for (size_t span = result->item_count; span > 0; span /= 2)
            k += full[k + span / 2] < groups[j] ? span - span / 2 : 0;
        add_obstacle(&obstacles[j], k < result->item_count && full[k] == groups[j]);
    }
    PN_DELETE(input->run, full, result->item_count);
    return true;
}

static void count_linear_obstacles(const description *job, uint8_t *obstacles) {
    const pannier_rules *rules = &job->input->rules;
    for (size_t rule = 0; rule < rules->constraint_count; rule++) {
        constraint_room found = find_room(job, rule);
        for (size_t k = 0; k < rules->constraints[rule].count; k++)
            add_obstacle(&obstacles[rules->constraints[rule].items[k]], lacks_room(&found, k));
    }
    for (size_t rule = rules->constraint_count; rule < pn_rule_count(rules); rule++) {
        pannier_pair pair = pn_pair_at(rules, rule);
        bool first = pn_copies_of(&job->lookup, pair.first) > 0;
        bool second = pn_copies_of(&job->lookup, pair.second) > 0;
        bool same = pair.first == pair.second;
        bool need = pn_is_need(rules, rule);
        add_obstacle(&obstacles[pair.first], need ? !second && !same : second || same);
        add_obstacle(&obstacles[pair.second], !need && first);
    }
}

/* Most constraints are at a limit or have room for every item, so this seldom has to count. Without
 * the memory for that, it marks none. */
static void mark_sole_obstacles(const description *job) {
    const pn_input *input = job->input;
    size_t count = job->stated->constraint_count;
    size_t rule = 0;
    uint8_t *obstacles = NULL;
    while (rule < count && (job->activities[rule].binding || !keeps_out(job, rule, NULL)))
        rule++;
    if (rule < count && input->plain) /* its capacity is the only rule that can lack room */
        job->activities[rule].binding = true;
    if (rule == count || input->plain || !PN_NEW(input->run, obstacles, input->n))
        return;
    count_limit_obstacles(job, obstacles);
    count_linear_obstacles(job, obstacles);
    if (count_group_obstacles(job, obstacles))
        for (; rule < count; rule++)
            job->activities[rule].binding =
                job->activities[rule].binding || keeps_out(job, rule, obstacles);
    PN_DELETE(input->run, obstacles, input->n);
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
    pn_number total = total_in(activity);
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
    mark_priced(job, binding);
    mark_sole_obstacles(job);
    return sound;
}

pannier_result *pn_describe_activities(const pn_input *input, const pn_index_map *map,
                                       pannier_result *result, uint64_t binding) {
    description job = {
        .input = input, .map = map, .stated = input->stated ? input->stated->rules : &input->rules};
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
