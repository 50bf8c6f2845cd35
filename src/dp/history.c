/* Takes checkpoints of a sparse row, and traces a state back through them. */
#include "dp/history.h"

#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

bool pn_take_snapshot(pn_run *run, const pn_sparse *row, pn_snapshot *snapshot) {
    snapshot->length = row->length;
    if (!PN_NEW(run, snapshot->states, row->length))
        return false;
    for (const pn_part *part = row->parts; part < row->parts + row->part_count; part++)
        memcpy(snapshot->states + part->rank, part->states, part->length * sizeof(pn_state));
    return true;
}

bool pn_history_record(pn_run *run, pn_history *history, const pn_sparse *row, pn_state shift) {
    size_t step = history->steps;
    if (step == PN_MOST_STEPS ||
        (step % PN_CHECKPOINT_STEPS == 0 &&
         !pn_take_snapshot(run, row, &history->rows[step / PN_CHECKPOINT_STEPS])))
        return false;
    history->shifts[history->steps++] = shift;
    return true;
}

static bool has_state(const pn_snapshot *row, pn_state state) {
    if (state.weight < row->states[0].weight || state.weight > row->states[row->length - 1].weight)
        return false;
    const pn_state *found =
        row->states + pn_states_within(row->states, row->length, state.weight) - 1;
    return found->weight == state.weight && found->value == state.value;
}

/* Any subset that leads back to a state of the earlier row will do. They are tried in the order of
 * a Gray code, which changes one step at a time. The sums wrap, since only the right one need be in
 * range. */
void pn_history_trace(const pn_history *history, size_t steps, pn_state state, uint8_t *shifted) {
    while (steps > 0) {
        size_t first = (steps - 1) / PN_CHECKPOINT_STEPS * PN_CHECKPOINT_STEPS;
        memset(shifted + first, 0, steps - first);
        for (unsigned turn = 1; !has_state(&history->rows[first / PN_CHECKPOINT_STEPS], state);
             turn++) {
            size_t step = first + (size_t)__builtin_ctz(turn);
            assert(step < steps);
            uint64_t sign = (shifted[step] ^= 1) ? UINT64_MAX : 1;
            state.weight =
                (int64_t)((uint64_t)state.weight + sign * (uint64_t)history->shifts[step].weight);
            state.value =
                (int64_t)((uint64_t)state.value + sign * (uint64_t)history->shifts[step].value);
        }
        steps = first;
    }
}

void pn_history_end(pn_run *run, pn_history *history) {
    for (size_t i = 0; i * PN_CHECKPOINT_STEPS < history->steps; i++)
        PN_DELETE(run, history->rows[i].states, history->rows[i].length);
}
