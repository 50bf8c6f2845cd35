/* Raises each capacity by each percentage, and solves. */
#include "scenario/relaxed.h"

#include "runtime/parallel_for.h"
#include "runtime/team.h"
#include "scenario/columns.h"

#include <float.h>
#include <stdlib.h>

static const int32_t PERCENTS[PN_PERCENTAGES] = {1, 5, 10};

/* Capacity 0 is the problem's own. */
static pannier_capacity capacity_at(const pannier_problem *problem, size_t which) {
    if (which > 0)
        return problem->rules->capacities[which - 1];
    return (pannier_capacity){.weights = problem->weights,
                              .real_weights = problem->real_weights,
                              .decimal_weights = problem->decimal_weights,
                              .capacity = pn_capacity_of(problem)};
}

/* The exponent of the last place that a weight has, and at most 0. */
static int32_t finest_place(const pannier_capacity *given, size_t n) {
    pn_column weights = pn_further_weights(given);
    int32_t finest = 0;
    for (size_t j = 0; j < n && !weights.whole; j++) {
        pn_number weight = pn_given_number(&weights, j);
        finest = weight.digits != 0 && weight.exponent < finest ? weight.exponent : finest;
    }
    return finest;
}

/* C + |C| percent / 100, rounded down to the place `finest` or to C's own last one, and then to as
 * many digits as the type holds. Further places than `extra_places` would be zero, or too many. */
static pn_number raised(pn_number capacity, int32_t percent, int radix, int32_t finest) {
    pn_wide most = radix == 2 ? INT64_C(1) << DBL_MANT_DIG : INT64_MAX;
    int64_t extra_places = pn_clamp(capacity.exponent - finest, 0, radix == 2 ? DBL_MANT_DIG : 2);
    pn_wide digits = capacity.digits * pn_power(radix, extra_places);
    int32_t exponent = capacity.exponent - (int32_t)extra_places;
    for (digits += pn_abs(digits) * percent / 100; pn_abs(digits) > most; exponent++)
        digits = pn_floor_div(digits, radix);
    return (pn_number){.digits = (int64_t)digits, .exponent = exponent};
}

/* Only the field of the weights' type can be other than zero. */
static pannier_number relaxed_capacity(pannier_number given, int32_t percent, int32_t finest) {
    pannier_number more = {
        .whole = pn_clamp(given.whole + pn_abs(given.whole) * percent / 100, INT64_MIN, INT64_MAX)};
    if (given.decimal.digits != 0)
        more.decimal = raised(given.decimal, percent, 10, finest);
    if (given.real != 0) {
        pn_number real = raised(pn_number_from_real(given.real), percent, 2, finest);
        more.real = fmin(ldexp((double)real.digits, real.exponent), DBL_MAX);
    }
    return more;
}

static void list_relaxations(pn_explainer *explainer) {
    const pannier_problem *problem = &explainer->scenarios->problem;
    pannier_relaxation *next = explainer->relaxed;
    size_t first = problem->rules->flags & PANNIER_NO_CAPACITY ? 1 : 0;
    for (size_t which = first; which <= problem->rules->capacity_count; which++) {
        pannier_capacity given = capacity_at(problem, which);
        int32_t finest = finest_place(&given, problem->n);
        for (size_t k = 0; k < PN_PERCENTAGES; k++)
            *next++ = (pannier_relaxation){
                .which = which,
                .percent = PERCENTS[k],
                .capacity = relaxed_capacity(given.capacity, PERCENTS[k], finest)};
    }
}

typedef struct relaxing {
    pn_explainer *explainer;
    size_t at_once;
} relaxing;

/* The problem with some capacities raised. It points into itself. */
typedef struct relaxed_problem {
    pannier_problem problem;
    pannier_rules rules;
    pannier_capacity capacities[PANNIER_MOST_CAPACITIES];
} relaxed_problem;

static void copy_problem(const pn_scenarios *scenarios, relaxed_problem *own) {
    own->problem = scenarios->problem;
    own->rules = scenarios->rules;
    own->problem.rules = &own->rules;
    own->rules.capacities = own->capacities;
    own->rules.best = own->rules.differ_by = 0;
    for (size_t i = 0; i < own->rules.capacity_count; i++)
        own->capacities[i] = scenarios->rules.capacities[i];
}

static void raise_capacity(relaxed_problem *own, const pannier_relaxation *relaxation) {
    if (relaxation->which > 0)
        own->capacities[relaxation->which - 1].capacity = relaxation->capacity;
    else
        pn_set_capacity(&own->problem, relaxation->capacity);
}

/* After a stop it is left as it was. */
static void solve_relaxation(void *context, size_t index) {
    const relaxing *job = context;
    pannier_relaxation *own = &job->explainer->relaxed[index];
    relaxed_problem relaxed;
    if (pn_stopped(&job->explainer->scenarios->run))
        return;
    copy_problem(job->explainer->scenarios, &relaxed);
    raise_capacity(&relaxed, own);
    free((void *)own->best.changes);
    own->best = pn_answer_scenario(job->explainer, &relaxed.problem, job->at_once);
}

static bool is_unsolved(const pannier_scenario *scenario) { return scenario->unit.radix == 0; }

/* The problem with every capacity at its largest, and no exact total, is a relaxation of them all.
 * So its bound serves those that a stop has left unsolved. */
static pannier_scenario bound_on_all(pn_explainer *explainer) {
    relaxed_problem relaxed;
    copy_problem(explainer->scenarios, &relaxed);
    relaxed.rules.flags &= ~(uint64_t)PANNIER_EXACT;
    for (size_t i = 0; i < explainer->explanation->shown.relaxed_count; i++)
        raise_capacity(&relaxed, &explainer->relaxed[i]);
    pannier_scenario answer = pn_answer_scenario(explainer, &relaxed.problem, 1);
    free((void *)answer.changes);
    return (pannier_scenario){.status = PN_OPEN_SCENARIO,
                              .unit = answer.unit,
                              .bound = answer.bound,
                              .real_bound = answer.real_bound};
}

/* What had too little memory beside the others is then solved alone. */
void pn_explain_capacities(pn_explainer *explainer) {
    pn_run *run = &explainer->scenarios->run;
    size_t count = explainer->explanation->shown.relaxed_count;
    double work = (double)count * pn_work_of_solve(explainer->result);
    relaxing job = {.explainer = explainer,
                    .at_once = pn_min_size(pn_threads_for(run, work), count)};
    pannier_scenario bound = {0};
    list_relaxations(explainer);
    pn_parallel_for(run, count, work, solve_relaxation, &job);
    for (size_t i = 0; i < count; i++) {
        pannier_scenario *best = &explainer->relaxed[i].best;
        if (best->status == PANNIER_MEMORY_LIMIT && job.at_once > 1)
            solve_relaxation(&(relaxing){.explainer = explainer, .at_once = 1}, i);
        if (is_unsolved(best) && is_unsolved(&bound))
            bound = bound_on_all(explainer);
        pannier_scenario answer = is_unsolved(best) ? bound : *best;
        *best = pn_store_answer(explainer, answer);
        free((void *)answer.changes);
    }
}
