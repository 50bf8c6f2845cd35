/* One step of an option row: shifting lists, and merging them.
 *
 * Most shifted states are dominated before the step ends, so a state that a single option has made
 * gets its parent pointer only then. Meanwhile it is pending: its link is its parent's place in the
 * row, and its cost is the complement of the option's number, which is negative. */
#include "dp/option_row.h"

#include "dp/option_dominance.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>

/* Lists come in few sizes, so that a freed block suits a later one: powers of two up to a sparse
 * row's part, and from there each an eighth more than the last. */
enum { LEAST_ROOM = 16, GROWTH_DIVISOR = 8 };

typedef struct step {
    pn_option_row *row;
    pn_run *run;
    const pn_option_completion *after;
    size_t states_read; /* once by a shift and once by a merge, so two make a unit of work */
} step;

/* Whether the row is allowed this many new links, beside its old ones and its lists. */
static bool is_allowed(const pn_option_row *row, size_t links) {
    size_t old_links = row->parents ? row->parents->room : 0;
    size_t bytes = row->room * sizeof(pn_option_state) + (old_links + links) * sizeof(pn_link);
    return !row->limited || pn_rows_may_take(row->order->run, (double)bytes);
}

/* Free it either way. */
static bool new_list(pn_option_row *row, pn_option_list *list, size_t states) {
    *list = (pn_option_list){.room = LEAST_ROOM};
    while (list->room < states)
        list->room += list->room < pn_tuning.part_states ? list->room : list->room / GROWTH_DIVISOR;
    row->room += list->room;
    bool is_first = row->room == list->room;
    return (is_first || is_allowed(row, 0)) && PN_NEW(row->order->run, list->states, list->room);
}

static void free_list(pn_option_row *row, pn_option_list *list) {
    PN_DELETE(row->order->run, list->states, list->room);
    row->room -= list->room;
    *list = (pn_option_list){0};
}

static bool reserve_links(const pn_option_row *row, size_t more) {
    size_t room = pn_parents_new_room(row->parents, more);
    return room == 0 || (is_allowed(row, room) && pn_parents_reserve(row->parents, more));
}

/* Replaces `into` with the undominated states of both, and frees `other`. */
static bool merge_into(step *own, pn_option_list *into, pn_option_list *other) {
    pn_option_row *row = own->row;
    pn_option_list both = *other;
    bool done = true;
    if (other->length == 0) {
        free_list(own->row, other);
        return true;
    }
    if (into->length > 0) {
        own->states_read += into->length + other->length;
        done =
            new_list(own->row, &both, into->length + other->length) &&
            pn_merge_undominated(own->run, &row->goal[PN_WEIGHT], row->k_best, into, other, &both);
        free_list(own->row, other);
    }
    free_list(own->row, into);
    *into = both;
    *other = (pn_option_list){0};
    return done;
}

typedef struct shifting {
    pn_option_state by;
    const pn_option_completion *completion; /* of all that may follow */
    uint32_t option;                        /* PN_NOTHING if the states keep their links */
    int64_t times;                          /* along that option's run */
    bool offered;                           /* the results are new states of the next row */
    bool pending;                           /* the results get their links at the step's end */
} shifting;

/* Writes the shifted states that survive the fathoming test. Costs and the gap are at most 2^29, so
 * the sum of two fits. */
static bool shift(step *own, const pn_option_list *from, shifting how, pn_option_list *to) {
    pn_option_row *row = own->row;
    bool linking = row->parents && how.option != PN_NOTHING && !how.pending;
    bool offering = how.offered && row->offer;
    if (pn_is_overworked(row, (double)own->states_read / 2) ||
        !new_list(own->row, to, from->length) || (linking && !reserve_links(row, from->length)))
        return false;
    pn_fathoming_test test;
    pn_option_state *out = to->states;
    bool first = true;
    own->states_read += from->length;
    for (size_t i = 0; i < from->length; i++) {
        if (pn_stopped_at(own->run, i))
            return false;
        if (from->states[i].cost + how.by.cost > row->gap)
            continue;
        pn_option_state state = pn_shifted(from->states[i], &how.by, 1);
        if (first || state.key > test.end)
            test = pn_fathoming_test_for(row->goal, how.completion, pn_count_in(state.key));
        first = false;
        pn_link last = {.parent = state.link, .option = how.option, .times = how.times};
        if (offering && state.value >= row->wanted && pn_is_at_goal(&test, state.key))
            row->offer(row->context, &state, last);
        if (!pn_survives(&test, &state, row->gap))
            continue;
        if (how.pending) {
            state.cost = ~(int32_t)how.option;
            state.link = (uint32_t)i;
        } else if (linking) {
            state.link = pn_parents_add(row->parents, last);
        }
        *out++ = state;
    }
    to->length = (size_t)(out - to->states);
    return true;
}

static bool shift_into(step *own, const pn_option_list *from, shifting how, pn_option_list *into) {
    pn_option_list shifted = {0};
    bool done =
        from->length == 0 || (shift(own, from, how, &shifted) && merge_into(own, into, &shifted));
    free_list(own->row, &shifted);
    return done;
}

/* Shifts the row by first + t unit for each t in [0, m), where m is the run's length. The usual
 * split into pieces of 1, 2, 4, ... copies makes some t twice, which would spoil the K best. So t
 * is built a binary digit at a time from the top. The list `below` has the states whose digits so
 * far are less than those of m, and which may therefore take any lower digits. At each digit they
 * take a 0 or a 1, and where m has a 1 the row's own states join them, with m's higher digits and a
 * 0. */
static bool shift_by_run(step *own, uint32_t number, pn_option_list *result) {
    const pn_option *option = &own->row->order->options[number];
    const pn_option_state zero = {0};
    pn_wide length = (pn_wide)option->flip->repeats + 1;
    pn_option_list below = {0};
    bool done = true;
    for (int digit = pn_bit_length(length) - 1; digit >= 0 && done; digit--) {
        int64_t lower = (int64_t)(((pn_wide)1 << digit) - 1); /* the most that lower digits add */
        int64_t higher = (int64_t)(length >> digit >> 1 << digit << 1);
        pn_option_state farthest = pn_shifted(zero, &option->unit, lower);
        pn_option_completion completion = PN_EMPTY_COMPLETION;
        pn_widen_completion(&completion, &farthest);
        pn_add_completion(&completion, own->after);
        completion.cheapest = 0;
        pn_option_list next = {0};
        if (below.length > 0) {
            shifting by_zero = {.completion = &completion, .option = PN_NOTHING};
            shifting by_one = {.by = pn_shifted(farthest, &option->unit, 1),
                               .completion = &completion,
                               .option = number,
                               .times = lower + 1};
            done =
                shift_into(own, &below, by_zero, &next) && shift_into(own, &below, by_one, &next);
        }
        if (done && (uint64_t)(length >> digit) % 2) {
            shifting by_higher = {.by = pn_shifted(option->first, &option->unit, higher),
                                  .completion = &completion,
                                  .option = number,
                                  .times = higher};
            done = shift_into(own, &own->row->list, by_higher, &next);
        }
        free_list(own->row, &below);
        below = next;
    }
    shifting finish = {.completion = own->after, .option = PN_NOTHING, .offered = true};
    done = done && shift(own, &below, finish, result);
    free_list(own->row, &below);
    return done;
}

static bool shift_by_option(step *own, uint32_t number, pn_option_list *result) {
    const pn_option *option = &own->row->order->options[number];
    if (option->first.cost > own->row->gap)
        return true;
    if (option->flip->repeats > 0)
        return shift_by_run(own, number, result);
    shifting how = {.by = option->first,
                    .completion = own->after,
                    .option = number,
                    .offered = true,
                    .pending = true};
    return shift(own, &own->row->list, how, result);
}

/* The lists of k options are merged as a balanced tree, so each state is in log k merges. */
static bool shift_by_options(step *own, uint32_t from, uint32_t to, pn_option_list *result) {
    if (to - from == 1)
        return shift_by_option(own, from, result);
    pn_option_list other = {0};
    uint32_t middle = from + (to - from) / 2;
    bool done = shift_by_options(own, from, middle, result) &&
                shift_by_options(own, middle, to, &other) && merge_into(own, result, &other);
    free_list(own->row, &other);
    return done;
}

/* Gives the pending states, of which there are at most `most`, their own costs and links. */
static bool link_pending(const pn_option_row *row, pn_option_list *next, size_t most) {
    if (row->parents && !reserve_links(row, most))
        return false;
    for (pn_option_state *state = next->states; state < next->states + next->length; state++) {
        if (state->cost >= 0)
            continue;
        const pn_option_state *parent = &row->list.states[state->link];
        pn_link link = {.parent = parent->link, .option = (uint32_t)~state->cost};
        state->cost = parent->cost + row->order->options[link.option].first.cost;
        state->link = row->parents ? pn_parents_add(row->parents, link) : 0;
    }
    return true;
}

bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after) {
    assert(stage->from < stage->to && row->gap <= 1 << PN_COST_BITS);
    step own = {.row = row, .run = row->order->run, .after = after};
    pn_option_list next = {0};
    pn_option_list shifted = {0};
    bool done = shift_by_options(&own, stage->from, stage->to, &shifted);
    size_t added = shifted.length;
    done = done &&
           shift(&own, &row->list, (shifting){.completion = after, .option = PN_NOTHING}, &next) &&
           merge_into(&own, &next, &shifted) && (added == 0 || link_pending(row, &next, added));
    free_list(row, &shifted);
    free_list(row, done ? &row->list : &next);
    if (done)
        row->list = next;
    row->work += (double)own.states_read / 2 + pn_tuning.step_work * (stage->to - stage->from);
    pn_count_cells(own.run, own.states_read / 2);
    return done;
}

bool pn_option_row_begin(pn_option_row *row) {
    if (!new_list(row, &row->list, 1))
        return false;
    row->list.states[row->list.length++] = (pn_option_state){0};
    return true;
}

void pn_option_row_end(pn_option_row *row) { free_list(row, &row->list); }
