/* Shifts lists, and merges them in pairs. The lists of one level of the tree lie on one stack and
 * those of the next on another, so a whole merge stays in two blocks of memory. */
#include "dp/option_merge.h"

#include "dp/option_dominance.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

enum { STACKED_LISTS = 4 }; /* that a stack has room for at first */

typedef struct merging {
    const pn_option_merge *merge;
    pn_merge_range *range;
    pn_option_row *row;
    pn_run *run;
    pn_option_list stacks[2];
    bool met_forbidden_offer;
} merging;

/* Makes room for more states on a stack. */
static bool reserve(merging *own, size_t side, size_t more) {
    pn_option_list *stack = &own->stacks[side];
    if (stack->length + more <= stack->room)
        return true;
    size_t usual = own->range->expected * pn_min_size(own->merge->count, STACKED_LISTS);
    pn_option_list grown = {.length = stack->length,
                            .room = pn_option_room(pn_max_size(2 * stack->length + more, usual))};
    if (!pn_may_hold_states(own->row, own->stacks[0].room + own->stacks[1].room + grown.room) ||
        !PN_NEW(own->run, grown.states, grown.room))
        return false;
    if (stack->length > 0)
        memcpy(grown.states, stack->states, stack->length * sizeof *stack->states);
    PN_DELETE(own->run, stack->states, stack->room);
    *stack = grown;
    return true;
}

/* How many of a list's states have a lesser key. */
static size_t states_below(const pn_option_list *list, pn_wide key) {
    size_t count = 0;
    for (size_t span = list->length; span > 0; span /= 2)
        count += list->states[count + span / 2].key < key ? span - span / 2 : 0;
    return count;
}

static void offer_shifted(const pn_option_row *row, const pn_shift *shift, pn_option_state state) {
    row->offer(row->context, &state,
               (pn_link){.parent = state.link, .option = shift->option, .times = shift->times});
}

/* It tries the count that is nearest to the base's, of those that leave no slack. */
void pn_offer_heaviest(const pn_option_merge *merge) {
    const pn_option_row *row = merge->row;
    const pn_goal *counts = &row->goal[PN_COUNT];
    pn_fathoming_test test =
        pn_fathoming_test_for(row->goal, merge->completion,
                              (int64_t)pn_clamp_wide(0, counts->free_low, counts->free_high));
    for (const pn_shift *shift = merge->shifts; shift < merge->shifts + merge->count; shift++) {
        size_t fitting = states_below(shift->list, test.fit_high + 1 - shift->by.key);
        if (!shift->offered || !row->offer || fitting == 0)
            continue;
        pn_option_state state = pn_shifted(shift->list->states[fitting - 1], &shift->by, 1);
        if (state.cost <= row->gap && state.value >= row->wanted && pn_is_at_goal(&test, state.key))
            offer_shifted(row, shift, state);
    }
}

/* The states of a shift that are in one piece of the fathoming test. */
typedef struct shifting {
    const pn_shift *shift;
    size_t number; /* of the shift */
    pn_fathoming_piece piece;
    int32_t gap;
    int64_t unwanted; /* a state of greater value must be offered first */
} shifting;

/* Writes the survivors from state `from` on, and returns the place of the first state that is past
 * the piece or must be offered, or else `to`. Costs and the gap are at most 2^29, so the sum of two
 * fits. */
static size_t shift_piece(shifting job, size_t from, size_t to, pn_option_state **end) {
    const pn_option_state *states = job.shift->list->states;
    const pn_option_state by = job.shift->by;
    const bool pending = job.shift->option != PN_NOTHING;
    pn_option_state *out = *end;
    size_t i = from;
    for (; i < to; i++) {
        pn_option_state state = pn_shifted(states[i], &by, 1);
        int64_t left = (int64_t)job.gap - state.cost;
        if (state.key > job.piece.last || (state.value > job.unwanted && left >= 0 && i > from))
            break;
        out->key = state.key;
        out->value = state.value;
        out->cost = pending ? ~(int32_t)job.number : state.cost;
        out->link = pending ? (uint32_t)i : state.link;
        out += pn_survives_in(&job.piece, state.key, left);
    }
    *end = out;
    return i;
}

/* Pushes the shifted states that survive the fathoming test. */
static bool push_shifted(merging *own, size_t number, size_t side) {
    const pn_option_row *row = own->row;
    pn_merge_range *range = own->range;
    const pn_shift *shift = &own->merge->shifts[number];
    const pn_option_state by = shift->by;
    size_t from = range->low ? states_below(shift->list, *range->low - by.key) : 0;
    size_t to =
        range->high ? states_below(shift->list, *range->high - by.key) : shift->list->length;
    if (from == to || by.cost > row->gap)
        return true;
    if (!reserve(own, side, to - from))
        return false;
    const pn_option_state *states = shift->list->states;
    pn_option_state *first = own->stacks[side].states + own->stacks[side].length;
    pn_option_state *out = first;
    pn_fathoming_test test = pn_fathoming_test_for(row->goal, own->merge->completion,
                                                   pn_count_in(states[from].key + by.key));
    for (size_t i = from; i < to;) {
        pn_option_state state = pn_shifted(states[i], &by, 1);
        if (state.key > test.end)
            test = pn_fathoming_test_for(row->goal, own->merge->completion, pn_count_in(state.key));
        bool offering = shift->offered && row->offer && pn_is_at_goal(&test, state.key);
        if (offering && state.value >= row->wanted && state.cost <= row->gap) {
            own->met_forbidden_offer = !range->may_offer;
            if (own->met_forbidden_offer)
                return false;
            offer_shifted(row, shift, state);
        }
        shifting job = {.shift = shift,
                        .number = number,
                        .piece = pn_fathoming_piece_at(&test, state.key),
                        .gap = row->gap,
                        .unwanted =
                            offering ? pn_clamp(row->wanted - 1, INT64_MIN, INT64_MAX) : INT64_MAX};
        i = shift_piece(job, i, pn_min_size((i | pn_tuning.poll_mask) + 1, to), &out);
        if (pn_stopped_at(own->run, i - 1))
            return false;
    }
    own->stacks[side].length += (size_t)(out - first);
    range->pending += shift->option != PN_NOTHING ? (size_t)(out - first) : 0;
    range->states_read += to - from;
    return true;
}

/* The states of a stack from one place to another. */
static pn_option_list part_of(const pn_option_list *stack, size_t from, size_t to) {
    return (pn_option_list){
        .states = from < to ? stack->states + from : NULL, .length = to - from, .room = to - from};
}

/* Pops two lists from the other stack, and pushes their undominated states. */
static bool push_merged(merging *own, pn_option_list a, pn_option_list b, size_t side) {
    pn_option_list *stack = &own->stacks[side];
    size_t total = a.length + b.length;
    if (total == 0)
        return true;
    if (!reserve(own, side, total))
        return false;
    pn_option_list both = {.states = stack->states + stack->length, .room = total, .length = total};
    bool done = true;
    if (a.length == 0 || b.length == 0) {
        memcpy(both.states, a.length > 0 ? a.states : b.states, total * sizeof *both.states);
    } else {
        own->range->states_read += total;
        done = pn_merge_undominated(own->run, pn_dominance_goal(own->row), own->row->k_best, &a, &b,
                                    &both);
    }
    stack->length += both.length;
    own->stacks[!side].length -= total;
    return done;
}

/* Pushes the merge of the shifts [from, to). */
static bool push_shifts(merging *own, size_t from, size_t to, size_t side) {
    if (to - from <= 1)
        return from == to || push_shifted(own, from, side);
    const pn_option_list *other = &own->stacks[!side];
    size_t middle = from + (to - from) / 2;
    size_t first = other->length;
    if (!push_shifts(own, from, middle, !side))
        return false;
    size_t second = other->length;
    return push_shifts(own, middle, to, !side) &&
           push_merged(own, part_of(other, first, second), part_of(other, second, other->length),
                       side);
}

/* The last list is merged last, and as the first of its pair, so that it wins ties. */
pn_outcome pn_merge_shifts(const pn_option_merge *merge, pn_merge_range *range) {
    assert(merge->count > 0 && merge->count <= INT32_MAX);
    merging own = {
        .merge = merge, .range = range, .row = merge->row, .run = merge->row->order->run};
    const pn_option_list *both = &own.stacks[0];
    bool done = push_shifts(&own, 0, merge->count - 1, 0);
    size_t last = both->length;
    done = done && push_shifted(&own, merge->count - 1, 0);
    size_t side = last > 0 && last < both->length; /* of the result; one list alone stays put */
    if (done && side == 1)
        done = push_merged(&own, part_of(both, last, both->length), part_of(both, 0, last), side);
    range->states = own.stacks[side];
    PN_DELETE(own.run, own.stacks[!side].states, own.stacks[!side].room);
    return done ? PN_FOUND : own.met_forbidden_offer ? PN_OPEN : pn_failure(own.run);
}

size_t pn_link_pending(const pn_option_merge *merge, const pn_option_list *from,
                       pn_option_state *to, size_t place) {
    const pn_parents *parents = merge->row->parents;
    if (to != from->states && from->length > 0)
        memcpy(to, from->states, from->length * sizeof *to);
    for (size_t i = 0; i < from->length; i++) {
        pn_option_state *state = &to[i];
        if (!pn_is_pending(state))
            continue;
        const pn_shift *shift = &merge->shifts[~state->cost];
        const pn_option_state *parent = &shift->list->states[state->link];
        if (parents) {
            assert(place < parents->room);
            parents->links[place++] =
                (pn_link){.parent = parent->link, .option = shift->option, .times = shift->times};
        }
        state->cost = parent->cost + shift->by.cost;
        state->link = (uint32_t)place; /* links are numbered from 1 */
    }
    return place;
}
