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
static long double error_of(const rounding_error *e, int64_t total) {
    long double sizes = fabsl((long double)total) + 2 * fminl(e->positive, e->negative);
    return fminl(fminl(e->all, e->small + sizes * PN_ACCURACY / 2),
                 e->all > 0 ? (long double)total + e->negative : 0);
}

typedef struct point {
    pn_number weight, value;
    long double profit_error;       /* in the caller's unit */
    bool loose_value, loose_weight; /* not within PN_ACCURACY */
} point;

typedef struct point_list {
    point *at;
    size_t count, room;
} point_list;

typedef struct tracer {
    pn_request request;  /* with the capacity and the saturation of the trace in hand */
    pannier_status stop; /* why a later trace was not finished, or PANNIER_OPTIMAL */
} tracer;

static long double weight_of(const tracer *t, const point *p) {
    return pn_number_size(p->weight, pn_radix_of(&t->request.weights));
}

static long double profit_of(const tracer *t, const point *p) {
    return pn_sense(&t->request) * pn_number_size(p->value, pn_radix_of(&t->request.values));
}

static void end_list(const tracer *t, point_list *list) {
    PN_DELETE(t->request.run, list->at, list->room);
    *list = (point_list){0};
}

static bool begin_list(tracer *t, size_t room, point_list *list) {
    *list = (point_list){.room = room};
    t->stop = PN_NEW(t->request.run, list->at, room) ? t->stop : PANNIER_MEMORY_LIMIT;
    return list->at;
}

/* Unless some rule takes it, an item of no profit is in no point. NULL if memory runs out. */
static int64_t *list_copies(tracer *t) {
    const pn_request *request = &t->request;
    int64_t *most = pn_list_most_copies(request);
    bool forced = request->rules.flags & PANNIER_ONE_PER_GROUP || request->rules.required_count > 0;
    for (size_t i = 0; most && !forced && i < request->problem.n; i++)
        if ((pn_given_number(&request->values, i).digits < 0) == (pn_sense(request) > 0))
            most[i] = 0;
    t->stop = most ? t->stop : pn_status_after(request->run, pn_failure(request->run));
    return most;
}

typedef struct errors {
    rounding_error profit, weight;
} errors;

static errors find_errors(const pn_request *request, const pannier_result *r, const int64_t *most) {
    return (errors){.profit = find_error(&request->values, pn_sense(request), r->value_unit, most,
                                         request->problem.n),
                    .weight =
                        find_error(&request->weights, 1, r->weight_unit, most, request->problem.n)};
}

static point judge_point(const pn_request *request, const pannier_result *r, const errors *e,
                         size_t i) {
    pannier_point own = r->points[i];
    long double error = error_of(&e->profit, pn_sense(request) * own.value);
    pn_number unit = {.digits = 1, .exponent = r->value_unit.exponent};
    return (point){.weight = {.digits = own.weight, .exponent = r->weight_unit.exponent},
                   .value = {.digits = own.value, .exponent = unit.exponent},
                   .profit_error = error * pn_number_size(unit, r->value_unit.radix),
                   .loose_value = error > PN_ACCURACY * fabsl((long double)own.value),
                   .loose_weight =
                       error_of(&e->weight, own.weight) > PN_ACCURACY * (long double)own.weight};
}

/* The list stays empty if memory runs out, or if it is `optional` and no point is loose. */
static void list_points(tracer *t, const pannier_result *r, bool optional, point_list *list) {
    int64_t *most = list_copies(t);
    *list = (point_list){0};
    if (!most)
        return;
    errors e = find_errors(&t->request, r, most);
    PN_DELETE(t->request.run, most, t->request.problem.n);
    for (size_t i = 0; i < r->point_count && optional; i++) {
        point own = judge_point(&t->request, r, &e, i);
        optional = !own.loose_value && !own.loose_weight;
    }
    if (!optional && begin_list(t, r->point_count, list))
        for (; list->count < r->point_count; list->count++)
            list->at[list->count] = judge_point(&t->request, r, &e, list->count);
}

/* False if it stops, or has no points. */
static bool trace(tracer *t, point_list *list) {
    pannier_result *r = pn_run_pipeline(&t->request);
    *list = (point_list){0};
    if (r->point_count > 0)
        list_points(t, r, false, list);
    else if (r->status != PANNIER_INFEASIBLE && r->status != PANNIER_GAP_LIMIT)
        t->stop = r->error ? PANNIER_MEMORY_LIMIT : r->status;
    pannier_result_free(r);
    return list->count > 0;
}

/* Joins points to a list so that it still rises. At the seam, it skips those that gain nothing
 * beyond their errors, and removes the list's last ones if they are no lighter. */
static void join_points(const tracer *t, point_list *list, const point *from, const point *to) {
    for (; from < to && list->count > 0; from++) {
        const point *last = &list->at[list->count - 1];
        long double doubt =
            from->loose_value || last->loose_value ? 0 : from->profit_error + last->profit_error;
        if (profit_of(t, from) - profit_of(t, last) > doubt)
            break;
    }
    while (from < to && list->count > 0 &&
           weight_of(t, from) <= weight_of(t, &list->at[list->count - 1]))
        list->count--;
    for (; from < to; from++)
        list->at[list->count++] = *from;
}

/* Replaces the points in [first, end) of a list by those in [from, to). */
static bool splice(tracer *t, point_list *list, size_t first, size_t end, const point *from,
                   const point *to) {
    point_list spliced;
    if (from == to || !begin_list(t, list->count + (size_t)(to - from), &spliced))
        return false;
    join_points(t, &spliced, list->at, list->at + first);
    join_points(t, &spliced, from, to);
    join_points(t, &spliced, list->at + end, list->at + list->count);
    end_list(t, list);
    *list = spliced;
    return true;
}

/* At the budgets of the points with loose values, the best profit is within their errors of theirs.
 * So no best selection there takes a value that saturates around that range. */
static bool refine_values(tracer *t, point_list *list) {
    size_t first = 0;
    size_t end = list->count;
    while (first < end && !list->at[first].loose_value)
        first++;
    while (end > first && !list->at[end - 1].loose_value)
        end--;
    if (first == end)
        return false;
    pn_profit_range wanted = {.least =
                                  profit_of(t, &list->at[first]) - list->at[first].profit_error,
                              .greatest = profit_of(t, &list->at[end - 1])};
    long double slack = PN_ACCURACY * (fabsl(wanted.least) + fabsl(wanted.greatest));
    wanted = (pn_profit_range){.least = wanted.least - slack, .greatest = wanted.greatest + slack};
    int64_t *most = list_copies(t);
    bool finer = most && pn_saturate_around(&t->request, most, wanted);
    PN_DELETE(t->request.run, most, t->request.problem.n);
    point_list fine;
    if (!finer || !trace(t, &fine))
        return false;
    const point *from = fine.at;
    const point *to = fine.at + fine.count;
    while (from < to && profit_of(t, from) < wanted.least)
        from++;
    while (to > from &&
           (profit_of(t, to - 1) > wanted.greatest ||
            (end < list->count && weight_of(t, to - 1) >= weight_of(t, &list->at[end]))))
        to--;
    bool done = splice(t, list, first, end, from, to);
    end_list(t, &fine);
    return done;
}

static void refine_all_values(tracer *t, point_list *list) {
    while (refine_values(t, list))
        continue;
    t->request.values = pn_unsaturated(t->request.values);
}

/* The unit of the weights follows the capacity, so the points with loose weights are traced again
 * under a smaller one. That would move the budgets, if only some are asked for. */
static bool refine_weights(tracer *t, point_list *list, long double *capacity) {
    size_t end = list->count;
    while (end > 0 && !list->at[end - 1].loose_weight)
        end--;
    if (end == 0 || t->request.run->options.points > 0 ||
        2 * weight_of(t, &list->at[end - 1]) > *capacity)
        return false;
    pn_number limit = list->at[end - 1].weight;
    *capacity = weight_of(t, &list->at[end - 1]);
    t->request.rules.flags &= ~(uint64_t)PANNIER_NO_CAPACITY;
    if (t->request.weights.real)
        t->request.problem.real_capacity =
            pn_real_above(limit.digits, (pannier_unit){.radix = 2, .exponent = limit.exponent});
    else
        t->request.problem.decimal_capacity = limit;
    point_list fine;
    if (!trace(t, &fine))
        return false;
    refine_all_values(t, &fine);
    bool done = splice(t, list, 0, end, fine.at, fine.at + fine.count);
    end_list(t, &fine);
    return done;
}

/* Beside a huge value the small ones round up to a unit each, which makes false steps. */
static void drop_false_steps(const tracer *t, point_list *list) {
    size_t kept = 1;
    for (const point *own = list->at + 1; own < list->at + list->count; own++)
        if (own->loose_value ||
            profit_of(t, own) - profit_of(t, &list->at[kept - 1]) > own->profit_error)
            list->at[kept++] = *own;
    list->count = kept;
}

/* A copy of the first trace's result, with the list's points. NULL if memory runs out. */
static pannier_result *report(const tracer *t, const pannier_result *first,
                              const point_list *list) {
    pannier_result *r = pn_result_new(list->count * (sizeof *r->points + sizeof *r->fine_points));
    if (!r)
        return NULL;
    pannier_point *points = (pannier_point *)(r + 1);
    pannier_fine_point *fine = (pannier_fine_point *)(points + list->count);
    *r = *first;
    r->point_count = list->count;
    r->points = points;
    r->fine_points = fine;
    for (size_t i = 0; i < list->count; i++) {
        const point *own = &list->at[i];
        points[i] = (pannier_point){
            .weight = (int64_t)pn_round_to(own->weight, r->weight_unit, true),
            .value = (int64_t)pn_round_to(own->value, r->value_unit, pn_sense(&t->request) > 0)};
        fine[i] = (pannier_fine_point){.weight = own->weight.digits,
                                       .value = own->value.digits,
                                       .weight_exponent = own->weight.exponent,
                                       .value_exponent = own->value.exponent};
        r->status = own->loose_value || own->loose_weight ? PANNIER_GAP_LIMIT : r->status;
    }
    const point *last = &list->at[list->count - 1];
    pn_end_at_last_point(r, r->weight_unit, r->value_unit);
    r->real_weight = pn_number_to_real(last->weight, r->weight_unit.radix);
    r->real_value = pn_number_to_real(last->value, r->value_unit.radix);
    r->bound =
        first->status == PANNIER_OPTIMAL && r->status == PANNIER_OPTIMAL ? r->value : r->bound;
    r->real_bound = r->status == PANNIER_OPTIMAL ? r->real_value : r->real_bound;
    return r;
}

pannier_result *pn_refine_frontier(pn_request *request) {
    pannier_result *first = pn_run_pipeline(request);
    if (first->point_count == 0 || !(first->value_unit.rounded || first->weight_unit.rounded))
        return first;
    tracer t = {.request = *request};
    point_list list;
    list_points(&t, first, true, &list);
    refine_all_values(&t, &list);
    for (long double capacity = INFINITY; refine_weights(&t, &list, &capacity);)
        continue;
    pannier_result *result = first;
    t.stop = request->run->halted ? (pannier_status)request->run->stop : t.stop;
    if (t.stop != PANNIER_OPTIMAL) {
        first->status = t.stop;
        first->point_count = 0;
    } else if (list.count > 0) {
        drop_false_steps(&t, &list);
        result = report(&t, first, &list);
        pannier_result_free(first);
    }
    end_list(&t, &list);
    return result ? result : pn_result_no_memory();
}
