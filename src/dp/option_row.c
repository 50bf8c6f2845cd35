#include "dp/option_row.h"

#include "dp/option_dominance.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

/* One step. Until its end, a state that a single option has made has its parent's place in the row
 * for a node, and the complement of that option's number for a cost. So only survivors get a node.
 */
typedef struct stepper {
    pn_option_row *row;
    pn_run *run;
    const pn_option_completion *after;
    size_t cells;
} stepper;

static bool allot(pn_run *run, pn_option_list *list, size_t states) {
    *list = (pn_option_list){.room = 16};
    while (list->room < states)
        list->room += list->room < pn_tuning.part_states ? list->room : list->room / 8;
    return PN_NEW(run, list->states, list->room);
}

static void release(pn_run *run, pn_option_list *list) {
    PN_DELETE(run, list->states, list->room);
    *list = (pn_option_list){0};
}

/* Replaces `into` with the undominated states of both, and releases `other`. */
static bool unite(stepper *s, pn_option_list *into, pn_option_list *other) {
    pn_option_list both = *other;
    bool done = true;
    if (other->length == 0) {
        release(s->run, other);
        return true;
    }
    if (into->length > 0) {
        s->cells += into->length + other->length;
        done = allot(s->run, &both, into->length + other->length) &&
               pn_merge_undominated(s->run, &s->row->goal[PN_WEIGHT], s->row->k_best, into, other,
                                    &both);
        release(s->run, other);
    }
    release(s->run, into);
    *into = both;
    *other = (pn_option_list){0};
    return done;
}

typedef struct shifting {
    pn_option_state by;
    const pn_option_completion *completion;
    uint32_t option; /* or PN_NOTHING */
    int64_t times;
    bool final; /* the states have come all the way, and may be offered */
    bool lazy;  /* they get no node yet */
} shifting;

static bool shift(stepper *s, const pn_option_list *from, shifting how, pn_option_list *to) {
    pn_option_row *row = s->row;
    bool noted = row->parents && how.option != PN_NOTHING && !how.lazy;
    bool offering = how.final && row->offer;
    if (!allot(s->run, to, from->length) ||
        (noted && !pn_parents_reserve(row->parents, from->length)))
        return false;
    pn_fathoming_test test;
    pn_option_state *out = to->states;
    bool first = true;
    s->cells += from->length;
    for (size_t i = 0; i < from->length; i++) {
        if (pn_stopped_at(s->run, i))
            return false;
        if (from->states[i].cost + how.by.cost > row->gap)
            continue;
        pn_option_state state = pn_shifted(from->states[i], &how.by, 1);
        if (first || state.key > test.end)
            test = pn_fathoming_test_for(row->goal, how.completion, pn_count_in(state.key));
        first = false;
        pn_link last = {state.link, how.option, how.times};
        if (offering && state.value >= row->wanted && state.key <= test.fit_high &&
            state.key >= test.fit_low)
            row->offer(row->context, &state, last);
        if (!pn_survives(&test, &state, row->gap))
            continue;
        if (how.lazy)
            state = (pn_option_state){state.key, state.value, ~(int32_t)how.option, (uint32_t)i};
        else if (noted)
            state.link = pn_parents_add(row->parents, last);
        *out++ = state;
    }
    to->length = (size_t)(out - to->states);
    return true;
}

static bool shift_into(stepper *s, const pn_option_list *from, shifting how, pn_option_list *into) {
    pn_option_list shifted = {0};
    bool done = from->length == 0 || (shift(s, from, how, &shifted) && unite(s, into, &shifted));
    release(s->run, &shifted);
    return done;
}

/* Makes each pick of a run once, a binary digit at a time from the top. The states whose digits so
 * far are below those of the run's length may take any of the lower ones. */
static bool spread_run(stepper *s, uint32_t number, pn_option_list *result) {
    const pn_option *option = &s->row->order->options[number];
    const pn_option_state zero = {0};
    pn_wide assignments = (pn_wide)option->flip->repeats + 1;
    pn_option_list loose = {0};
    bool done = true;
    for (int digit = pn_bit_length(assignments) - 1; digit >= 0 && done; digit--) {
        int64_t rest = (int64_t)(((pn_wide)1 << digit) - 1);
        pn_option_state farthest = pn_shifted(zero, &option->unit, rest);
        pn_option_completion completion = PN_EMPTY_COMPLETION;
        pn_widen_completion(&completion, &farthest);
        pn_add_completion(&completion, s->after);
        completion.cheapest = 0;
        pn_option_list next = {0};
        int64_t times = (int64_t)(assignments >> digit >> 1 << digit << 1);
        if (loose.length > 0)
            done = shift_into(s, &loose, (shifting){zero, &completion, PN_NOTHING}, &next) &&
                   shift_into(s, &loose,
                              (shifting){pn_shifted(farthest, &option->unit, 1), &completion,
                                         number, rest + 1},
                              &next);
        if (done && (uint64_t)(assignments >> digit) % 2)
            done = shift_into(s, &s->row->list,
                              (shifting){pn_shifted(option->first, &option->unit, times),
                                         &completion, number, times},
                              &next);
        release(s->run, &loose);
        loose = next;
    }
    done = done && shift(s, &loose, (shifting){zero, s->after, PN_NOTHING, .final = true}, result);
    release(s->run, &loose);
    return done;
}

static bool spread(stepper *s, uint32_t from, uint32_t to, pn_option_list *result) {
    const pn_option *option = &s->row->order->options[from];
    if (to - from == 1 && option->first.cost > s->row->gap)
        return true;
    if (to - from == 1 && option->flip->repeats > 0)
        return spread_run(s, from, result);
    if (to - from == 1)
        return shift(s, &s->row->list, (shifting){option->first, s->after, from, 0, true, true},
                     result);
    pn_option_list other = {0};
    uint32_t middle = from + (to - from) / 2;
    bool done = spread(s, from, middle, result) && spread(s, middle, to, &other) &&
                unite(s, result, &other);
    release(s->run, &other);
    return done;
}

static bool settle(const stepper *s, pn_option_list *next, size_t fresh) {
    const pn_option_row *row = s->row;
    if (row->parents && !pn_parents_reserve(row->parents, fresh))
        return false;
    for (pn_option_state *state = next->states; state < next->states + next->length; state++) {
        if (state->cost >= 0)
            continue;
        const pn_option_state *parent = &row->list.states[state->link];
        uint32_t option = (uint32_t)~state->cost;
        state->cost = parent->cost + row->order->options[option].first.cost;
        state->link =
            row->parents ? pn_parents_add(row->parents, (pn_link){parent->link, option}) : 0;
    }
    return true;
}

bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after) {
    stepper s = {row, row->order->core->model->run, after};
    pn_option_list next = {0};
    pn_option_list shifted = {0};
    bool done = spread(&s, stage->from, stage->to, &shifted);
    size_t fresh = shifted.length;
    done = done && shift(&s, &row->list, (shifting){{0}, after, PN_NOTHING}, &next) &&
           unite(&s, &next, &shifted) && (fresh == 0 || settle(&s, &next, fresh));
    release(s.run, &shifted);
    release(s.run, done ? &row->list : &next);
    if (done)
        row->list = next;
    row->work += (double)s.cells / 2 + pn_tuning.step_work * (stage->to - stage->from);
    pn_count_cells(s.run, s.cells / 2);
    return done;
}

bool pn_option_row_begin(pn_option_row *row) {
    if (!allot(row->order->core->model->run, &row->list, 1))
        return false;
    row->list.states[row->list.length++] = (pn_option_state){0};
    return true;
}

void pn_option_row_end(pn_option_row *row) { release(row->order->core->model->run, &row->list); }
