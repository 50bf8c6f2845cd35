#include "dp/meet_in_the_middle.h"
#include "dp/recover.h"
#include "presolve/core_solve.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

typedef struct sweeper {
    pn_quest *quest;
    pn_run *run;
    pn_plan plan;
    pn_option_row row;
    pn_trail trail;
    size_t steps;   /* that the row has taken */
    pn_pick *picks; /* a place for each step */
    /* Once the trail is given up, the best selection waits for the recursion: it is a state after
     * some steps, with the picks at the end of `picks`. */
    bool waiting;
    pn_partial state;
    size_t state_steps, later_picks;
    int64_t value;
} sweeper;

static void update(sweeper *s) {
    const pn_ranking *ranking = s->quest->ranking;
    pn_wide beyond = s->waiting ? (pn_wide)s->value + 1 : ranking->target;
    s->row.margin = pn_quest_margin(s->quest, pn_max_wide(beyond, ranking->sought));
    s->row.wanted = pn_max_wide(beyond, pn_quest_target(s->quest)) - s->plan.menu->pricing->value;
}

static void take_note(sweeper *s, const pn_partial *state, pn_trail_node last, size_t steps,
                      size_t later_picks, int64_t value) {
    value += s->plan.menu->pricing->value;
    if (value > s->quest->bound)
        return;
    if (s->row.trail) {
        pn_pick *picks = s->picks + s->plan.step_count - later_picks;
        memmove(s->picks, picks, later_picks * sizeof *picks);
        size_t count = pn_trail_follow(&s->trail, &s->plan, last, s->picks + later_picks);
        pn_rank(s->quest->ranking, s->picks, later_picks + count, value);
    } else {
        s->waiting = true;
        s->state = *state;
        s->state_steps = steps;
        s->later_picks = later_picks;
        s->value = value;
    }
    update(s);
}

static void offer_state(void *context, const pn_partial *state, pn_trail_node last) {
    sweeper *s = context;
    take_note(s, state, last, s->steps + 1, 0, state->value);
}

static void offer_pair(void *context, const pn_partial *state, const pn_pick *picks, size_t count,
                       int64_t value) {
    sweeper *s = context;
    memcpy(s->picks + s->plan.step_count - count, picks, count * sizeof *picks);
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
        pn_tuning.meeting_work + pn_tuning.sort_work * (double)s->plan.menu->count;
    double next_poll = pn_tuning.poll_states;
    while (s->steps < s->plan.step_count && row->list.length > 0 && row->margin >= 0) {
        if (row->work >= next_poll) {
            next_poll = row->work + pn_tuning.poll_states;
            if (pn_stopped(s->run))
                return PN_STOPPED;
        }
        if (row->work >= next_meeting) {
            pn_quest_worked(s->quest, row->work);
            update(s);
            pn_outcome outcome =
                pn_meet_row(row, s->steps, row->work * pn_tuning.meeting_share, offer_pair);
            if (outcome == PN_NONE || outcome == PN_STOPPED)
                return outcome;
            next_meeting = row->work * pn_tuning.meeting_growth;
            if (row->work > s->quest->work_limit)
                return PN_OPEN;
        }
        if (!take_step(s, &outlooks[s->steps + 1]))
            return s->run->halted ? PN_STOPPED
                                  : pn_meet_row(row, s->steps, s->quest->work_limit, offer_pair);
    }
    return PN_NONE;
}

/* Like the plain recursion, it is allowed a moment after a stop. */
static bool rank_waiting(sweeper *s) {
    const pn_catalogue *c = s->plan.menu->c;
    const pn_pricing *pricing = s->plan.menu->pricing;
    bool halted = s->run->halted;
    int64_t deferral = halted && s->quest->ranking->reported ? pn_defer_stop(s->run, SIZE_MAX) : 0;
    memmove(s->picks + s->state_steps, s->picks + s->plan.step_count - s->later_picks,
            s->later_picks * sizeof *s->picks);
    bool done = pn_recover(&s->plan, s->state_steps, s->state, s->picks);
    size_t count = 0;
    pn_wide value = pricing->value;
    for (size_t i = 0; i < s->state_steps + s->later_picks && done; i++) {
        pn_pick base = pricing->base[s->picks[i].choice];
        value += pn_amount_of(c->values, s->picks[i]) - pn_amount_of(c->values, base);
        s->picks[count] = s->picks[i];
        count += !pn_same_pick(s->picks[i], base);
    }
    if (done)
        pn_rank(s->quest->ranking, s->picks, count, (int64_t)value);
    pn_end_deferral(s->run, deferral);
    if (halted)
        s->run->halted = true;
    return done;
}

pn_outcome pn_sweep_menu(pn_quest *quest) {
    pn_run *run = quest->menu->c->run;
    pn_technique outer = pn_enter(run, PN_OPTION_ROWS);
    sweeper s = {quest, run, .trail = {run}};
    pn_outlook *outlooks = NULL;
    s.row = (pn_option_row){&s.plan,           s.plan.goal,          quest->ranking->wanted,
                            .trail = &s.trail, .offer = offer_state, .context = &s};
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_make_plan(quest->menu, &s.plan) && PN_NEW(run, s.picks, s.plan.step_count) &&
        (outlooks =
             pn_list_outlooks(&s.plan, (pn_block){.to = s.plan.step_count}, &PN_NO_OUTLOOK)) &&
        pn_option_row_begin(&s.row)) {
        update(&s);
        offer_base(&s);
        outcome = take_steps(&s, outlooks);
    }
    quest->work = s.row.work + pn_tuning.step_work * (double)quest->menu->count;
    PN_DELETE(run, outlooks, s.plan.step_count + 1);
    pn_option_row_end(&s.row);
    pn_trail_end(&s.trail);
    if ((s.waiting && !rank_waiting(&s)) || quest->ranking->failed || run->halted)
        outcome = pn_failure(run);
    PN_DELETE(run, s.picks, s.plan.step_count);
    pn_plan_end(&s.plan);
    pn_leave(run, outer);
    return outcome;
}
