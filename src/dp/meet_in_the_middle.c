/* The depth-first listing of sets of flips. The options are sorted by cost, and a set is built from
 * its costliest flip down, so all sets of the cheapest k options come before any with the next. */
#include "dp/meet_in_the_middle.h"

#include "dp/join_index.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#define SORT_NAME(verb) verb##_by_cost
#define SORT_TYPE pn_option_state
#define SORT_BEFORE(a, b) ((a)->cost != (b)->cost ? (a)->cost < (b)->cost : (a)->link < (b)->link)
#include "runtime/sort_template.h"

/* One flip of the current set. */
typedef struct frame {
    pn_option_state sum; /* of the frames before */
    size_t place;        /* among the sorted options; less than that of the frame before */
    int64_t times;       /* along that option's run */
} frame;

typedef struct enumeration {
    pn_option_row *row;
    pn_run *run;
    pn_selection_visitor *visit;
    pn_join_index index;
    pn_goal relaxed[PN_AXES]; /* where a set must end, for some state to bring it to the goal */
    pn_option_state *sorted;  /* the start of each option's run, with its number for a link */
    size_t count;
    pn_option_completion *before; /* of the options before each place */
    frame *frames;
    size_t depth;
    pn_assignment *flips; /* a place for each frame */
    uint8_t *used;        /* for each stage: whether a frame below the top has one of its options */
    int64_t value;        /* of the current set */
    size_t work, next_poll;
} enumeration;

static const pn_option *option_at(const enumeration *sets, size_t place) {
    return &sets->row->order->options[sets->sorted[place].link];
}

static void visit_match(void *context, const pn_option_state *match) {
    const enumeration *sets = context;
    for (size_t i = 0; i <= sets->depth; i++) {
        const frame *own = &sets->frames[i];
        sets->flips[i] = pn_assignment_along(option_at(sets, own->place)->flip, own->times);
    }
    sets->visit(sets->row->context, match, sets->flips, sets->depth + 1,
                sets->value + match->value);
}

/* Whether the set could take a further flip, from before this place. */
static bool may_extend(const enumeration *sets, const pn_option_state *sum, size_t place) {
    if (place == 0 || sum->cost + sets->sorted->cost > sets->row->gap)
        return false;
    pn_fathoming_test test =
        pn_fathoming_test_for(sets->relaxed, &sets->before[place], pn_count_in(sum->key));
    return pn_survives(&test, sum, sets->row->gap);
}

/* To the next flip of the run if the gap affords it, and else to the next option. */
static void advance(const enumeration *sets, frame *top) {
    const pn_option *option = option_at(sets, top->place);
    bool along =
        top->times < option->flip->repeats &&
        top->sum.cost + option->first.cost + (top->times + 1) * option->unit.cost <= sets->row->gap;
    top->times = along ? top->times + 1 : 0;
    top->place += !along;
}

static pn_outcome list_sets(enumeration *sets, size_t most_flips, double work_limit) {
    const pn_option_row *row = sets->row;
    sets->depth = 0;
    sets->frames[0] = (frame){0};
    for (;;) {
        frame *top = &sets->frames[sets->depth];
        if (top->place == (sets->depth > 0 ? top[-1].place : sets->count) ||
            top->sum.cost + sets->sorted[top->place].cost > row->gap) {
            if (sets->depth == 0)
                return PN_NONE;
            sets->used[option_at(sets, top[-1].place)->stage] = false;
            advance(sets, &sets->frames[--sets->depth]);
            continue;
        }
        if (++sets->work >= sets->next_poll) {
            sets->next_poll = sets->work + (size_t)pn_tuning.poll_states;
            if (pn_stopped(sets->run))
                return PN_STOPPED;
        }
        if ((double)sets->work > work_limit)
            return PN_OPEN;
        const pn_option *option = option_at(sets, top->place);
        if (sets->used[option->stage]) {
            top->place++;
            continue;
        }
        pn_option_state sum =
            pn_shifted(pn_shifted(top->sum, &option->first, 1), &option->unit, top->times);
        sets->value = sum.value;
        sets->work +=
            pn_visit_matches(&sets->index, row->goal, &sum, &row->wanted, visit_match, sets);
        if (sets->depth + 1 < most_flips && may_extend(sets, &sum, top->place)) {
            sets->used[option->stage] = true;
            sets->frames[++sets->depth] = (frame){.sum = sum};
            sets->work++;
        } else {
            advance(sets, top);
        }
    }
}

/* Lists the affordable options of the stages from `first_stage` on. */
static bool sort_options(enumeration *sets, size_t first_stage) {
    const pn_stage_order *order = sets->row->order;
    for (uint32_t i = 0; i < order->core->count; i++) {
        const pn_option *option = &order->options[i];
        sets->sorted[sets->count] = option->first;
        sets->sorted[sets->count].link = i;
        sets->count += option->stage >= first_stage && option->first.cost <= sets->row->gap;
    }
    if (!sort_by_cost(sets->run, sets->sorted, sets->count) ||
        !PN_NEW(sets->run, sets->before, sets->count + 1))
        return false;
    sets->before[0] = PN_EMPTY_COMPLETION;
    for (size_t i = 0; i < sets->count; i++) {
        sets->before[i + 1] = pn_completion_of_option(option_at(sets, i));
        pn_add_completion(&sets->before[i + 1], &sets->before[i]);
    }
    return true;
}

/* Each state is in [least, greatest], so a set must end in [low - greatest, high - least]. */
static void relax_goal(enumeration *sets) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        pn_goal goal = sets->row->goal[axis];
        pn_wide least = sets->index.least[axis];
        pn_wide greatest = sets->index.greatest[axis];
        sets->relaxed[axis] = (pn_goal){.low = goal.low - greatest,
                                        .high = goal.high - least,
                                        .free_low = goal.free_low - greatest,
                                        .free_high = goal.free_high - least,
                                        .slack = goal.slack};
    }
}

/* Single flips go first, with up to half of the work, since a costly one may be just what the row
 * lacks. They are all the sets there are if the gap cannot afford the cheapest twice. */
static pn_outcome list_all_sets(enumeration *sets, double work_limit) {
    relax_goal(sets);
    pn_outcome outcome = list_sets(sets, 1, work_limit / 2);
    if (outcome == PN_STOPPED || sets->count == 0 ||
        (outcome == PN_NONE && 2 * sets->sorted->cost > sets->row->gap))
        return outcome;
    return list_sets(sets, SIZE_MAX, work_limit);
}

pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit) {
    const pn_stage_order *order = row->order;
    pn_run *run = order->run;
    pn_technique outer = pn_enter(run, PN_MEET_IN_THE_MIDDLE);
    size_t frames = order->stage_count - stages + 1;
    enumeration sets = {.row = row, .run = run, .visit = visit};
    bool ready = pn_join_index_build(run, &row->list, &sets.index) &&
                 PN_NEW(run, sets.sorted, order->core->count + 1) &&
                 PN_NEW(run, sets.frames, frames) && PN_NEW(run, sets.flips, frames) &&
                 PN_NEW(run, sets.used, order->stage_count) &&
                 pn_clear(run, sets.used, order->stage_count) && sort_options(&sets, stages);
    pn_outcome outcome = ready ? list_all_sets(&sets, work_limit) : pn_failure(run);
    row->work += (double)(sets.work + sets.count) + (double)row->list.length / 2;
    pn_count_cells(run, sets.work);
    pn_join_index_end(&sets.index);
    PN_DELETE(run, sets.sorted, order->core->count + 1);
    PN_DELETE(run, sets.before, sets.count + 1);
    PN_DELETE(run, sets.frames, frames);
    PN_DELETE(run, sets.flips, frames);
    PN_DELETE(run, sets.used, order->stage_count);
    pn_leave(run, outer);
    return outcome;
}
