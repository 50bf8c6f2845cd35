#include "dp/meet_in_the_middle.h"

#include "dp/join_index.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

/* The first of an option's picks, with that option's number for a node. */
#define SORT_NAME(verb) verb##_by_cost
#define SORT_TYPE pn_partial
#define SORT_BEFORE(a, b) ((a)->cost != (b)->cost ? (a)->cost < (b)->cost : (a)->node < (b)->node)
#include "runtime/sort_template.h"

/* A set is made from its costliest change down, so the sets of the cheapest few come first. */
typedef struct frame {
    pn_partial sum; /* of the frames before */
    size_t place;   /* among the sorted options */
    int64_t times;
} frame;

typedef struct meeter {
    pn_option_row *row;
    pn_run *run;
    pn_meeting_visitor *visit;
    pn_partners partners;
    pn_goal wide[PN_AXES]; /* for a set, whatever its partner */
    pn_partial *sorted;
    size_t count;
    pn_outlook *before; /* of the options before each place */
    frame *frames;
    pn_assignment *assignments;
    uint8_t *used; /* a flag for each step */
    size_t depth;
    int64_t value; /* of the set in hand */
    size_t seen, next_poll;
} meeter;

static const pn_option *option_at(const meeter *m, size_t place) {
    return &m->row->plan->options[m->sorted[place].node];
}

static void pair_up(void *context, const pn_partial *partner) {
    const meeter *m = context;
    for (size_t i = 0; i <= m->depth; i++)
        m->assignments[i] =
            pn_assignment_along(option_at(m, m->frames[i].place)->flip, m->frames[i].times);
    m->visit(m->row->context, partner, m->assignments, m->depth + 1, m->value + partner->value);
}

static bool may_go_on(const meeter *m, const pn_partial *sum, size_t place) {
    if (place == 0 || sum->cost + m->sorted->cost > m->row->margin)
        return false;
    pn_sieve sieve = pn_sieve_for(m->wide, &m->before[place], pn_count_in(sum->key));
    return pn_passes(&sieve, sum, m->row->margin);
}

static void move_on(const meeter *m, frame *top) {
    const pn_option *option = option_at(m, top->place);
    bool along =
        top->times < option->flip->repeats &&
        top->sum.cost + option->first.cost + (top->times + 1) * option->unit.cost <= m->row->margin;
    top->times = along ? top->times + 1 : 0;
    top->place += !along;
}

static pn_outcome list_sets(meeter *m, size_t deepest, double work_limit) {
    const pn_option_row *row = m->row;
    m->depth = 0;
    m->frames[0] = (frame){0};
    for (;;) {
        frame *top = &m->frames[m->depth];
        if (top->place == (m->depth > 0 ? top[-1].place : m->count) ||
            top->sum.cost + m->sorted[top->place].cost > row->margin) {
            if (m->depth == 0)
                return PN_NONE;
            m->used[option_at(m, top[-1].place)->step] = false;
            move_on(m, &m->frames[--m->depth]);
            continue;
        }
        if (++m->seen >= m->next_poll) {
            m->next_poll = m->seen + (size_t)pn_tuning.poll_states;
            if (pn_stopped(m->run))
                return PN_STOPPED;
        }
        if ((double)m->seen > work_limit)
            return PN_OPEN;
        const pn_option *option = option_at(m, top->place);
        if (m->used[option->step]) {
            top->place++;
            continue;
        }
        pn_partial sum =
            pn_shifted(pn_shifted(top->sum, &option->first, 1), &option->unit, top->times);
        m->value = sum.value;
        m->seen += pn_visit_partners(&m->partners, row->goal, &sum, &row->wanted, pair_up, m);
        if (m->depth + 1 < deepest && may_go_on(m, &sum, top->place)) {
            m->used[option->step] = true;
            m->frames[++m->depth] = (frame){sum};
            m->seen++;
        } else {
            move_on(m, top);
        }
    }
}

static bool sort_options(meeter *m, size_t steps) {
    const pn_plan *plan = m->row->plan;
    for (uint32_t i = 0; i < plan->core->count; i++) {
        m->sorted[m->count] = plan->options[i].first;
        m->sorted[m->count].node = i;
        m->count += plan->options[i].step >= steps && plan->options[i].first.cost <= m->row->margin;
    }
    if (!sort_by_cost(m->run, m->sorted, m->count) || !PN_NEW(m->run, m->before, m->count + 1))
        return false;
    m->before[0] = PN_NO_OUTLOOK;
    for (size_t i = 0; i < m->count; i++) {
        m->before[i + 1] = pn_outlook_of(option_at(m, i));
        pn_add_outlook(&m->before[i + 1], &m->before[i]);
    }
    for (int axis = 0; axis < PN_AXES; axis++) {
        pn_goal goal = m->row->goal[axis];
        pn_wide least = m->partners.least[axis];
        pn_wide greatest = m->partners.greatest[axis];
        m->wide[axis] = (pn_goal){goal.low - greatest, goal.high - least, goal.free_low - greatest,
                                  goal.free_high - least, goal.slack};
    }
    return true;
}

/* Single changes go first, since a costly one may be just what the row lacks. */
static pn_outcome list_all_sets(meeter *m, double work_limit) {
    pn_outcome outcome = list_sets(m, 1, work_limit / 2);
    if (outcome == PN_STOPPED || m->count == 0 ||
        (outcome == PN_NONE && 2 * m->sorted->cost > m->row->margin))
        return outcome;
    return list_sets(m, SIZE_MAX, work_limit);
}

pn_outcome pn_meet_row(pn_option_row *row, size_t steps, double work_limit,
                       pn_meeting_visitor *visit) {
    const pn_plan *plan = row->plan;
    pn_run *run = plan->core->model->run;
    pn_technique outer = pn_enter(run, PN_MEET_IN_THE_MIDDLE);
    size_t deepest = plan->step_count - steps + 1;
    meeter m = {row, run, visit};
    bool ready = pn_index_partners(run, &row->list, &m.partners) &&
                 PN_NEW(run, m.sorted, plan->core->count + 1) && PN_NEW(run, m.frames, deepest) &&
                 PN_NEW(run, m.assignments, deepest) && PN_NEW(run, m.used, plan->step_count) &&
                 pn_clear(run, m.used, plan->step_count) && sort_options(&m, steps);
    pn_outcome outcome = ready ? list_all_sets(&m, work_limit) : pn_failure(run);
    row->work += (double)(m.seen + m.count) + (double)row->list.length / 2;
    pn_count_cells(run, m.seen);
    pn_partners_end(&m.partners);
    PN_DELETE(run, m.sorted, plan->core->count + 1);
    PN_DELETE(run, m.before, m.count + 1);
    PN_DELETE(run, m.frames, deepest);
    PN_DELETE(run, m.assignments, deepest);
    PN_DELETE(run, m.used, plan->step_count);
    pn_leave(run, outer);
    return outcome;
}
