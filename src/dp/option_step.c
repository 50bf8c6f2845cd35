/* One step of an option row, as merges of shifted lists: one for a stage of single options, and one
 * more for each binary digit of a run. */
#include "dp/option_step.h"

#include "dp/option_chunks.h"
#include "runtime/workspace.h"

#include <assert.h>

enum { HELD_LISTS = 2 }; /* of runs, that wait for one merge */

typedef struct step {
    pn_option_row *row;
    const pn_option_completion *after;
    pn_shift *shifts; /* a place for each option, and for the row itself */
} step;

static pn_shift unshifted(const pn_option_list *list) {
    return (pn_shift){.list = list, .option = PN_NOTHING};
}

/* Shifts the row by first + t unit for each t in [0, m), where m is the run's length. The usual
 * split into pieces of 1, 2, 4, ... copies makes some t twice, which would spoil the K best. So t
 * is built a binary digit at a time from the top. The list `below` has the states whose digits so
 * far are less than those of m, and which may therefore take any lower digits. At each digit they
 * take a 0 or a 1, and where m has a 1 the row's own states join them, with m's higher digits and a
 * 0. */
static bool shift_by_run(const step *own, uint32_t number, pn_option_list *below) {
    pn_option_row *row = own->row;
    const pn_option *option = &row->order->options[number];
    const pn_option_state zero = {0};
    pn_wide length = (pn_wide)option->flip->repeats + 1;
    bool done = true;
    for (int digit = pn_bit_length(length) - 1; digit >= 0 && done; digit--) {
        int64_t lower = (int64_t)(((pn_wide)1 << digit) - 1); /* the most that lower digits add */
        int64_t higher = (int64_t)(length >> digit >> 1 << digit << 1);
        pn_option_state farthest = pn_shifted(zero, &option->unit, lower);
        pn_option_completion completion = PN_EMPTY_COMPLETION;
        pn_widen_completion(&completion, &farthest);
        pn_add_completion(&completion, own->after);
        completion.cheapest = 0;
        pn_shift shifts[3];
        pn_option_merge merge = {.row = row, .shifts = shifts, .completion = &completion};
        if (below->length > 0)
            shifts[merge.count++] = (pn_shift){.list = below,
                                               .by = pn_shifted(farthest, &option->unit, 1),
                                               .option = number,
                                               .times = lower + 1};
        if ((uint64_t)(length >> digit) % 2)
            shifts[merge.count++] =
                (pn_shift){.list = &row->list,
                           .by = pn_shifted(option->first, &option->unit, higher),
                           .option = number,
                           .times = higher};
        if (below->length > 0)
            shifts[merge.count++] = unshifted(below);
        pn_option_list next = {0};
        done = merge.count == 0 || pn_merge_in_chunks(&merge, &next);
        pn_free_option_list(row, below);
        *below = next;
    }
    return done;
}

/* Merges the row's shifts by the options [from, to), and if it is `kept` the row itself. Each run
 * needs a list of its own, so options with many runs are taken in halves. Free the result either
 * way. */
static bool take_options(const step *own, uint32_t from, uint32_t to, bool kept,
                         pn_option_list *result) {
    pn_option_row *row = own->row;
    const pn_option *options = row->order->options;
    pn_option_merge merge = {.row = row, .shifts = own->shifts, .completion = own->after};
    pn_option_list held[HELD_LISTS] = {0};
    size_t runs = 0;
    for (uint32_t i = from; i < to; i++)
        runs += options[i].flip->repeats > 0 && options[i].first.cost <= row->gap;
    bool done = true;
    if (runs > HELD_LISTS) {
        uint32_t middle = from + (to - from) / 2;
        done = take_options(own, from, middle, false, &held[0]) &&
               take_options(own, middle, to, false, &held[1]);
        own->shifts[merge.count++] = unshifted(&held[0]);
        own->shifts[merge.count++] = unshifted(&held[1]);
    }
    for (uint32_t i = from, made = 0; i < to && done && runs <= HELD_LISTS; i++) {
        if (options[i].first.cost > row->gap)
            continue;
        pn_shift *shift = &own->shifts[merge.count++];
        *shift = (pn_shift){.list = &row->list, .by = options[i].first, .option = i};
        if (options[i].flip->repeats > 0) {
            *shift = unshifted(&held[made]);
            done = shift_by_run(own, i, &held[made++]);
        }
        shift->offered = true;
    }
    if (kept)
        own->shifts[merge.count++] = unshifted(&row->list);
    done = done && (merge.count == 0 || pn_merge_in_chunks(&merge, result));
    for (size_t i = 0; i < HELD_LISTS && runs > 0; i++)
        pn_free_option_list(row, &held[i]);
    return done;
}

bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after) {
    assert(stage->from < stage->to && row->gap <= 1 << PN_COST_BITS);
    size_t options = stage->to - stage->from;
    step own = {.row = row, .after = after};
    pn_option_list next = {0};
    bool done = PN_NEW(row->order->run, own.shifts, options + 1) &&
                take_options(&own, stage->from, stage->to, true, &next);
    PN_DELETE(row->order->run, own.shifts, options + 1);
    pn_free_option_list(row, done ? &row->list : &next);
    if (done)
        row->list = next;
    row->work += pn_tuning.step_work * (double)options;
    return done;
}
