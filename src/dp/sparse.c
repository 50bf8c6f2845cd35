/* The steps of sparse rows: cutting a merge into chunks, and finding pages for what they write. */
#include "dp/sparse.h"

#include "dp/interleave.h"
#include "dp/sparse_filter.h"
#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <assert.h>

/* A place in a merge: ranks among the states that stay, and among those that are shifted. */
typedef struct mark {
    size_t kept, taken;
} mark;

/* One step, in progress. */
typedef struct merge {
    pn_sparse_step *step;
    mark end;
    size_t chunks, slots; /* each chunk lists its parts in this many places of `parts` */
    pn_part *parts, only; /* `only` serves as the list if one place is enough */
    int branchless_calls; /* as the middle chunk left it */
    atomic_bool failed;
} merge;

typedef struct merges_job {
    pn_run *run;
    merge merges[2];
} merges_job;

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
    *row = (pn_sparse){
        .parts = &row->only, .part_count = 1, .part_room = 1, .length = 1, .only.length = 1};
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

/* The mark at which a chunk starts, by a binary search for the ranks kept + taken = rank at which
 * the two lists cross. Chunks are equally long, but states of equal weight stay together. */
static mark find_mark(const merge *own, size_t chunk) {
    if (chunk == 0 || chunk == own->chunks)
        return chunk == 0 ? (mark){0} : own->end;
    const pn_sparse *row = own->step->row;
    int64_t shift = own->step->shift.weight;
    size_t rank = (own->end.kept + own->end.taken) * chunk / own->chunks;
    size_t low = rank - pn_min_size(rank, own->end.taken);
    size_t high = pn_min_size(rank, own->end.kept);
    while (low < high) {
        size_t kept = (low + high) / 2;
        if (pn_sparse_at(row, kept)->weight <= pn_sparse_at(row, rank - kept - 1)->weight + shift)
            low = kept + 1;
        else
            high = kept;
    }
    size_t taken = rank - low;
    bool tie = low > 0 && taken < own->end.taken &&
               pn_sparse_at(row, low - 1)->weight == pn_sparse_at(row, taken)->weight + shift;
    return (mark){.kept = low, .taken = taken + tie};
}

/* At most `most` states of one part, from rank `from` and below rank `to`. */
static inline pn_stretch stretch_of(const pn_sparse *row, size_t from, size_t to, size_t most) {
    if (from == to)
        return (pn_stretch){0};
    const pn_part *part = pn_sparse_part(row, from);
    const pn_state *first = part->states + (from - part->rank);
    return (pn_stretch){
        .at = first,
        .end = first + pn_min_size(pn_min_size(part->rank + part->length, to) - from, most)};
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

/* Each block is filtered by the completion bound while it is still in the cache. Values ascend in
 * both lists, so the two states before the chunk give the value that its first must beat. */
static bool merge_chunk(pn_run *run, merge *own, size_t chunk) {
    pn_sparse_step *step = own->step;
    pn_sparse *row = step->row;
    mark at = find_mark(own, chunk);
    mark to = find_mark(own, chunk + 1);
    pn_interleaving both = {.shift = step->shift, .branchless_calls = row->branchless_calls};
    both.last = pn_max(at.kept ? pn_sparse_at(row, at.kept - 1)->value : -1,
                       at.taken ? pn_sparse_at(row, at.taken - 1)->value + step->shift.value : -1);
    pn_scan scan = step->completion ? pn_scan_of(step->completion) : (pn_scan){0};
    pn_part *part = own->parts + chunk * own->slots;
    for (size_t left = 0, blocks = 1; (left = to.kept - at.kept + to.taken - at.taken) > 0;
         blocks++) {
        if (blocks % pn_tuning.poll_blocks == 0 && (own->failed || pn_stopped(run)))
            return false;
        if (part->room - part->length < pn_min_size(left, least_room())) {
            part += part->states != NULL;
            assert(part < own->parts + (chunk + 1) * own->slots);
            if (!new_part(run, part, own->slots > 1 ? pn_tuning.part_states : left))
                return false;
        }
        pn_state *first = part->states + part->length;
        size_t length = (size_t)(merge_block(row, &both, &at, to, part) - first);
        part->length += step->completion
                            ? pn_completion_filter(step->completion, &scan, first, length)
                            : length;
    }
    if (chunk == own->chunks / 2)
        own->branchless_calls = both.branchless_calls;
    if (step->completion)
        pn_scan_end(run, &scan, &step->reachable, own->chunks > 1);
    return true;
}

static void merge_task(void *context, size_t index) {
    merges_job *both = context;
    merge *own = &both->merges[index >= both->merges[0].chunks];
    index -= own == both->merges ? 0 : both->merges[0].chunks;
    if (own->failed || (own->chunks > 1 && pn_stopped(both->run)) ||
        !merge_chunk(both->run, own, index))
        own->failed = true;
}

/* Only the states with w + shift <= capacity are shifted. False if memory runs out. */
static bool begin_merge(pn_run *run, merge *own, pn_sparse_step *step, int64_t capacity) {
    pn_sparse *row = step->row;
    int64_t heaviest = pn_clamp((pn_wide)capacity - step->shift.weight, INT64_MIN, INT64_MAX);
    *own = (merge){.step = step,
                   .end = {.kept = row->length, .taken = pn_sparse_within(row, heaviest)},
                   .chunks = 1,
                   .slots = 1,
                   .parts = &own->only};
    size_t total = own->end.kept + own->end.taken;
    step->reachable = 0;
    if (row->spare.room >= total) {
        own->only = (pn_part){.states = row->spare.states, .room = row->spare.room};
        row->spare = (pn_part){0};
        return true;
    }
    free_part(run, &row->spare);
    if (total <= pn_tuning.part_states)
        return true;
    size_t threads = total >= 2 * pn_tuning.chunk_states ? pn_threads_for(run, (double)total) : 1;
    if (threads > 1)
        own->chunks =
            pn_min_size(total / pn_tuning.chunk_states, threads * pn_tuning.chunks_per_thread);
    /* Rounding and ties can each make a chunk one state longer, and a full part has more than
     * part_states - least_room() states. */
    own->slots = (total / own->chunks + 2) / (pn_tuning.part_states - least_room() + 1) + 2;
    if (!PN_NEW(run, own->parts, own->chunks * own->slots))
        own->chunks = 0;
    for (size_t i = 0; i < own->chunks * own->slots; i++)
        own->parts[i] = (pn_part){0};
    return own->parts != NULL;
}

/* The new parts replace the row's, of which the first is kept as the spare. */
static void finish_merge(pn_run *run, merge *own) {
    pn_sparse *row = own->step->row;
    size_t room = own->chunks * own->slots;
    row->spare = (pn_part){.states = row->parts->states, .room = row->parts->room};
    row->parts->states = NULL;
    if (row->part_room > 1)
        free_parts(run, row->parts, row->part_count, row->part_room);
    row->only = own->only;
    row->branchless_calls = own->branchless_calls;
    row->parts = room > 1 ? own->parts : &row->only;
    row->part_count = row->part_room = room;
    pn_sparse_recount(run, row);
}

bool pn_sparse_shift(pn_run *run, pn_sparse *row, pn_state shift) {
    size_t total = 2 * row->length;
    if (row->part_room > 1 || total > pn_tuning.part_states)
        return pn_sparse_add(run, &(pn_sparse_step){.row = row, .shift = shift}, 1, INT64_MAX);
    if (row->spare.room < total) {
        free_part(run, &row->spare);
        if (!new_part(run, &row->spare, total))
            return false;
    }
    pn_part from = row->only;
    pn_state *to = row->spare.states;
    row->length =
        (size_t)(pn_interleave_short(
                     (pn_stretch){.at = from.states, .end = from.states + from.length}, shift, to) -
                 to);
    row->only = (pn_part){.states = to, .length = (uint32_t)row->length, .room = row->spare.room};
    row->spare = (pn_part){.states = from.states, .room = from.room};
    return true;
}

bool pn_sparse_add(pn_run *run, pn_sparse_step *steps, size_t count, int64_t capacity) {
    assert(count == 1 || count == 2);
    merges_job both; /* set as far as it is used */
    both.run = run;
    size_t chunks = 0;
    size_t states = 0;
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        assert(steps[i].row->length > 0);
        done &= begin_merge(run, &both.merges[i], &steps[i], capacity);
        chunks += both.merges[i].chunks;
        states += steps[i].row->length;
    }
    if (done && chunks == 1)
        merge_task(&both, 0);
    else if (done)
        pn_parallel_for(run, chunks, (double)states, merge_task, &both);
    for (size_t i = 0; i < count; i++)
        done &= !both.merges[i].failed;
    for (merge *own = both.merges; own < both.merges + count; own++) {
        if (done)
            finish_merge(run, own);
        else
            free_parts(run, own->parts, own->chunks * own->slots, own->chunks * own->slots);
    }
    return done;
}
