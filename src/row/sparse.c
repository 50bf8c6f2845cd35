#include "row/sparse.h"

#include "row/interleave.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

enum { BLOCK = 512, POLL_BLOCKS = 32, FIRST_ROOM = 64 };

/* Where a chunk of a merge starts: ranks among the kept states, and among those that take the item.
 */
typedef struct mark {
    size_t kept, taken;
} mark;

typedef struct merge {
    pn_sparse_step *step;
    size_t chunks;
    size_t
        stride; /* between the chunks' outputs: it seldom changes, so few new pages are touched */
    mark marks[PN_MOST_PARTS + 1];
    size_t lengths[PN_MOST_PARTS];
    int64_t reachable[PN_MOST_PARTS];
} merge;

typedef struct job {
    pn_run *run;
    merge merges[2];
} job;

bool pn_sparse_begin(pn_run *run, pn_sparse *row) {
    row->spare = NULL;
    row->spare_room = 0;
    row->room = FIRST_ROOM;
    if (!PN_NEW(run, row->buffer, row->room))
        return false;
    row->buffer[0] = (pn_state){0, 0};
    row->parts[0] = (pn_part){row->buffer, 1, 0};
    row->length = row->part_count = 1;
    return true;
}

void pn_sparse_trim(pn_run *run, pn_sparse *row) {
    PN_DELETE(run, row->spare, row->spare_room);
    row->spare = NULL;
    row->spare_room = 0;
}

void pn_sparse_free(pn_run *run, pn_sparse *row) {
    PN_DELETE(run, row->buffer, row->room);
    pn_sparse_trim(run, row);
}

size_t pn_sparse_within(const pn_sparse *row, int64_t weight) {
    if (row->length == 0 || pn_sparse_at(row, row->length - 1)->weight <= weight)
        return row->length;
    size_t low = 0;
    for (size_t span = row->length; span > 1; span -= span / 2)
        low += pn_sparse_at(row, low + span / 2 - 1)->weight <= weight ? span / 2 : 0;
    return low;
}

/* Once a stretch is used up, moves it on to the next ranks below `to`: at most a block of them,
 * within one part. */
static inline bool has_more(const pn_sparse *row, pn_stretch *stretch, size_t *next, size_t to) {
    if (stretch->at == stretch->end && *next < to) {
        const pn_part *part = pn_sparse_part(row, *next);
        size_t length = pn_fewer(pn_fewer(part->rank + part->length, to) - *next, BLOCK);
        stretch->at = part->states + (*next - part->rank);
        stretch->end = stretch->at + length;
        *next += length;
    }
    return stretch->at != stretch->end;
}

static void merge_chunk(void *context, size_t index) {
    job *j = context;
    merge *m = &j->merges[index >= j->merges[0].chunks];
    index -= m == j->merges ? 0 : j->merges[0].chunks;
    const pn_sparse *row = m->step->row;
    const pn_completion *completion = m->step->completion;
    pn_state shift = {m->step->item->weight, m->step->item->value};
    mark from = m->marks[index];
    mark to = m->marks[index + 1];
    pn_interleaving both = {.shift = shift};
    both.last = pn_max(from.kept ? pn_sparse_at(row, from.kept - 1)->value : -1,
                       from.taken ? pn_sparse_at(row, from.taken - 1)->value + shift.value : -1);
    pn_scan scan = completion ? pn_scan_of(completion) : (pn_scan){0};
    pn_state *start = row->spare + index * m->stride;
    pn_state *out = start;
    for (size_t blocks = 1; blocks % POLL_BLOCKS != 0 || !pn_stopped(j->run); blocks++) {
        bool more_kept = has_more(row, &both.kept, &from.kept, to.kept);
        bool more_taken = has_more(row, &both.taken, &from.taken, to.taken);
        if (!more_kept && !more_taken)
            break;
        pn_state *end = pn_interleave(&both, out);
        out = completion ? out + pn_completion_filter(completion, &scan, out, (size_t)(end - out))
                         : end;
    }
    m->lengths[index] = (size_t)(out - start);
    m->reachable[index] = scan.reachable;
}

/* The mark with about `rank` states of both kinds before it. Equal weights stay on one side. */
static mark find_mark(const pn_sparse *row, int64_t shift, size_t takers, size_t rank) {
    size_t low = rank > takers ? rank - takers : 0;
    size_t high = pn_fewer(rank, row->length);
    while (low < high) {
        size_t kept = (low + high) / 2;
        if (pn_sparse_at(row, kept)->weight <= pn_sparse_at(row, rank - kept - 1)->weight + shift)
            low = kept + 1;
        else
            high = kept;
    }
    size_t taken = rank - low;
    bool tie = low > 0 && taken < takers &&
               pn_sparse_at(row, low - 1)->weight == pn_sparse_at(row, taken)->weight + shift;
    return (mark){low, taken + tie};
}

static bool make_room(pn_run *run, pn_sparse *row, size_t needed) {
    if (needed <= row->spare_room)
        return true;
    pn_sparse_trim(run, row);
    row->spare_room = pn_more(2 * needed, FIRST_ROOM);
    if (!PN_NEW(run, row->spare, row->spare_room))
        row->spare_room = PN_NEW(run, row->spare, needed) ? needed : 0;
    return row->spare != NULL;
}

static bool plan_merge(pn_run *run, merge *m, pn_sparse_step *step, int64_t capacity) {
    pn_sparse *row = step->row;
    size_t takers = pn_sparse_within(row, capacity - step->item->weight);
    size_t total = row->length + takers;
    size_t most = total < 2 * pn_tuning.chunk_states
                      ? 1
                      : pn_fewer(16 * pn_threads_planned(run), PN_MOST_PARTS);
    m->step = step;
    m->chunks = pn_more(pn_fewer(total / pn_tuning.chunk_states, most), 1);
    m->marks[0] = (mark){0, 0};
    for (size_t i = 1; i < m->chunks; i++)
        m->marks[i] = find_mark(row, step->item->weight, takers, total * i / m->chunks);
    m->marks[m->chunks] = (mark){row->length, takers};
    /* Rounding and ties can each make a chunk one state longer. */
    bool made = make_room(run, row, total + 2 * m->chunks);
    m->stride = row->spare_room / m->chunks;
    return made;
}

static void finish_merge(const merge *m) {
    pn_sparse *row = m->step->row;
    pn_state *buffer = row->spare;
    size_t room = row->spare_room;
    row->spare = row->buffer;
    row->spare_room = row->room;
    row->buffer = buffer;
    row->room = room;
    row->length = row->part_count = 0;
    m->step->reachable = 0;
    for (size_t i = 0; i < m->chunks; i++) {
        pn_state *states = buffer + i * m->stride;
        if (m->lengths[i] > 0)
            row->parts[row->part_count++] = (pn_part){states, m->lengths[i], row->length};
        row->length += m->lengths[i];
        m->step->reachable = pn_max(m->step->reachable, m->reachable[i]);
    }
    if (m->step->completion && row->length > 0)
        pn_completion_rest(m->step->completion, row->parts[0].states[0]);
}

bool pn_sparse_add(pn_run *run, pn_sparse_step *steps, size_t count, int64_t capacity) {
    job j; /* large, and set as far as it is used */
    j.run = run;
    size_t chunks = 0;
    size_t states = 0;
    for (size_t i = 0; i < count; i++) {
        if (!plan_merge(run, &j.merges[i], &steps[i], capacity))
            return false;
        chunks += j.merges[i].chunks;
        states += steps[i].row->length;
    }
    for (size_t i = 0; i < count; i++)
        if (steps[i].completion)
            pn_completion_remove(steps[i].completion, steps[i].item);
    pn_parallel_for(run, chunks, (double)states, merge_chunk, &j);
    for (size_t i = 0; i < count; i++)
        finish_merge(&j.merges[i]);
    pn_count(&run->states, states);
    return run->stop == PANNIER_OPTIMAL;
}
