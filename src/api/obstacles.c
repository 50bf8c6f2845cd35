/* Counts the rules that keep each item out, and finds the constraints that do so alone. */
#include "api/obstacles.h"

#include "api/verify.h"
#include "runtime/workspace.h"

typedef struct inquiry {
    const pn_input *input;
    const pn_index_map *map;
    const pannier_rules *stated;
    pn_rank_lookup lookup;
    pannier_activity *activities;
    /* Each item's coefficients in the constraint in hand, added up. NULL for upgraded rules, which
     * list no item twice. */
    pn_number *sums;
} inquiry;

/* a + sign * b, to 63 bits. Out of line because of its accumulator's size. */
__attribute__((noinline)) static pn_number add_slowly(pn_number a, pn_number b, int sign,
                                                      int radix) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, radix);
    pn_exact_add_digits(&sum, a, 1);
    pn_exact_add_digits(&sum, b, sign);
    return pn_exact_number(&sum);
}

static inline pn_number add(pn_number a, pn_number b, int sign, int radix) {
    pn_wide digits = a.digits + (pn_wide)sign * b.digits;
    return (a.digits == 0 || a.exponent == b.exponent) && digits == (int64_t)digits
               ? (pn_number){.digits = (int64_t)digits, .exponent = b.exponent}
               : add_slowly(a, b, sign, radix);
}

/* A constraint has room for one more copy if  room[PN_LOW] <= its coefficient <= room[PN_HIGH]. */
typedef struct constraint_room {
    const size_t *items;
    pn_scaled scaled;
    pn_number room[2];
} constraint_room;

/* Finds each limit less the total, and fills job->sums. The caller must then call lacks_room for
 * every place, since that is what clears the sums for the next constraint. */
static constraint_room find_room(const inquiry *job, size_t rule) {
    const pannier_constraint *own = &job->stated->constraints[rule];
    const pannier_activity *activity = &job->activities[rule];
    pn_number total = {.digits = activity->total, .exponent = activity->unit.exponent};
    constraint_room found = {.items = own->items, .scaled = pn_read_constraint(own)};
    int radix = found.scaled.unit.radix;
    for (int side = PN_LOW; side <= PN_HIGH; side++)
        found.room[side] = add(found.scaled.limits[side], total, -1, radix);
    for (size_t k = 0; k < own->count && job->sums; k++)
        job->sums[own->items[k]] =
            add(job->sums[own->items[k]], pn_given_coefficient(&found.scaled, k), 1, radix);
    return found;
}

/* Whether one more copy of the item at this place would break the constraint. For an item that is
 * listed twice, it can be true only at the first place. */
static inline bool lacks_room(const inquiry *job, const constraint_room *found, size_t place) {
    const pn_scaled *scaled = &found->scaled;
    pn_number coefficient =
        job->sums ? job->sums[found->items[place]] : pn_given_coefficient(scaled, place);
    if (job->sums)
        job->sums[found->items[place]].digits = 0;
    return coefficient.digits > 0
               ? scaled->has[PN_HIGH] &&
                     pn_is_below(found->room[PN_HIGH], coefficient, scaled->unit.radix)
               : coefficient.digits < 0 && scaled->has[PN_LOW] &&
                     pn_is_below(coefficient, found->room[PN_LOW], scaled->unit.radix);
}

/* Whether it has value, and copies that are left out though no list forbids them. */
static bool is_wanted(const inquiry *job, size_t position) {
    return pn_copies_of(&job->lookup, position) < pn_count_at(job->input, position) &&
           pn_is_profitable(job->input, position) &&
           !(job->map && pn_marks_of(job->map, position) & PN_EXCLUDED);
}

/* Whether a constraint has no room for some wanted item. Unless `obstacles` is NULL, it must also
 * be the only rule that keeps that item out. */
static bool keeps_out(const inquiry *job, size_t rule, const uint8_t *obstacles) {
    const pannier_constraint *own = &job->stated->constraints[rule];
    constraint_room found = find_room(job, rule);
    bool kept_out = false;
    for (size_t k = 0; k < own->count && (job->sums || !kept_out); k++)
        kept_out |= lacks_room(job, &found, k) && is_wanted(job, own->items[k]) &&
                    (!obstacles || obstacles[own->items[k]] == 1);
    return kept_out;
}

/* The count stops at 2, since only none, one and several need telling apart. */
static inline void add_obstacle(uint8_t *count, bool found) { *count += found & (*count < 2); }

static void count_limit_obstacles(const inquiry *job, uint8_t *obstacles) {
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
static bool count_group_obstacles(const inquiry *job, uint8_t *obstacles) {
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

static void count_linear_obstacles(const inquiry *job, uint8_t *obstacles) {
    const pannier_rules *rules = &job->input->rules;
    for (size_t rule = 0; rule < rules->constraint_count; rule++) {
        constraint_room found = find_room(job, rule);
        for (size_t k = 0; k < rules->constraints[rule].count; k++)
            add_obstacle(&obstacles[rules->constraints[rule].items[k]], lacks_room(job, &found, k));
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

/* Whether a constraint that is not known to bind may do so. An upgraded one with no coefficients
 * that is below its max has room for every item. */
static bool is_in_doubt(const inquiry *job, size_t rule) {
    const pannier_constraint *own = &job->stated->constraints[rule];
    bool counts = !own->coefficients && pn_is_whole(own);
    return !job->activities[rule].binding &&
           (!job->input->stated || (!counts && keeps_out(job, rule, NULL)));
}

static void mark_from(const inquiry *job, size_t first, uint8_t *obstacles) {
    count_limit_obstacles(job, obstacles);
    count_linear_obstacles(job, obstacles);
    if (!count_group_obstacles(job, obstacles))
        return;
    for (size_t rule = first; rule < job->stated->constraint_count; rule++)
        job->activities[rule].binding =
            job->activities[rule].binding || keeps_out(job, rule, obstacles);
}

void pn_mark_sole_obstacles(const pn_input *input, const pn_index_map *map,
                            const pn_rank_lookup *lookup, pannier_activity *activities) {
    inquiry job = {.input = input,
                   .map = map,
                   .stated = pn_stated(input),
                   .lookup = *lookup,
                   .activities = activities};
    size_t first = 0;
    while (first < job.stated->constraint_count && !is_in_doubt(&job, first))
        first++;
    if (first == job.stated->constraint_count)
        return;
    if (input->plain) { /* its capacity is the only rule that can lack room */
        activities[first].binding = true;
        return;
    }
    uint8_t *obstacles = NULL;
    if (PN_NEW(input->run, obstacles, input->n) &&
        (input->stated || (PN_NEW(input->run, job.sums, input->n) &&
                           pn_clear(input->run, job.sums, input->n * sizeof *job.sums))))
        mark_from(&job, first, obstacles);
    PN_DELETE(input->run, job.sums, input->n);
    PN_DELETE(input->run, obstacles, input->n);
}
