#include "dp/core_sweep.h"

#include "dp/meet_in_the_middle.h"
#include "dp/recover.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

typedef struct sweeper {
    pn_core_solve *core_solve;
    pn_run *run;
    pn_stage_order order;
    pn_option_row row;
    pn_parents parents;
    size_t stages;              /* that the row has taken */
    pn_assignment *assignments; /* a place for each step */
    /* Once the trail is given up, the best selection waits for the recursion: it is a state after
     * some steps, with the picks at the end of `picks`. */
    bool waiting;
    pn_option_state state;
    size_t state_steps, later_assignments;
    int64_t value;
} sweeper;

static void update(sweeper *s) {
    const pn_pool *pool = s->core_solve->pool;
    pn_wide beyond = s->waiting ? (pn_wide)s->value + 1 : pool->admission;
    s->row.gap = pn_core_solve_gap(s->core_solve, pn_max_wide(beyond, pool->cutoff));
    s->row.wanted =
        pn_max_wide(beyond, pn_core_solve_target(s->core_solve)) - s->order.core->lagrangian->value;
}

static void take_note(sweeper *s, const pn_option_state *state, pn_link last, size_t stages,
                      size_t later_assignments, int64_t value) {
    value += s->order.core->lagrangian->value;
    if (value > s->core_solve->bound)
        return;
    if (s->row.parents) {
        pn_assignment *assignments = s->assignments + s->order.stage_count - later_assignments;
        memmove(s->assignments, assignments, later_assignments * sizeof *assignments);
        size_t count =
            pn_parents_follow(&s->parents, &s->order, last, s->assignments + later_assignments);
        pn_offer_flips(s->core_solve->pool, s->assignments, later_assignments + count, value);
    } else {
        s->waiting = true;
        s->state = *state;
        s->state_steps = stages;
        s->later_assignments = later_assignments;
        s->value = value;
    }
    update(s);
}

static void offer_state(void *context, const pn_option_state *state, pn_link last) {
    sweeper *s = context;
    take_note(s, state, last, s->stages + 1, 0, state->value);
}

static void offer_pair(void *context, const pn_option_state *state,
                       const pn_assignment *assignments, size_t count, int64_t value) {
    sweeper *s = context;
    memcpy(s->assignments + s->order.stage_count - count, assignments, count * sizeof *assignments);
    take_note(s, state, (pn_link){state->link, PN_NOTHING}, s->stages, count, value);
}

static void offer_base(sweeper *s) {
    pn_fathoming_test test = pn_fathoming_test_for(s->order.goal, &PN_EMPTY_COMPLETION, 0);
    if (s->row.wanted <= 0 && test.fit_low <= 0 && test.fit_high >= 0)
        offer_state(s, s->row.list.states, (pn_link){0, PN_NOTHING});
}

static void give_up_parents(sweeper *s) {
    pn_parents_end(&s->parents);
    s->row.parents = NULL;
}

/* Runners-up may tie in every total, so only the trail can tell them apart. */
static bool may_give_up_parents(const sweeper *s) { return s->row.parents && s->row.k_best == 1; }

static bool take_step(sweeper *s, const pn_option_completion *after) {
    const pn_stage *stage = &s->order.stages[s->stages];
    if (!pn_option_row_step(&s->row, stage, after)) {
        if (s->run->halted || !may_give_up_parents(s))
            return false;
        give_up_parents(s);
        return take_step(s, after);
    }
    s->stages++;
    if (s->row.parents)
        pn_parents_collect(&s->parents, s->row.list.states, s->row.list.length);
    if (may_give_up_parents(s) &&
        s->parents.live > pn_tuning.links_per_state * s->row.list.length + pn_tuning.spare_links)
        give_up_parents(s);
    return true;
}

/* A row that has no memory for its next step leaves all the rest to the meeting. */
static pn_outcome take_steps(sweeper *s, const pn_option_completion *completions) {
    pn_option_row *row = &s->row;
    double next_meeting =
        pn_tuning.middle_work + pn_tuning.sort_work * (double)s->order.core->count;
    double next_poll = pn_tuning.poll_states;
    while (s->stages < s->order.stage_count && row->list.length > 0 && row->gap >= 0) {
        if (row->work >= next_poll) {
            next_poll = row->work + pn_tuning.poll_states;
            if (pn_stopped(s->run))
                return PN_STOPPED;
        }
        if (row->work >= next_meeting) {
            pn_core_solve_worked(s->core_solve, row->work);
            update(s);
            pn_outcome outcome =
                pn_uses(PN_MEET_IN_THE_MIDDLE)
                    ? pn_meet_in_the_middle(row, s->stages, row->work * pn_tuning.middle_share,
                                            offer_pair)
                    : PN_OPEN;
            if (outcome == PN_NONE || outcome == PN_STOPPED)
                return outcome;
            next_meeting = row->work * pn_tuning.middle_growth;
            if (row->work > s->core_solve->work_limit)
                return PN_OPEN;
        }
        if (!take_step(s, &completions[s->stages + 1]))
            return s->run->halted ? PN_STOPPED
                                  : pn_meet_in_the_middle(row, s->stages, s->core_solve->work_limit,
                                                          offer_pair);
    }
    return PN_NONE;
}

/* Like the plain recursion, it is allowed a moment after a stop. */
static bool rank_waiting(sweeper *s) {
    const pn_model *c = s->order.core->model;
    const pn_lagrangian *lagrangian = s->order.core->lagrangian;
    bool halted = s->run->halted;
    int64_t deferral =
        halted && s->core_solve->pool->reported ? pn_defer_stop(s->run, SIZE_MAX) : 0;
    memmove(s->assignments + s->state_steps,
            s->assignments + s->order.stage_count - s->later_assignments,
            s->later_assignments * sizeof *s->assignments);
    bool done = pn_recover(&s->order, s->state_steps, s->state, s->assignments);
    size_t count = 0;
    pn_wide value = lagrangian->value;
    for (size_t i = 0; i < s->state_steps + s->later_assignments && done; i++) {
        pn_assignment base = lagrangian->base[s->assignments[i].group];
        value += pn_amount_of(c->values, s->assignments[i]) - pn_amount_of(c->values, base);
        s->assignments[count] = s->assignments[i];
        count += !pn_same_assignment(s->assignments[i], base);
    }
    if (done)
        pn_offer_flips(s->core_solve->pool, s->assignments, count, (int64_t)value);
    pn_end_deferral(s->run, deferral);
    if (halted)
        s->run->halted = true;
    return done;
}

pn_outcome pn_sweep_core(pn_core_solve *core_solve) {
    pn_run *run = core_solve->core->model->run;
    pn_technique outer = pn_enter(run, PN_OPTION_ROWS);
    sweeper s = {core_solve, run, .parents = {run}};
    pn_option_completion *completions = NULL;
    s.row = (pn_option_row){&s.order,
                            s.order.goal,
                            core_solve->pool->wanted,
                            .parents = &s.parents,
                            .offer = offer_state,
                            .context = &s};
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_order_stages(core_solve->core, &s.order) &&
        PN_NEW(run, s.assignments, s.order.stage_count) &&
        (completions = pn_list_completions(&s.order, (pn_block){.to = s.order.stage_count},
                                           &PN_EMPTY_COMPLETION)) &&
        pn_option_row_begin(&s.row)) {
        update(&s);
        offer_base(&s);
        outcome = take_steps(&s, completions);
    }
    core_solve->work = s.row.work + pn_tuning.step_work * (double)core_solve->core->count;
    PN_DELETE(run, completions, s.order.stage_count + 1);
    pn_option_row_end(&s.row);
    pn_parents_end(&s.parents);
    if ((s.waiting && !rank_waiting(&s)) || core_solve->pool->failed || run->halted)
        outcome = pn_failure(run);
    PN_DELETE(run, s.assignments, s.order.stage_count);
    pn_stage_order_end(&s.order);
    pn_leave(run, outer);
    return outcome;
}
