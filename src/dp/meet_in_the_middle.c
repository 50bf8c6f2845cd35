#include "dp/meet_in_the_middle.h"

#include "dp/join_index.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

/* The first of an option's picks, with that option's number for a node. */
#define SORT_NAME(verb) verb##_by_cost
#define SORT_TYPE pn_option_state
#define SORT_BEFORE(a, b) ((a)->cost != (b)->cost ? (a)->cost < (b)->cost : (a)->link < (b)->link)
#include "runtime/sort_template.h"

/* A set is made from its costliest change down, so the sets of the cheapest few come first. */
typedef struct frame {
    pn_option_state sum; /* of the frames before */
    size_t place;        /* among the sorted options */
    int64_t times;
} frame;

typedef struct meeter {
    pn_option_row *row;
    pn_run *run;
    pn_selection_visitor *visit;
    pn_join_index index;
    pn_goal wide[PN_AXES]; /* for a set, whatever its partner */
    pn_option_state *sorted;
    size_t count;
    pn_option_completion *before; /* of the options before each place */
    frame *frames;
    pn_assignment *assignments;
    uint8_t *used; /* a flag for each step */
    size_t depth;
    int64_t value; /* of the set in hand */
    size_t seen, next_poll;
} meeter;

static const pn_option *option_at(const meeter *m, size_t place) {
    return &m->row->order->options[m->sorted[place].link];
}

static void pair_up(void *context, const pn_option_state *match) {
    const meeter *m = context;
    for (size_t i = 0; i <= m->depth; i++)
        m->assignments[i] =
            pn_assignment_along(option_at(m, m->frames[i].place)->flip, m->frames[i].times);
    m->visit(m->row->context, match, m->assignments, m->depth + 1, m->value + match->value);
}

static bool may_go_on(const meeter *m, const pn_option_state *sum, size_t place) {
    if (place == 0 || sum->cost + m->sorted->cost > m->row->gap)
        return false;
    pn_fathoming_test test =
        pn_fathoming_test_for(m->wide, &m->before[place], pn_count_in(sum->key));
    return pn_survives(&test, sum, m->row->gap);
}

static void move_on(const meeter *m, frame *top) {
    const pn_option *option = option_at(m, top->place);
    bool along =
        top->times < option->flip->repeats &&
        top->sum.cost + option->first.cost + (top->times + 1) * option->unit.cost <= m->row->gap;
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
            top->sum.cost + m->sorted[top->place].cost > row->gap) {
            if (m->depth == 0)
                return PN_NONE;
            m->used[option_at(m, top[-1].place)->stage] = false;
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
        if (m->used[option->stage]) {
            top->place++;
            continue;
        }
        pn_option_state sum =
            pn_shifted(pn_shifted(top->sum, &option->first, 1), &option->unit, top->times);
        m->value = sum.value;
        m->seen += pn_visit_matches(&m->index, row->goal, &sum, &row->wanted, pair_up, m);
        if (m->depth + 1 < deepest && may_go_on(m, &sum, top->place)) {
            m->used[option->stage] = true;
            m->frames[++m->depth] = (frame){sum};
            m->seen++;
        } else {
            move_on(m, top);
        }
    }
}

static bool sort_options(meeter *m, size_t stages) {
    const pn_stage_order *order = m->row->order;
    for (uint32_t i = 0; i < order->core->count; i++) {
        m->sorted[m->count] = order->options[i].first;
        m->sorted[m->count].link = i;
        m->count +=
            order->options[i].stage >= stages && order->options[i].first.cost <= m->row->gap;
    }
    if (!sort_by_cost(m->run, m->sorted, m->count) || !PN_NEW(m->run, m->before, m->count + 1))
        return false;
    m->before[0] = PN_EMPTY_COMPLETION;
    for (size_t i = 0; i < m->count; i++) {
        m->before[i + 1] = pn_completion_of_option(option_at(m, i));
        pn_add_completion(&m->before[i + 1], &m->before[i]);
    }
    for (int axis = 0; axis < PN_AXES; axis++) {
        pn_goal goal = m->row->goal[axis];
        pn_wide least = m->index.least[axis];
        pn_wide greatest = m->index.greatest[axis];
        m->wide[axis] = (pn_goal){goal.low - greatest, goal.high - least, goal.free_low - greatest,
                                  goal.free_high - least, goal.slack};
    }
    return true;
}

/* Single changes go first, since a costly one may be just what the row lacks. */
static pn_outcome list_all_sets(meeter *m, double work_limit) {
    pn_outcome outcome = list_sets(m, 1, work_limit / 2);
    if (outcome == PN_STOPPED || m->count == 0 ||
        (outcome == PN_NONE && 2 * m->sorted->cost > m->row->gap))
        return outcome;
    return list_sets(m, SIZE_MAX, work_limit);
}

pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit) {
    const pn_stage_order *order = row->order;
    pn_run *run = order->core->model->run;
    pn_technique outer = pn_enter(run, PN_MEET_IN_THE_MIDDLE);
    size_t deepest = order->stage_count - stages + 1;
    meeter m = {row, run, visit};
    bool ready = pn_join_index_build(run, &row->list, &m.index) &&
                 PN_NEW(run, m.sorted, order->core->count + 1) && PN_NEW(run, m.frames, deepest) &&
                 PN_NEW(run, m.assignments, deepest) && PN_NEW(run, m.used, order->stage_count) &&
                 pn_clear(run, m.used, order->stage_count) && sort_options(&m, stages);
    pn_outcome outcome = ready ? list_all_sets(&m, work_limit) : pn_failure(run);
    row->work += (double)(m.seen + m.count) + (double)row->list.length / 2;
    pn_count_cells(run, m.seen);
    pn_join_index_end(&m.index);
    PN_DELETE(run, m.sorted, order->core->count + 1);
    PN_DELETE(run, m.before, m.count + 1);
    PN_DELETE(run, m.frames, deepest);
    PN_DELETE(run, m.assignments, deepest);
    PN_DELETE(run, m.used, order->stage_count);
    pn_leave(run, outer);
    return outcome;
}
