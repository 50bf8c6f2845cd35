/* Splits a plan's steps in halves until each pick is known. */
#include "dp/recover.h"

#include "dp/join_index.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <assert.h>

typedef struct node {
    const pn_stage_order *order;
    pn_assignment *assignments;
    pn_block halves[2];
    pn_option_state shares[2];
    pn_goal goal[PN_AXES];
    pn_option_row rows[2];
    const pn_option_state *left; /* while joining */
    pn_wide wanted;
    atomic_bool failed;
} node;

static void sweep_half(void *context, size_t side) {
    node *own = context;
    const pn_stage_order *order = own->order;
    pn_block stages = own->halves[side];
    pn_option_completion beyond = PN_EMPTY_COMPLETION;
    for (size_t i = own->halves[!side].from; i < own->halves[!side].to; i++)
        pn_add_completion(&beyond, &order->stages[i].completion);
    beyond.cheapest = 0;
    pn_option_completion *completions = pn_list_completions(order, stages, &beyond);
    bool done = completions && pn_option_row_begin(&own->rows[side]);
    for (size_t i = stages.from; i < stages.to && done; i++)
        done = !pn_stopped(order->core->model->run) &&
               pn_option_row_step(&own->rows[side], &order->stages[i],
                                  &completions[i - stages.from + 1]);
    PN_DELETE(order->core->model->run, completions, stages.to - stages.from + 1);
    if (!done)
        own->failed = true;
}

static void meet(void *context, const pn_option_state *right) {
    node *own = context;
    own->shares[0] = *own->left;
    own->shares[1] = *right;
    own->wanted = PN_INFINITY;
}

static bool join(node *own) {
    const pn_option_list *left = &own->rows[0].list;
    pn_join_index index;
    bool done = pn_join_index_build(own->order->core->model->run, &own->rows[1].list, &index);
    for (size_t i = 0; done && i < left->length && own->wanted < PN_INFINITY; i++) {
        own->left = &left->states[i];
        pn_visit_matches(&index, own->goal, own->left, &own->wanted, meet, own);
    }
    assert(!done || own->wanted == PN_INFINITY);
    pn_join_index_end(&index);
    return done;
}

/* A state of one step is an option, some way along its run. */
static pn_assignment assignment_for(const pn_stage_order *order, const pn_stage *stage,
                                    const pn_option_state *state) {
    const pn_option *option = &order->options[stage->from];
    pn_assignment base = order->core->lagrangian->base[option->flip->assignment.group];
    for (; option < order->options + stage->to; option++) {
        const pn_option_state *unit = &option->unit;
        pn_wide times = unit->key     ? (state->key - option->first.key) / unit->key
                        : unit->value ? ((pn_wide)state->value - option->first.value) / unit->value
                                      : 0;
        if (times < 0 || times > option->flip->repeats)
            continue;
        pn_option_state own = pn_shifted(option->first, unit, (int64_t)times);
        if (own.key == state->key && own.value == state->value)
            return pn_assignment_along(option->flip, (int64_t)times);
    }
    assert(state->key == 0 && state->value == 0);
    return base;
}

static bool recover(const pn_stage_order *order, pn_block stages, pn_option_state state,
                    pn_assignment *assignments);

static void recover_half(void *context, size_t side) {
    node *own = context;
    if (!recover(own->order, own->halves[side], own->shares[side], own->assignments))
        own->failed = true;
}

static bool recover(const pn_stage_order *order, pn_block stages, pn_option_state state,
                    pn_assignment *assignments) {
    pn_run *run = order->core->model->run;
    if (stages.to - stages.from <= 1 || (state.key == 0 && state.value == 0)) {
        for (size_t i = stages.from; i < stages.to; i++)
            assignments[i] = assignment_for(order, &order->stages[i], &state);
        return true;
    }
    size_t middle = (stages.from + stages.to) / 2;
    pn_wide weight = pn_weight_in(state.key);
    int64_t count = pn_count_in(state.key);
    const pn_goal *whole = &order->goal[PN_WEIGHT];
    node own = {order,
                assignments,
                {{0, stages.from, middle}, {1, middle, stages.to}},
                .goal = {{whole->low > -PN_INFINITY ? weight : -PN_INFINITY, weight, weight, weight,
                          whole->slack},
                         {count, count, count, count}},
                .wanted = state.value};
    own.rows[0] = own.rows[1] =
        (pn_option_row){order, own.goal, 1, pn_cost_of_totals(order, &state)};
    double work = pn_tuning.recovery_stage_work * (double)(stages.to - stages.from);
    pn_parallel_for(run, 2, work, sweep_half, &own);
    bool done = !own.failed && join(&own);
    pn_tally(run, PN_SPLITS, done);
    pn_option_row_end(&own.rows[0]);
    pn_option_row_end(&own.rows[1]);
    if (done)
        pn_parallel_for(run, 2, pn_memory_is_ample(run) ? own.rows[0].work : 0, recover_half, &own);
    return done && !own.failed;
}

bool pn_recover(const pn_stage_order *order, size_t stages, pn_option_state state,
                pn_assignment *assignments) {
    pn_technique outer = pn_enter(order->core->model->run, PN_RECURSION);
    bool done = recover(order, (pn_block){0, 0, stages}, state, assignments);
    pn_leave(order->core->model->run, outer);
    return done;
}
