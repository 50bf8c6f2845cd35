/* Splits a plan's steps in halves until each pick is known. */
#include "dp/recover.h"

#include "dp/join_index.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <assert.h>

typedef struct node {
    const pn_plan *plan;
    pn_assignment *assignments;
    pn_block halves[2];
    pn_partial shares[2];
    pn_goal goal[PN_AXES];
    pn_option_row rows[2];
    const pn_partial *left; /* while joining */
    pn_wide wanted;
    atomic_bool failed;
} node;

static void sweep_half(void *context, size_t side) {
    node *own = context;
    const pn_plan *plan = own->plan;
    pn_block steps = own->halves[side];
    pn_outlook beyond = PN_NO_OUTLOOK;
    for (size_t i = own->halves[!side].from; i < own->halves[!side].to; i++)
        pn_add_outlook(&beyond, &plan->steps[i].outlook);
    beyond.cheapest = 0;
    pn_outlook *outlooks = pn_list_outlooks(plan, steps, &beyond);
    bool done = outlooks && pn_option_row_begin(&own->rows[side]);
    for (size_t i = steps.from; i < steps.to && done; i++)
        done = !pn_stopped(plan->core->model->run) &&
               pn_option_row_step(&own->rows[side], &plan->steps[i], &outlooks[i - steps.from + 1]);
    PN_DELETE(plan->core->model->run, outlooks, steps.to - steps.from + 1);
    if (!done)
        own->failed = true;
}

static void meet(void *context, const pn_partial *right) {
    node *own = context;
    own->shares[0] = *own->left;
    own->shares[1] = *right;
    own->wanted = PN_INFINITY;
}

static bool join(node *own) {
    const pn_partials *left = &own->rows[0].list;
    pn_partners partners;
    bool done = pn_index_partners(own->plan->core->model->run, &own->rows[1].list, &partners);
    for (size_t i = 0; done && i < left->length && own->wanted < PN_INFINITY; i++) {
        own->left = &left->states[i];
        pn_visit_partners(&partners, own->goal, own->left, &own->wanted, meet, own);
    }
    assert(!done || own->wanted == PN_INFINITY);
    pn_partners_end(&partners);
    return done;
}

/* A state of one step is an option, some way along its run. */
static pn_assignment assignment_for(const pn_plan *plan, const pn_step *step,
                                    const pn_partial *state) {
    const pn_option *option = &plan->options[step->from];
    pn_assignment base = plan->core->lagrangian->base[option->flip->assignment.group];
    for (; option < plan->options + step->to; option++) {
        const pn_partial *unit = &option->unit;
        pn_wide times = unit->key     ? (state->key - option->first.key) / unit->key
                        : unit->value ? ((pn_wide)state->value - option->first.value) / unit->value
                                      : 0;
        if (times < 0 || times > option->flip->repeats)
            continue;
        pn_partial own = pn_shifted(option->first, unit, (int64_t)times);
        if (own.key == state->key && own.value == state->value)
            return pn_assignment_along(option->flip, (int64_t)times);
    }
    assert(state->key == 0 && state->value == 0);
    return base;
}

static bool recover(const pn_plan *plan, pn_block steps, pn_partial state,
                    pn_assignment *assignments);

static void recover_half(void *context, size_t side) {
    node *own = context;
    if (!recover(own->plan, own->halves[side], own->shares[side], own->assignments))
        own->failed = true;
}

static bool recover(const pn_plan *plan, pn_block steps, pn_partial state,
                    pn_assignment *assignments) {
    pn_run *run = plan->core->model->run;
    if (steps.to - steps.from <= 1 || (state.key == 0 && state.value == 0)) {
        for (size_t i = steps.from; i < steps.to; i++)
            assignments[i] = assignment_for(plan, &plan->steps[i], &state);
        return true;
    }
    size_t middle = (steps.from + steps.to) / 2;
    pn_wide weight = pn_weight_in(state.key);
    int64_t count = pn_count_in(state.key);
    const pn_goal *whole = &plan->goal[PN_WEIGHT];
    node own = {plan,
                assignments,
                {{0, steps.from, middle}, {1, middle, steps.to}},
                .goal = {{whole->low > -PN_INFINITY ? weight : -PN_INFINITY, weight, weight, weight,
                          whole->slack},
                         {count, count, count, count}},
                .wanted = state.value};
    own.rows[0] = own.rows[1] = (pn_option_row){plan, own.goal, 1, pn_cost_of_totals(plan, &state)};
    double work = pn_tuning.recovery_step_work * (double)(steps.to - steps.from);
    pn_parallel_for(run, 2, work, sweep_half, &own);
    bool done = !own.failed && join(&own);
    pn_tally(run, PN_SPLITS, done);
    pn_option_row_end(&own.rows[0]);
    pn_option_row_end(&own.rows[1]);
    if (done)
        pn_parallel_for(run, 2, pn_memory_is_ample(run) ? own.rows[0].work : 0, recover_half, &own);
    return done && !own.failed;
}

bool pn_recover(const pn_plan *plan, size_t steps, pn_partial state, pn_assignment *assignments) {
    pn_technique outer = pn_enter(plan->core->model->run, PN_RECURSION);
    bool done = recover(plan, (pn_block){0, 0, steps}, state, assignments);
    pn_leave(plan->core->model->run, outer);
    return done;
}
