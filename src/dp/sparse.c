#include "dp/sparse.h"

#include "dp/interleave.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <assert.h>

/* A place in a merge: ranks among the states that stay, and among those that are shifted. */
typedef struct mark {
    size_t kept, taken;
} mark;

typedef struct merge {
    pn_sparse_step *step;
    mark end;
    size_t chunks, slots; /* each chunk lists its parts in this many places of `parts` */
    pn_part *parts, only;
    atomic_bool failed;
} merge;

typedef struct job {
    pn_run *run;
    merge merges[2];
} job;

static void free_part(pn_run *run, pn_part *part) {
    if (part->states)
        PN_DELETE(run, part->states, part->room);
    *part = (pn_part){0};
}

static void free_parts(pn_run *run, pn_part *parts, size_t count, size_t room) {
    for (size_t i = 0; i < count; i++)
        free_part(run, &parts[i]);
    if (room > 1)
        PN_DELETE(run, parts, room);
}

static bool new_part(pn_run *run, pn_part *part, size_t states) {
    size_t room = pn_tuning.least_part_states;
    while (room < states)
        room *= 2;
    room = pn_min_size(room, pn_tuning.part_states);
    part->room = PN_NEW(run, part->states, room) ? (uint32_t)room : 0;
    return part->room > 0;
}

bool pn_sparse_begin(pn_run *run, pn_sparse *row, pn_state first) {
    *row = (pn_sparse){&row->only, 1, 1, 1, .only.length = 1};
    if (!new_part(run, &row->only, 1))
        return false;
    row->only.states[0] = first;
    return true;
}

void pn_sparse_free(pn_run *run, pn_sparse *row) {
    free_parts(run, row->parts, row->part_count, row->part_room);
    free_part(run, &row->spare);
    *row = (pn_sparse){0};
}

void pn_sparse_recount(pn_run *run, pn_sparse *row) {
    size_t count = row->part_count;
    row->length = row->part_count = 0;
    for (pn_part *part = row->parts; part < row->parts + count; part++) {
        if (part->length == 0) {
            free_part(run, part);
            continue;
        }
        part->rank = row->length;
        row->length += part->length;
        if (part != &row->parts[row->part_count++])
            row->parts[row->part_count - 1] = *part;
    }
}

/* The mark at which a chunk starts. Chunks are equally long, but equal weights stay together. */
static mark find_mark(const merge *m, size_t chunk) {
    if (chunk == 0 || chunk == m->chunks)
        return chunk == 0 ? (mark){0, 0} : m->end;
    const pn_sparse *row = m->step->row;
    int64_t shift = m->step->shift.weight;
    size_t rank = (m->end.kept + m->end.taken) * chunk / m->chunks;
    size_t low = rank - pn_min_size(rank, m->end.taken);
    size_t high = pn_min_size(rank, m->end.kept);
    while (low < high) {
        size_t kept = (low + high) / 2;
        if (pn_sparse_at(row, kept)->weight <= pn_sparse_at(row, rank - kept - 1)->weight + shift)
            low = kept + 1;
        else
            high = kept;
    }
    size_t taken = rank - low;
    bool tie = low > 0 && taken < m->end.taken &&
               pn_sparse_at(row, low - 1)->weight == pn_sparse_at(row, taken)->weight + shift;
    return (mark){low, taken + tie};
}

/* At most `most` states of one part, from rank `from` and below rank `to`. */
static inline pn_stretch stretch_of(const pn_sparse *row, size_t from, size_t to, size_t most) {
    if (from == to)
        return (pn_stretch){NULL, NULL};
    const pn_part *part = pn_sparse_part(row, from);
    const pn_state *first = part->states + (from - part->rank);
    return (pn_stretch){
        first, first + pn_min_size(pn_min_size(part->rank + part->length, to) - from, most)};
}

/* A part is full once it has room for less than this share of a page. */
enum { FULL_SHARE = 32 };

static size_t least_room(void) { return pn_max_size(pn_tuning.part_states / FULL_SHARE, 2); }

/* Merges a block of states onto the end of a part, and moves `at` past them. */
static inline pn_state *merge_block(const pn_sparse *row, pn_interleaving *both, mark *at, mark to,
                                    const pn_part *part) {
    size_t room = part->room - part->length;
    size_t most = room >= to.kept - at->kept + to.taken - at->taken ? room : room / 2;
    most = pn_min_size(most, pn_tuning.block_states);
    pn_stretch kept = both->kept = stretch_of(row, at->kept, to.kept, most);
    pn_stretch taken = both->taken = stretch_of(row, at->taken, to.taken, most);
    pn_state *end = pn_interleave(both, part->states + part->length);
    at->kept += (size_t)(both->kept.at - kept.at);
    at->taken += (size_t)(both->taken.at - taken.at);
    return end;
}

static bool merge_chunk(pn_run *run, merge *m, size_t chunk) {
    pn_sparse_step *step = m->step;
    pn_sparse *row = step->row;
    mark at = find_mark(m, chunk);
    mark to = find_mark(m, chunk + 1);
    pn_interleaving both = {.shift = step->shift, .finely = m->chunks == 1 ? row->finely : 0};
    both.last = pn_max(at.kept ? pn_sparse_at(row, at.kept - 1)->value : -1,
                       at.taken ? pn_sparse_at(row, at.taken - 1)->value + step->shift.value : -1);
    pn_scan scan = step->completion ? pn_scan_of(step->completion) : (pn_scan){0};
    pn_part *part = m->parts + chunk * m->slots;
    for (size_t left = 0, blocks = 1; (left = to.kept - at.kept + to.taken - at.taken) > 0;
         blocks++) {
        if (blocks % pn_tuning.poll_blocks == 0 && (m->failed || pn_stopped(run)))
            return false;
        if (part->room - part->length < pn_min_size(left, least_room())) {
            part += part->states != NULL;
            assert(part < m->parts + (chunk + 1) * m->slots);
            if (!new_part(run, part, m->slots > 1 ? pn_tuning.part_states : left))
                return false;
        }
        pn_state *first = part->states + part->length;
        size_t length = (size_t)(merge_block(row, &both, &at, to, part) - first);
        part->length += step->completion
                            ? pn_completion_filter(step->completion, &scan, first, length)
                            : length;
    }
    if (m->chunks == 1)
        row->finely = both.finely;
    if (step->completion)
        pn_scan_end(run, &scan, &step->reachable, m->chunks > 1);
    return true;
}

static void merge_task(void *context, size_t index) {
    job *j = context;
    merge *m = &j->merges[index >= j->merges[0].chunks];
    index -= m == j->merges ? 0 : j->merges[0].chunks;
    if (m->failed || (m->chunks > 1 && pn_stopped(j->run)) || !merge_chunk(j->run, m, index))
        m->failed = true;
}

static bool plan_merge(pn_run *run, merge *m, pn_sparse_step *step, int64_t capacity) {
    pn_sparse *row = step->row;
    int64_t heaviest = pn_clamp((pn_wide)capacity - step->shift.weight, INT64_MIN, INT64_MAX);
    *m = (merge){step, {row->length, pn_sparse_within(row, heaviest)}, 1, 1, &m->only};
    size_t total = m->end.kept + m->end.taken;
    step->reachable = 0;
    if (row->spare.room >= total) {
        m->only = (pn_part){row->spare.states, 0, row->spare.room};
        row->spare = (pn_part){0};
        return true;
    }
    free_part(run, &row->spare);
    if (total <= pn_tuning.part_states)
        return true;
    size_t threads = total >= 2 * pn_tuning.chunk_states ? pn_threads_planned(run) : 1;
    if (threads > 1)
        m->chunks =
            pn_min_size(total / pn_tuning.chunk_states, threads * pn_tuning.tasks_per_thread);
    /* Rounding and ties can each make a chunk one state longer. */
    m->slots = (total / m->chunks + 2) / (pn_tuning.part_states - least_room() + 1) + 2;
    if (!PN_NEW(run, m->parts, m->chunks * m->slots))
        m->chunks = 0;
    for (size_t i = 0; i < m->chunks * m->slots; i++)
        m->parts[i] = (pn_part){0};
    return m->parts != NULL;
}

static void finish_merge(pn_run *run, merge *m) {
    pn_sparse *row = m->step->row;
    size_t room = m->chunks * m->slots;
    row->spare = (pn_part){row->parts->states, 0, row->parts->room};
    row->parts->states = NULL;
    if (row->part_room > 1)
        free_parts(run, row->parts, row->part_count, row->part_room);
    row->only = m->only;
    row->parts = room > 1 ? m->parts : &row->only;
    row->part_count = row->part_room = room;
    pn_sparse_recount(run, row);
}

bool pn_sparse_shift(pn_run *run, pn_sparse *row, pn_state shift) {
    size_t total = 2 * row->length;
    if (row->part_room > 1 || total > pn_tuning.part_states)
        return pn_sparse_add(run, &(pn_sparse_step){row, shift}, 1, INT64_MAX);
    if (row->spare.room < total) {
        free_part(run, &row->spare);
        if (!new_part(run, &row->spare, total))
            return false;
    }
    pn_part from = row->only;
    pn_state *to = row->spare.states;
    row->length = (size_t)(pn_interleave_short((pn_stretch){from.states, from.states + from.length},
                                               shift, to) -
                           to);
    row->only = (pn_part){to, (uint32_t)row->length, row->spare.room};
    row->spare = (pn_part){from.states, 0, from.room};
    return true;
}

bool pn_sparse_add(pn_run *run, pn_sparse_step *steps, size_t count, int64_t capacity) {
    job j; /* set as far as it is used */
    j.run = run;
    size_t chunks = 0;
    size_t states = 0;
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        assert(steps[i].row->length > 0);
        done &= plan_merge(run, &j.merges[i], &steps[i], capacity);
        chunks += j.merges[i].chunks;
        states += steps[i].row->length;
    }
    if (done && chunks == 1)
        merge_task(&j, 0);
    else if (done)
        pn_parallel_for(run, chunks, (double)states, merge_task, &j);
    for (size_t i = 0; i < count; i++)
        done &= !j.merges[i].failed;
    for (merge *m = j.merges; m < j.merges + count; m++) {
        if (done)
            finish_merge(run, m);
        else
            free_parts(run, m->parts, m->chunks * m->slots, m->chunks * m->slots);
    }
    return done;
}
