#include "search/group_frontier.h"

#include "dp/option_row.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"
#include "search/budgets.h"
#include "search/knapsack_relaxation.h"
#include "search/search.h"

#include <math.h>

typedef struct tracer {
    const pn_model *c;
    int64_t capacity;
    pn_point_store *store;
    void *context;
    pannier_point *points;
    size_t count;
    atomic_bool failed;
} tracer;

static pannier_point *store_points(void *context, size_t count) {
    tracer *t = context;
    t->count = count;
    return t->points = t->store(t->context, count);
}

/* With no prices every change is free, and with the lightest picks for a base none goes down. */
static bool lay_lightest_base(const pn_model *c, pn_lagrangian *p) {
    const int64_t *weights = c->constraints[0].amounts;
    if (!PN_NEW(c->run, p->base, c->groups) || !PN_NEW(c->run, p->least_costs, c->groups))
        return false;
    for (size_t group = 0; group < c->groups; group++) {
        p->base[group] = pn_lightest_assignment(c, weights, group);
        p->least_costs[group] = 0;
        p->value += (int64_t)pn_amount_of(c->values, p->base[group]);
    }
    p->totals[0] = c->constraints[0].span.least;
    return true;
}

static pn_outcome sweep_plan(tracer *t, const pn_stage_order *plan, double extended_limit) {
    pn_run *run = t->c->run;
    const pn_lagrangian *p = plan->core->lagrangian;
    pn_option_row row = {plan, plan->goal, 1};
    pn_option_completion anything = PN_EMPTY_COMPLETION;
    anything.cheapest = 0;
    bool done = pn_option_row_begin(&row);
    for (size_t i = 0; i < plan->stage_count && done && row.work <= extended_limit; i++)
        done = !pn_stopped(run) && pn_option_row_step(&row, &plan->stages[i], &anything);
    pn_outcome outcome = !done                              ? pn_failure(run)
                         : row.work > extended_limit        ? PN_OPEN
                         : store_points(t, row.list.length) ? PN_FOUND
                                                            : PN_NO_MEMORY;
    for (size_t i = 0; i < row.list.length && outcome == PN_FOUND; i++)
        t->points[i] = (pannier_point){(int64_t)(p->totals[0] + row.list.states[i].key),
                                       p->value + row.list.states[i].value};
    pn_option_row_end(&row);
    return outcome;
}

/* PN_OPEN if it takes more work than that. */
static pn_outcome sweep_groups(tracer *t, double extended_limit) {
    pn_model c = *t->c;
    pn_technique outer = pn_enter(c.run, PN_OPTION_ROWS);
    pn_lagrangian lagrangian = {0};
    pn_core core = {&c};
    pn_stage_order plan = {0};
    c.constraints[0].high = t->capacity;
    pn_outcome outcome = lay_lightest_base(&c, &lagrangian) &&
                                 pn_list_core(&c, &lagrangian, 0, SIZE_MAX, INT64_MAX, &core) &&
                                 pn_order_stages(&core, &plan)
                             ? sweep_plan(t, &plan, extended_limit)
                             : pn_failure(c.run);
    pn_stage_order_end(&plan);
    pn_core_end(&core);
    PN_DELETE(c.run, lagrangian.base, c.groups);
    PN_DELETE(c.run, lagrangian.least_costs, c.groups);
    pn_leave(c.run, outer);
    return outcome;
}

static pn_outcome sweep_items(tracer *t) {
    pannier_point origin;
    pn_outcome outcome = pn_trace_plain_frontier(t->c, store_points, t, &origin);
    for (size_t i = 0; i < t->count && outcome == PN_FOUND; i++)
        t->points[i] =
            (pannier_point){origin.weight + t->points[i].weight, origin.value + t->points[i].value};
    return outcome;
}

static bool find_best(const pn_model *c, pn_wide least, int64_t *value) {
    pn_pool pool = pn_pool_of_ranks(c, 1, least, false);
    bool done = pn_search_rules(c, &pool) == PN_NONE;
    *value = pool.value;
    pn_pool_end(&pool);
    return done;
}

typedef struct job {
    tracer *t;
    pn_model swapped; /* its values are the weights negated, and its weights the values */
    pn_wide strides[2];
    pannier_point *points;
} job;

/* The best value within the budget, and then the least weight with that value. */
static void search_budget(void *context, size_t index) {
    job *j = context;
    pn_model within = *j->t->c;
    pn_model worth = j->swapped;
    pannier_point *point = &j->points[index];
    int64_t budget = pn_budget_at(j->t->capacity, index, within.run->options.points);
    *point = (pannier_point){-1};
    if (budget < within.constraints[0].span.least || j->t->failed)
        return;
    within.constraints[0].high = budget;
    pn_tighten_constraint(within.constraints, j->strides[0]);
    bool done = find_best(&within, -PN_INFINITY, &point->value);
    worth.constraints[0].low = point->value;
    pn_tighten_constraint(worth.constraints, j->strides[1]);
    if (!done || !find_best(&worth, -budget, &point->weight))
        j->t->failed = true;
    point->weight = -point->weight;
}

static pn_outcome search_budgets(tracer *t) {
    const pn_model *c = t->c;
    const pn_constraint *weight = &c->constraints[0];
    size_t budgets = c->run->options.points;
    int64_t *negated = NULL;
    job j = {t, *c, {pn_find_stride(c, weight->amounts), pn_find_stride(c, c->values)}};
    bool done = PN_NEW(c->run, negated, c->n) && (j.points = store_points(t, budgets));
    for (size_t i = 0; i < c->n && done; i++)
        negated[i] = -weight->amounts[i];
    j.swapped.values = negated;
    j.swapped.value_span =
        (pn_span){-weight->span.greatest, -weight->span.least, weight->span.size};
    j.swapped.constraints[0] = (pn_constraint){c->values, 0, PN_INFINITY, c->value_span};
    if (done)
        pn_parallel_for(c->run, budgets, (double)budgets * (double)c->n * pn_tuning.start_work,
                        search_budget, &j);
    PN_DELETE(c->run, negated, c->n);
    return done && !t->failed ? PN_FOUND : pn_failure(c->run);
}

/* Keeps the last point within each budget. Those of a negative weight stand for none. */
static size_t thin_out(const tracer *t) {
    size_t count = 0;
    int64_t budget = -1;
    for (const pannier_point *point = t->points; point < t->points + t->count; point++) {
        if (point->weight > budget) {
            budget = pn_budget_for(t->c->run->options.points, t->capacity, point->weight);
            count++;
        }
        if (count > 0)
            t->points[count - 1] = *point;
    }
    return count;
}

/* A sweep may take as long as searches of easy budgets would. */
pn_outcome pn_trace_rule_frontier(const pn_model *c, int64_t capacity, pn_point_store *store,
                                  void *context, size_t *count) {
    tracer t = {c, capacity, store, context};
    size_t budgets = c->run->options.points;
    bool few =
        budgets > 0 && budgets <= (uint64_t)capacity && c->constraints[0].span.size <= INT64_MAX;
    double extended_limit =
        (double)budgets * pn_tuning.start_work * (pn_tuning.budget_work + (double)c->n);
    pn_outcome outcome = !few && pn_can_be_plain(&(pn_plain){c, 1})
                             ? sweep_items(&t)
                             : sweep_groups(&t, few ? extended_limit : INFINITY);
    if (few && (outcome == PN_OPEN || outcome == PN_NO_MEMORY))
        outcome = search_budgets(&t);
    *count = outcome == PN_FOUND ? thin_out(&t) : 0;
    return outcome;
}
