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
    pn_plan plan;
    pn_option_row row;
    pn_trail trail;
    size_t steps;               /* that the row has taken */
    pn_assignment *assignments; /* a place for each step */
    /* Once the trail is given up, the best selection waits for the recursion: it is a state after
     * some steps, with the picks at the end of `picks`. */
    bool waiting;
    pn_partial state;
    size_t state_steps, later_assignments;
    int64_t value;
} sweeper;

static void update(sweeper *s) {
    const pn_pool *pool = s->core_solve->pool;
    pn_wide beyond = s->waiting ? (pn_wide)s->value + 1 : pool->admission;
    s->row.margin = pn_core_solve_gap(s->core_solve, pn_max_wide(beyond, pool->cutoff));
    s->row.wanted =
        pn_max_wide(beyond, pn_core_solve_target(s->core_solve)) - s->plan.core->lagrangian->value;
}

static void take_note(sweeper *s, const pn_partial *state, pn_trail_node last, size_t steps,
                      size_t later_assignments, int64_t value) {
    value += s->plan.core->lagrangian->value;
    if (value > s->core_solve->bound)
        return;
    if (s->row.trail) {
        pn_assignment *assignments = s->assignments + s->plan.step_count - later_assignments;
        memmove(s->assignments, assignments, later_assignments * sizeof *assignments);
        size_t count =
            pn_trail_follow(&s->trail, &s->plan, last, s->assignments + later_assignments);
        pn_offer_flips(s->core_solve->pool, s->assignments, later_assignments + count, value);
    } else {
        s->waiting = true;
        s->state = *state;
        s->state_steps = steps;
        s->later_assignments = later_assignments;
        s->value = value;
    }
    update(s);
}

static void offer_state(void *context, const pn_partial *state, pn_trail_node last) {
    sweeper *s = context;
    take_note(s, state, last, s->steps + 1, 0, state->value);
}

static void offer_pair(void *context, const pn_partial *state, const pn_assignment *assignments,
                       size_t count, int64_t value) {
    sweeper *s = context;
    memcpy(s->assignments + s->plan.step_count - count, assignments, count * sizeof *assignments);
    take_note(s, state, (pn_trail_node){state->node, PN_NOTHING}, s->steps, count, value);
}

static void offer_base(sweeper *s) {
    pn_sieve sieve = pn_sieve_for(s->plan.goal, &PN_NO_OUTLOOK, 0);
    if (s->row.wanted <= 0 && sieve.fit_low <= 0 && sieve.fit_high >= 0)
        offer_state(s, s->row.list.states, (pn_trail_node){0, PN_NOTHING});
}

static void give_up_trail(sweeper *s) {
    pn_trail_end(&s->trail);
    s->row.trail = NULL;
}

/* Runners-up may tie in every total, so only the trail can tell them apart. */
static bool may_give_up_trail(const sweeper *s) { return s->row.trail && s->row.rivals == 1; }

static bool take_step(sweeper *s, const pn_outlook *after) {
    const pn_step *step = &s->plan.steps[s->steps];
    if (!pn_option_row_step(&s->row, step, after)) {
        if (s->run->halted || !may_give_up_trail(s))
            return false;
        give_up_trail(s);
        return take_step(s, after);
    }
    s->steps++;
    if (s->row.trail)
        pn_trail_prune(&s->trail, s->row.list.states, s->row.list.length);
    if (may_give_up_trail(s) &&
        s->trail.live > pn_tuning.trail_rows * s->row.list.length + pn_tuning.kept_trail_nodes)
        give_up_trail(s);
    return true;
}

/* A row that has no memory for its next step leaves all the rest to the meeting. */
static pn_outcome take_steps(sweeper *s, const pn_outlook *outlooks) {
    pn_option_row *row = &s->row;
    double next_meeting =
        pn_tuning.meeting_work + pn_tuning.sort_work * (double)s->plan.core->count;
    double next_poll = pn_tuning.poll_states;
    while (s->steps < s->plan.step_count && row->list.length > 0 && row->margin >= 0) {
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
                    ? pn_meet_row(row, s->steps, row->work * pn_tuning.meeting_share, offer_pair)
                    : PN_OPEN;
            if (outcome == PN_NONE || outcome == PN_STOPPED)
                return outcome;
            next_meeting = row->work * pn_tuning.meeting_growth;
            if (row->work > s->core_solve->work_limit)
                return PN_OPEN;
        }
        if (!take_step(s, &outlooks[s->steps + 1]))
            return s->run->halted
                       ? PN_STOPPED
                       : pn_meet_row(row, s->steps, s->core_solve->work_limit, offer_pair);
    }
    return PN_NONE;
}

/* Like the plain recursion, it is allowed a moment after a stop. */
static bool rank_waiting(sweeper *s) {
    const pn_model *c = s->plan.core->model;
    const pn_lagrangian *lagrangian = s->plan.core->lagrangian;
    bool halted = s->run->halted;
    int64_t deferral =
        halted && s->core_solve->pool->reported ? pn_defer_stop(s->run, SIZE_MAX) : 0;
    memmove(s->assignments + s->state_steps,
            s->assignments + s->plan.step_count - s->later_assignments,
            s->later_assignments * sizeof *s->assignments);
    bool done = pn_recover(&s->plan, s->state_steps, s->state, s->assignments);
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
    sweeper s = {core_solve, run, .trail = {run}};
    pn_outlook *outlooks = NULL;
    s.row = (pn_option_row){&s.plan,           s.plan.goal,          core_solve->pool->wanted,
                            .trail = &s.trail, .offer = offer_state, .context = &s};
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_make_plan(core_solve->core, &s.plan) && PN_NEW(run, s.assignments, s.plan.step_count) &&
        (outlooks =
             pn_list_outlooks(&s.plan, (pn_block){.to = s.plan.step_count}, &PN_NO_OUTLOOK)) &&
        pn_option_row_begin(&s.row)) {
        update(&s);
        offer_base(&s);
        outcome = take_steps(&s, outlooks);
    }
    core_solve->work = s.row.work + pn_tuning.step_work * (double)core_solve->core->count;
    PN_DELETE(run, outlooks, s.plan.step_count + 1);
    pn_option_row_end(&s.row);
    pn_trail_end(&s.trail);
    if ((s.waiting && !rank_waiting(&s)) || core_solve->pool->failed || run->halted)
        outcome = pn_failure(run);
    PN_DELETE(run, s.assignments, s.plan.step_count);
    pn_plan_end(&s.plan);
    pn_leave(run, outer);
    return outcome;
}
