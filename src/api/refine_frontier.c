/* Bounds the rounding errors of a frontier's points, traces again, and splices the lists. */
#include "api/refine_frontier.h"

#include "api/pipeline.h"
#include "api/report.h"
#include "api/saturation.h"
#include "runtime/workspace.h"

#include <math.h>

/* Bounds how far rounding moves a column's total, in units. Each copy of a rounded number adds less
 * than 1, which for a number of 2 / PN_ACCURACY units or more is a harmless share of it. */
typedef struct rounding_error {
    long double all;                /* copies of rounded numbers */
    long double small;              /* copies of those that are smaller than that */
    long double positive, negative; /* the totals of the numbers of each sign, without it */
} rounding_error;

/* `sign` makes profits of values. */
static rounding_error find_error(const pn_column *column, int sign, pannier_unit unit,
                                 const int64_t *most, size_t n) {
    rounding_error error = {0};
    for (size_t i = 0; i < n && unit.rounded; i++) {
        pn_number number = pn_column_number(column, i);
        pn_wide up = pn_round_to(number, unit, true);
        long double copies = (long double)most[i];
        *((number.digits < 0) == (sign > 0) ? &error.negative : &error.positive) +=
            copies * ((long double)pn_abs(up) + 1);
        if (up == pn_round_to(number, unit, false))
            continue;
        error.all += copies;
        error.small += (long double)pn_abs(up) < 2 / PN_ACCURACY ? copies : 0;
    }
    return error;
}

/* The least of three bounds. Each rounded copy adds under 1. The large ones add at most
 * PN_ACCURACY / 2 of their sizes, and if a selection takes P of positive numbers and N of negative,
 *     sizes = P + N = |P - N| + 2 min(P, N) <= |total| + 2 min(positive, negative).
 * And numbers round up, from a true total that is at least -negative. */
static long double error_of(const rounding_error *bounds, int64_t total) {
    long double sizes = fabsl((long double)total) + 2 * fminl(bounds->positive, bounds->negative);
    return fminl(fminl(bounds->all, bounds->small + sizes * PN_ACCURACY / 2),
                 bounds->all > 0 ? (long double)total + bounds->negative : 0);
}

typedef struct point {
    pn_number weight, value;
    long double profit_error;                 /* in the caller's unit */
    bool inaccurate_value, inaccurate_weight; /* not within PN_ACCURACY */
} point;

typedef struct point_list {
    point *at;
    size_t count, room;
} point_list;

typedef struct refinement {
    pn_request request;  /* with the capacity and the saturation of the trace in hand */
    pannier_status stop; /* why a later trace was not finished, or PANNIER_OPTIMAL */
} refinement;

static long double weight_of(const refinement *state, const point *own) {
    return pn_number_size(own->weight, pn_radix_of(&state->request.weights));
}

static long double profit_of(const refinement *state, const point *own) {
    return pn_sense(&state->request) *
           pn_number_size(own->value, pn_radix_of(&state->request.values));
}

static void end_list(const refinement *state, point_list *list) {
    PN_DELETE(state->request.run, list->at, list->room);
    *list = (point_list){0};
}

static bool begin_list(refinement *state, size_t room, point_list *list) {
    *list = (point_list){.room = room};
    state->stop = PN_NEW(state->request.run, list->at, room) ? state->stop : PANNIER_MEMORY_LIMIT;
    return list->at;
}

/* Unless some rule takes it, an item of no profit is in no point. NULL if memory runs out. */
static int64_t *list_copies(refinement *state) {
    const pn_request *request = &state->request;
    int64_t *most = pn_list_most_copies(request);
    bool forced = request->rules.flags & PANNIER_ONE_PER_GROUP || request->rules.required_count > 0;
    for (size_t i = 0; most && !forced && i < request->problem.n; i++)
        if ((pn_given_number(&request->values, i).digits < 0) == (pn_sense(request) > 0))
            most[i] = 0;
    state->stop = most ? state->stop : pn_status_after(request->run, pn_failure(request->run));
    return most;
}

typedef struct column_errors {
    rounding_error profit, weight;
} column_errors;

static column_errors find_errors(const pn_request *request, const pannier_result *result,
                                 const int64_t *most) {
    return (column_errors){
        .profit = find_error(&request->values, pn_sense(request), result->value_unit, most,
                             request->problem.n),
        .weight = find_error(&request->weights, 1, result->weight_unit, most, request->problem.n)};
}

static point judge_point(const pn_request *request, const pannier_result *result,
                         const column_errors *bounds, size_t i) {
    pannier_point own = result->points[i];
    long double error = error_of(&bounds->profit, pn_sense(request) * own.value);
    pn_number unit = {.digits = 1, .exponent = result->value_unit.exponent};
    return (point){.weight = {.digits = own.weight, .exponent = result->weight_unit.exponent},
                   .value = {.digits = own.value, .exponent = unit.exponent},
                   .profit_error = error * pn_number_size(unit, result->value_unit.radix),
                   .inaccurate_value = error > PN_ACCURACY * fabsl((long double)own.value),
                   .inaccurate_weight = error_of(&bounds->weight, own.weight) >
                                        PN_ACCURACY * (long double)own.weight};
}

/* The list stays empty if memory runs out, or if it is `optional` and no point is inaccurate. */
static void list_points(refinement *state, const pannier_result *result, bool optional,
                        point_list *list) {
    int64_t *most = list_copies(state);
    *list = (point_list){0};
    if (!most)
        return;
    column_errors bounds = find_errors(&state->request, result, most);
    PN_DELETE(state->request.run, most, state->request.problem.n);
    for (size_t i = 0; i < result->point_count && optional; i++) {
        point own = judge_point(&state->request, result, &bounds, i);
        optional = !own.inaccurate_value && !own.inaccurate_weight;
    }
    if (!optional && begin_list(state, result->point_count, list))
        for (; list->count < result->point_count; list->count++)
            list->at[list->count] = judge_point(&state->request, result, &bounds, list->count);
}

/* False if it stops, or has no points. */
static bool trace(refinement *state, point_list *list) {
    pannier_result *result = pn_run_pipeline(&state->request);
    *list = (point_list){0};
    if (result->point_count > 0)
        list_points(state, result, false, list);
    else if (result->status != PANNIER_INFEASIBLE && result->status != PANNIER_GAP_LIMIT)
        state->stop = result->error ? PANNIER_MEMORY_LIMIT : result->status;
    pannier_result_free(result);
    return list->count > 0;
}

/* Joins points to a list so that it still rises. At the seam, it skips those that gain nothing
 * beyond their errors, and removes the list's last ones if they are no lighter. */
static void join_points(const refinement *state, point_list *list, const point *from,
                        const point *to) {
    for (; from < to && list->count > 0; from++) {
        const point *last = &list->at[list->count - 1];
        long double tolerance = from->inaccurate_value || last->inaccurate_value
                                    ? 0
                                    : from->profit_error + last->profit_error;
        if (profit_of(state, from) - profit_of(state, last) > tolerance)
            break;
    }
    while (from < to && list->count > 0 &&
           weight_of(state, from) <= weight_of(state, &list->at[list->count - 1]))
        list->count--;
    for (; from < to; from++)
        list->at[list->count++] = *from;
}

/* Replaces the points in [first, end) of a list by those in [from, to). */
static bool splice(refinement *state, point_list *list, size_t first, size_t end, const point *from,
                   const point *to) {
    point_list spliced;
    if (from == to || !begin_list(state, list->count + (size_t)(to - from), &spliced))
        return false;
    join_points(state, &spliced, list->at, list->at + first);
    join_points(state, &spliced, from, to);
    join_points(state, &spliced, list->at + end, list->at + list->count);
    end_list(state, list);
    *list = spliced;
    return true;
}

/* At the budgets of the points with inaccurate values, the best profit is within their errors of
 * theirs. So no best selection there takes a value that saturates around that range. */
static bool refine_values(refinement *state, point_list *list) {
    size_t first = 0;
    size_t end = list->count;
    while (first < end && !list->at[first].inaccurate_value)
        first++;
    while (end > first && !list->at[end - 1].inaccurate_value)
        end--;
    if (first == end)
        return false;
    pn_profit_range wanted = {.least =
                                  profit_of(state, &list->at[first]) - list->at[first].profit_error,
                              .greatest = profit_of(state, &list->at[end - 1])};
    long double slack = PN_ACCURACY * (fabsl(wanted.least) + fabsl(wanted.greatest));
    wanted = (pn_profit_range){.least = wanted.least - slack, .greatest = wanted.greatest + slack};
    int64_t *most = list_copies(state);
    bool finer = most && pn_saturate_around(&state->request, most, wanted);
    PN_DELETE(state->request.run, most, state->request.problem.n);
    point_list fine;
    if (!finer || !trace(state, &fine))
        return false;
    const point *from = fine.at;
    const point *to = fine.at + fine.count;
    while (from < to && profit_of(state, from) < wanted.least)
        from++;
    while (to > from &&
           (profit_of(state, to - 1) > wanted.greatest ||
            (end < list->count && weight_of(state, to - 1) >= weight_of(state, &list->at[end]))))
        to--;
    bool done = splice(state, list, first, end, from, to);
    end_list(state, &fine);
    return done;
}

static void refine_all_values(refinement *state, point_list *list) {
    while (refine_values(state, list))
        continue;
    state->request.values = pn_unsaturated(state->request.values);
}

/* The unit of the weights follows the capacity, so the points with inaccurate weights are traced
 * again under a smaller one. That would move the budgets, if only some are asked for. */
static bool refine_weights(refinement *state, point_list *list, long double *capacity) {
    size_t end = list->count;
    while (end > 0 && !list->at[end - 1].inaccurate_weight)
        end--;
    if (end == 0 || state->request.run->options.points > 0 ||
        2 * weight_of(state, &list->at[end - 1]) > *capacity)
        return false;
    pn_number limit = list->at[end - 1].weight;
    *capacity = weight_of(state, &list->at[end - 1]);
    state->request.rules.flags &= ~(uint64_t)PANNIER_NO_CAPACITY;
    if (state->request.weights.real)
        state->request.problem.real_capacity =
            pn_real_above(limit.digits, (pannier_unit){.radix = 2, .exponent = limit.exponent});
    else
        state->request.problem.decimal_capacity = limit;
    point_list fine;
    if (!trace(state, &fine))
        return false;
    refine_all_values(state, &fine);
    bool done = splice(state, list, 0, end, fine.at, fine.at + fine.count);
    end_list(state, &fine);
    return done;
}

/* Beside a huge value the small ones round up to a unit each, which makes false steps. */
static void drop_false_steps(const refinement *state, point_list *list) {
    size_t kept = 1;
    for (const point *own = list->at + 1; own < list->at + list->count; own++)
        if (own->inaccurate_value ||
            profit_of(state, own) - profit_of(state, &list->at[kept - 1]) > own->profit_error)
            list->at[kept++] = *own;
    list->count = kept;
}

/* A copy of the first trace's result, with the list's points. NULL if memory runs out. */
static pannier_result *report(const refinement *state, const pannier_result *first,
                              const point_list *list) {
    pannier_result *result =
        pn_result_new(list->count * (sizeof *result->points + sizeof *result->fine_points));
    if (!result)
        return NULL;
    pannier_point *points = (pannier_point *)(result + 1);
    pannier_fine_point *fine = (pannier_fine_point *)(points + list->count);
    *result = *first;
    result->point_count = list->count;
    result->points = points;
    result->fine_points = fine;
    for (size_t i = 0; i < list->count; i++) {
        const point *own = &list->at[i];
        points[i] =
            (pannier_point){.weight = (int64_t)pn_round_to(own->weight, result->weight_unit, true),
                            .value = (int64_t)pn_round_to(own->value, result->value_unit,
                                                          pn_sense(&state->request) > 0)};
        fine[i] = (pannier_fine_point){.weight = own->weight.digits,
                                       .value = own->value.digits,
                                       .weight_exponent = own->weight.exponent,
                                       .value_exponent = own->value.exponent};
        result->status =
            own->inaccurate_value || own->inaccurate_weight ? PANNIER_GAP_LIMIT : result->status;
    }
    const point *last = &list->at[list->count - 1];
    pn_end_at_last_point(result, result->weight_unit, result->value_unit);
    result->real_weight = pn_number_to_real(last->weight, result->weight_unit.radix);
    result->real_value = pn_number_to_real(last->value, result->value_unit.radix);
    result->bound = first->status == PANNIER_OPTIMAL && result->status == PANNIER_OPTIMAL
                        ? result->value
                        : result->bound;
    result->real_bound =
        result->status == PANNIER_OPTIMAL ? result->real_value : result->real_bound;
    return result;
}

pannier_result *pn_refine_frontier(pn_request *request) {
    pannier_result *first = pn_run_pipeline(request);
    if (first->point_count == 0 || !(first->value_unit.rounded || first->weight_unit.rounded))
        return first;
    refinement state = {.request = *request};
    point_list list;
    list_points(&state, first, true, &list);
    refine_all_values(&state, &list);
    for (long double capacity = INFINITY; refine_weights(&state, &list, &capacity);)
        continue;
    pannier_result *result = first;
    state.stop = request->run->halted ? (pannier_status)request->run->stop : state.stop;
    if (state.stop != PANNIER_OPTIMAL) {
        first->status = state.stop;
        first->point_count = 0;
    } else if (list.count > 0) {
        drop_false_steps(&state, &list);
        result = report(&state, first, &list);
        pannier_result_free(first);
    }
    end_list(&state, &list);
    return result ? result : pn_result_no_memory();
}
