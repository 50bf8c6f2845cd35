/* The loop over a core's stages, and the two ways from a state to a selection in the pool. */
#include "dp/core_sweep.h"

#include "dp/halves.h"
#include "dp/meet_in_the_middle.h"
#include "dp/option_step.h"
#include "dp/recursion.h"
#include "runtime/series.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

/* A selection: a state that the row had after some stages, and flips in later ones. */
typedef struct candidate {
    pn_option_state state;
    size_t stages;
    size_t later_flips;
    int64_t value; /* with the base's */
} candidate;

typedef struct core_sweep {
    pn_core_solve *solve;
    pn_run *run;
    pn_stage_order order;
    pn_option_row row;
    pn_parents parents;
    pn_option_completion *completions; /* of the stages from each on */
    size_t stages;                     /* that the row has taken */
    double next_meet, next_poll;       /* at this much of the row's work */
    pn_outcome outcome;                /* of the stages, once they have ended */
    pn_assignment *flips; /* a place for each stage; a candidate's later flips are at the front */
    /* Without parent pointers, the best selection waits here for the recursion. */
    bool has_unrecovered;
    candidate unrecovered;
} core_sweep;

/* Narrows the row's gap, and raises the value that it offers, to what is still of use. */
static void follow_cutoff(core_sweep *sweep) {
    const pn_pool *pool = sweep->solve->pool;
    pn_wide least =
        sweep->has_unrecovered ? (pn_wide)sweep->unrecovered.value + 1 : pool->admission;
    sweep->row.gap = pn_core_solve_gap(sweep->solve, pn_max_wide(least, pool->cutoff));
    sweep->row.wanted = pn_max_wide(least, pn_core_solve_target(sweep->solve)) -
                        sweep->order.core->lagrangian->value;
}

/* The candidate's value does not have the base's yet. One above the bound has been offered by an
 * earlier core solve. */
static void offer(core_sweep *sweep, candidate found, pn_link last, const pn_assignment *later) {
    found.value += sweep->order.core->lagrangian->value;
    if (found.value > sweep->solve->bound)
        return;
    if (later)
        memcpy(sweep->flips, later, found.later_flips * sizeof *later);
    if (sweep->row.parents) {
        size_t count = found.later_flips;
        count += pn_parents_follow(&sweep->parents, &sweep->order, last, sweep->flips + count);
        pn_offer_flips(sweep->solve->pool, sweep->flips, count, found.value);
    } else {
        sweep->has_unrecovered = true;
        sweep->unrecovered = found;
    }
    follow_cutoff(sweep);
}

/* During a step, so the state has one stage more than the row. */
static void offer_state(void *context, const pn_option_state *state, pn_link last) {
    core_sweep *sweep = context;
    offer(sweep, (candidate){.state = *state, .stages = sweep->stages + 1, .value = state->value},
          last, NULL);
}

static void offer_pair(void *context, const pn_option_state *state, const pn_assignment *flips,
                       size_t count, int64_t value) {
    core_sweep *sweep = context;
    offer(
        sweep,
        (candidate){.state = *state, .stages = sweep->stages, .later_flips = count, .value = value},
        (pn_link){.parent = state->link, .option = PN_NOTHING}, flips);
}

/* No step makes the base, so none offers it. */
static void offer_base(core_sweep *sweep) {
    pn_fathoming_test test = pn_fathoming_test_for(sweep->order.goal, &PN_EMPTY_COMPLETION, 0);
    if (sweep->row.wanted <= 0 && pn_is_at_goal(&test, 0))
        offer(sweep, (candidate){0}, (pn_link){.option = PN_NOTHING}, NULL);
}

static void drop_parents(core_sweep *sweep) {
    pn_parents_end(&sweep->parents);
    sweep->row.parents = NULL;
}

/* The K best may tie in every total, so only parent pointers can tell them apart. */
static bool may_drop_parents(const core_sweep *sweep) {
    return sweep->row.parents && sweep->row.k_best == 1;
}

/* A step that runs out of memory is tried again without the parent pointers. */
static bool take_stage(core_sweep *sweep, const pn_option_completion *after) {
    pn_option_row *row = &sweep->row;
    while (!pn_option_row_step(row, &sweep->order.stages[sweep->stages], after)) {
        if (sweep->run->halted || pn_is_overworked(row, 0))
            return false;
        sweep->solve->out_of_memory = !may_drop_parents(sweep);
        if (sweep->solve->out_of_memory)
            return false;
        drop_parents(sweep);
    }
    sweep->stages++;
    if (row->parents)
        pn_parents_collect(row->parents, &row->list);
    if (may_drop_parents(sweep) &&
        sweep->parents.live > pn_tuning.links_per_state * row->list.length + pn_tuning.spare_links)
        drop_parents(sweep);
    return true;
}

static pn_outcome meet(core_sweep *sweep, double work_limit) {
    return pn_meet_in_the_middle(&sweep->row, sweep->stages, work_limit, offer_pair);
}

/* Of the next step, and of the meet before it if one is due. */
static double work_ahead(const void *context) {
    const core_sweep *sweep = context;
    const pn_option_row *row = &sweep->row;
    if (sweep->stages == sweep->order.stage_count)
        return 0;
    return pn_work_of_step(row, &sweep->order.stages[sweep->stages]) +
           (row->work >= sweep->next_meet ? row->work * pn_tuning.middle_share : 0);
}

static bool end_with(core_sweep *sweep, pn_outcome outcome) {
    sweep->outcome = outcome;
    return false;
}

/* A row that has no memory for its next step leaves all the rest to a meet in the middle. */
static bool meet_and_step(void *context) {
    core_sweep *sweep = context;
    pn_option_row *row = &sweep->row;
    if (sweep->stages == sweep->order.stage_count || row->list.length == 0 || row->gap < 0)
        return end_with(sweep, PN_NONE);
    if (row->work >= sweep->next_poll) {
        sweep->next_poll = row->work + pn_tuning.poll_states;
        if (pn_stopped(sweep->run))
            return end_with(sweep, PN_STOPPED);
    }
    if (row->work >= sweep->next_meet) {
        pn_core_solve_worked(sweep->solve, row->work);
        follow_cutoff(sweep);
        pn_outcome outcome = pn_uses(PN_MEET_IN_THE_MIDDLE)
                                 ? meet(sweep, row->work * pn_tuning.middle_share)
                                 : PN_OPEN;
        if (outcome == PN_NONE || outcome == PN_STOPPED)
            return end_with(sweep, outcome);
        sweep->next_meet = row->work * pn_tuning.middle_growth;
        if (row->work > sweep->solve->work_limit)
            return end_with(sweep, PN_OPEN);
    }
    return take_stage(sweep, &sweep->completions[sweep->stages + 1]) ||
           end_with(sweep, sweep->run->halted ? PN_STOPPED : meet(sweep, sweep->solve->work_limit));
}

static const pn_series STAGES = {.work_ahead = work_ahead, .step = meet_and_step};

/* Offers the assignments that differ from the base. They may be worth more than the state was. */
static void offer_assignments(core_sweep *sweep, size_t assignments) {
    const int64_t *values = sweep->order.core->model->values;
    const pn_lagrangian *lagrangian = sweep->order.core->lagrangian;
    size_t count = 0;
    pn_wide value = lagrangian->value;
    for (size_t i = 0; i < assignments; i++) {
        pn_assignment own = sweep->flips[i];
        pn_assignment base = lagrangian->base[own.group];
        value += pn_amount_of(values, own) - pn_amount_of(values, base);
        sweep->flips[count] = own;
        count += !pn_same_assignment(own, base);
    }
    assert(value >= sweep->unrecovered.value);
    pn_offer_flips(sweep->solve->pool, sweep->flips, count, (int64_t)value);
}

/* The call's own best selection is worth a moment after a stop. */
static bool recover(core_sweep *sweep) {
    const candidate *best = &sweep->unrecovered;
    assert(best->stages + best->later_flips <= sweep->order.stage_count);
    bool halted = sweep->run->halted;
    int64_t deferral = halted ? pn_defer_stop_for(sweep->solve->pool, SIZE_MAX) : 0;
    pn_stage_problem root = {.order = &sweep->order,
                             .to = best->stages,
                             .target = best->state,
                             .assignments = sweep->flips + best->later_flips};
    bool found = pn_recurse_stages(&root) == PN_FOUND;
    if (found)
        offer_assignments(sweep, best->later_flips + best->stages);
    pn_end_deferral(sweep->run, deferral);
    if (halted)
        sweep->run->halted = true;
    return found;
}

static pn_outcome sweep_stages(core_sweep *sweep) {
    const pn_stage_order *order = &sweep->order;
    sweep->row = (pn_option_row){.order = order,
                                 .goal = order->goal,
                                 .k_best = sweep->solve->pool->wanted,
                                 .parents = &sweep->parents,
                                 .limited = true,
                                 .offer = offer_state,
                                 .context = sweep};
    /* The limit is tested at each meet, but one stage of many copies can multiply the row. */
    sweep->row.most_work = sweep->solve->work_limit * pn_tuning.overwork_factor;
    sweep->next_meet = pn_tuning.middle_work + pn_tuning.sort_work * (double)order->core->count;
    sweep->completions = pn_list_completions(order, 0, order->stage_count, &PN_EMPTY_COMPLETION);
    sweep->next_poll = pn_tuning.poll_states;
    sweep->outcome = PN_NO_MEMORY;
    if (sweep->completions && pn_option_row_begin(&sweep->row)) {
        follow_cutoff(sweep);
        offer_base(sweep);
        pn_run_series(sweep->run, &STAGES, sweep);
    }
    PN_DELETE(sweep->run, sweep->completions, order->stage_count + 1);
    pn_option_row_end(&sweep->row);
    pn_parents_end(&sweep->parents);
    return sweep->outcome;
}

pn_outcome pn_sweep_core(pn_core_solve *core_solve) {
    const pn_core *core = core_solve->core;
    pn_run *run = core->model->run;
    pn_technique outer = pn_enter(run, PN_OPTION_ROWS);
    core_sweep sweep = {.solve = core_solve, .run = run, .parents = {.run = run}};
    bool ready =
        pn_order_stages(core, &sweep.order) && PN_NEW(run, sweep.flips, sweep.order.stage_count);
    pn_outcome outcome = ready ? sweep_stages(&sweep) : PN_NO_MEMORY;
    core_solve->work = sweep.row.work + pn_tuning.step_work * (double)core->count;
    if ((sweep.has_unrecovered && !recover(&sweep)) || core_solve->pool->failed || run->halted)
        outcome = pn_failure(run);
    PN_DELETE(run, sweep.flips, sweep.order.stage_count);
    pn_stage_order_end(&sweep.order);
    pn_leave(run, outer);
    return outcome;
}
