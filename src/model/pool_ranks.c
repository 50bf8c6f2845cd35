/* The solution pool's storage for K selections: a heap that keeps them in order, and a hash table
 * that keeps them distinct. */
#include "model/pool.h"

#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

#define SORT_NAME(verb) verb##_by_group
#define SORT_TYPE pn_assignment
#define SORT_BEFORE(a, b) ((a)->group < (b)->group)
#include "runtime/sort_template.h"

pn_pool pn_pool_of_ranks(const pn_model *model, size_t wanted, pn_wide least, bool reported) {
    least = pn_clamp_wide(least, model->value_span.least, model->value_span.greatest + 1);
    return (pn_pool){.run = model->run,
                     .wanted = wanted,
                     .value = -1,
                     .bound = model->value_span.greatest,
                     .admission = least,
                     .cutoff = least,
                     .step = !reported,
                     .reported = reported,
                     .ranks = {.groups = model->groups, .columns = 1 + (double)model->capacities}};
}

static size_t bytes_for(size_t assignments) {
    return sizeof(pn_pool_entry) + assignments * sizeof(pn_assignment);
}

/* The workspace gives a block of a few kilobytes a whole page. So runners-up are cut from chunks,
 * which double in size up to whole pages, unless one would fill a few pages by itself. */
typedef struct pn_entry_chunk {
    struct pn_entry_chunk *older;
    size_t bytes, used;
} entry_chunk;

enum {
    SIZES = 88 /* classes of size, up to 256 KB */,
    FIRST_CHUNK_BYTES = 4096,
    RANKS_IN_A_CHUNK = 16 /* at least */
};

/* A selection of this many assignments takes the room for (8 + size % 8) << (size / 8), less 8:
 * each size has at most an eighth more than the last. */
static size_t size_of(size_t assignments) {
    int shift = pn_bit_length(assignments + 7) - 4;
    shift = shift < 0 ? 0 : shift;
    return 8 * (size_t)shift + ((assignments + 7) >> shift) - 7;
}

static size_t assignments_in(size_t size) { return ((8 + size % 8) << (size / 8)) - 8; }

static bool is_cut_from_chunk(const pn_pool *pool, size_t assignments) {
    return size_of(assignments) < SIZES && pool->wanted > 1;
}

static bool add_chunk(pn_pool *pool, size_t least) {
    size_t bytes =
        pool->ranks.chunk ? pn_min_size(2 * pool->ranks.chunk->bytes, pn_tuning.page_bytes) : 0;
    bytes = pn_max_size(bytes, FIRST_CHUNK_BYTES);
    while (bytes < sizeof(entry_chunk) + least * pn_min_size(pool->count + 1, RANKS_IN_A_CHUNK))
        bytes *= 2;
    entry_chunk *chunk = pn_alloc(pool->run, 1, bytes);
    if (chunk) {
        *chunk = (entry_chunk){.older = pool->ranks.chunk, .bytes = bytes, .used = sizeof *chunk};
        pool->ranks.chunk = chunk;
    }
    return chunk;
}

static pn_pool_entry *obtain(pn_pool *pool, size_t assignments) {
    if (!is_cut_from_chunk(pool, assignments))
        return pn_alloc(pool->run, 1, bytes_for(assignments));
    if (!pool->ranks.spares) {
        if (!(pool->ranks.spares = pn_alloc(pool->run, SIZES, sizeof(void *))))
            return NULL;
        memset(pool->ranks.spares, 0, SIZES * sizeof(void *));
    }
    size_t size = size_of(assignments);
    size_t bytes = bytes_for(assignments_in(size));
    pn_pool_entry *entry = pool->ranks.spares[size];
    assert(assignments <= assignments_in(size));
    if (entry) {
        pool->ranks.spares[size] = entry->next;
        return entry;
    }
    if ((!pool->ranks.chunk || pool->ranks.chunk->used + bytes > pool->ranks.chunk->bytes) &&
        !add_chunk(pool, bytes))
        return NULL;
    pool->ranks.chunk->used += bytes;
    return (pn_pool_entry *)((char *)pool->ranks.chunk + pool->ranks.chunk->used - bytes);
}

static void discard(pn_pool *pool, pn_pool_entry *entry) {
    if (!is_cut_from_chunk(pool, entry->count)) {
        pn_free(pool->run, entry, 1, bytes_for(entry->count));
        return;
    }
    entry->next = pool->ranks.spares[size_of(entry->count)];
    pool->ranks.spares[size_of(entry->count)] = entry;
}

void pn_release_ranks(pn_pool *pool) {
    for (size_t i = 0; i < pool->count && !is_cut_from_chunk(pool, pool->ranks.groups); i++)
        discard(pool, pool->ranks.heap[i]);
    for (entry_chunk *chunk = pool->ranks.chunk; chunk; chunk = pool->ranks.chunk) {
        pool->ranks.chunk = chunk->older;
        pn_free(pool->run, chunk, 1, chunk->bytes);
    }
    pn_free(pool->run, pool->ranks.heap, 2 * pool->ranks.room, sizeof(void *));
    pn_free(pool->run, pool->ranks.spares, SIZES, sizeof(void *));
    PN_DELETE(pool->run, pool->ranks.reference, pool->ranks.groups);
    PN_DELETE(pool->run, pool->ranks.offset, pool->ranks.offset_count);
}

bool pn_set_base(pn_pool *pool, const pn_assignment *base) {
    PN_DELETE(pool->run, pool->ranks.offset, pool->ranks.offset_count);
    pool->ranks.offset = NULL;
    pool->ranks.offset_count = 0;
    pool->ranks.base = base;
    if (pool->count == 0 && pool->wanted > 1) {
        pool->ranks.reference_items = 0;
        for (size_t i = 0; i < pool->ranks.groups; i++)
            pool->ranks.reference_items += base[i].copies > 0;
    }
    if (pool->count == 0)
        return (pool->ranks.reference ||
                PN_NEW(pool->run, pool->ranks.reference, pool->ranks.groups)) &&
               pn_copy(pool->run, pool->ranks.reference, base, pool->ranks.groups * sizeof *base);
    for (size_t i = 0; i < pool->ranks.groups && !pn_stopped_at(pool->run, i); i++)
        pool->ranks.offset_count += !pn_same_assignment(base[i], pool->ranks.reference[i]);
    if (pool->run->halted || !PN_NEW(pool->run, pool->ranks.offset, pool->ranks.offset_count))
        return false;
    for (size_t i = 0, count = 0; count < pool->ranks.offset_count; i++)
        if (!pn_same_assignment(base[i], pool->ranks.reference[i]))
            pool->ranks.offset[count++] = base[i];
    return true;
}

/* Lays sorted flips over the offset. Counts the result, and writes it if there is somewhere to.
 */
static size_t overlay(const pn_pool *pool, const pn_assignment *flips, size_t count,
                      pn_assignment *assignments) {
    size_t length = 0;
    for (size_t i = 0, j = 0; i < count || j < pool->ranks.offset_count;) {
        bool changed = j == pool->ranks.offset_count ||
                       (i < count && flips[i].group <= pool->ranks.offset[j].group);
        pn_assignment assignment = changed ? flips[i++] : pool->ranks.offset[j];
        j += j < pool->ranks.offset_count && pool->ranks.offset[j].group == assignment.group;
        if (pn_same_assignment(assignment, pool->ranks.reference[assignment.group]))
            continue;
        if (assignments)
            assignments[length] = assignment;
        length++;
    }
    return length;
}

static bool is_worse(const pn_pool_entry *a, const pn_pool_entry *b) {
    return a->value != b->value ? a->value < b->value : a->arrival > b->arrival;
}

static void sink(pn_pool_entry **heap, size_t count, pn_pool_entry *entry) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_worse(heap[child + 1], heap[child]);
        if (!is_worse(heap[child], entry))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

static void rise(pn_pool_entry **heap, size_t at, pn_pool_entry *entry) {
    for (; at > 0 && is_worse(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

/* The link to an equal selection, or the empty one at the end of its bucket. */
static pn_pool_entry **link_to(const pn_pool *pool, const pn_pool_entry *entry) {
    pn_pool_entry **link = &pool->ranks.buckets[entry->hash & (pool->ranks.room - 1)];
    while (*link && ((*link)->hash != entry->hash || (*link)->count != entry->count ||
                     memcmp((*link)->assignments, entry->assignments,
                            entry->count * sizeof(pn_assignment)) != 0))
        link = &(*link)->next;
    return link;
}

static bool make_room(pn_pool *pool) {
    if (pool->count < pool->ranks.room || pool->count == pool->wanted)
        return true;
    size_t room = pn_max_size(4 * pool->ranks.room, 4);
    pn_pool_entry **heap = pn_alloc(pool->run, 2 * room, sizeof(void *));
    if (!heap)
        return false;
    memset(heap + room, 0, room * sizeof(void *));
    for (size_t i = 0; i < pool->count; i++) {
        pn_pool_entry **bucket = &heap[room + (pool->ranks.heap[i]->hash & (room - 1))];
        heap[i] = pool->ranks.heap[i];
        heap[i]->next = *bucket;
        *bucket = heap[i];
    }
    pn_free(pool->run, pool->ranks.heap, 2 * pool->ranks.room, sizeof(void *));
    pool->ranks.heap = heap;
    pool->ranks.buckets = heap + room;
    pool->ranks.room = room;
    return true;
}

/* The runners-up must still be sorted, checked and written, and then the caller has its turn. */
static void reserve_time(const pn_pool *pool) {
    const pannier_options *options = &pool->run->options;
    double caller =
        options->rank_seconds + options->rank_item_seconds * (double)pool->ranks.reference_items;
    pn_reserve_for_ranks(pool->run,
                         (double)(pool->count - 1) * (pn_tuning.rank_nanoseconds + 1e9 * caller) +
                             (double)pool->ranks.assignments * pn_tuning.assignment_nanoseconds *
                                 pool->ranks.columns);
}

static void admit(pn_pool *pool, pn_pool_entry *entry) {
    pn_pool_ranks *ranks = &pool->ranks;
    if (pool->count < pool->wanted) {
        rise(ranks->heap, pool->count, entry);
    } else {
        pn_pool_entry *worst = ranks->heap[0];
        *link_to(pool, worst) = worst->next;
        sink(ranks->heap, pool->count, entry);
        ranks->assignments -= worst->count;
        discard(pool, worst);
    }
    ranks->entries++;
    ranks->assignments += entry->count;
    pn_record_entry(pool, entry->value, ranks->heap[0]->value);
    if (pool->reported && pool->wanted > 1)
        reserve_time(pool);
}

void pn_offer_flips(pn_pool *pool, pn_assignment *flips, size_t count, int64_t value) {
    assert(value >= pool->admission);
    pn_pool_entry *entry = NULL;
    if (!sort_by_group(pool->run, flips, count)) {
        pool->failed = true;
        return;
    }
    size_t length = pool->ranks.offset_count > 0 ? overlay(pool, flips, count, NULL) : count;
    if (!make_room(pool) || !(entry = obtain(pool, length))) {
        pool->failed = true;
        return;
    }
    *entry = (pn_pool_entry){.value = value, .arrival = pool->ranks.entries, .count = length};
    if (pool->ranks.offset_count > 0)
        overlay(pool, flips, count, entry->assignments);
    else if (count > 0)
        memcpy(entry->assignments, flips, count * sizeof *flips);
    for (const pn_assignment *assignment = entry->assignments;
         assignment < entry->assignments + length; assignment++)
        entry->hash += pn_mix(((uint64_t)assignment->group << 32 | assignment->item) +
                              pn_mix(assignment->copies));
    pn_pool_entry **link = link_to(pool, entry);
    if (*link) {
        discard(pool, entry);
        return;
    }
    *link = entry;
    admit(pool, entry);
}

static void offer_if_feasible(pn_pool *pool, const pn_model *model,
                              const pn_assignment *selection) {
    pn_wide totals[PN_MOST_CONSTRAINTS];
    int64_t value = 0;
    bool summed = pn_total_selection(model, selection, totals, &value);
    if (summed && (!pn_is_feasible(model, totals) || value < pool->admission))
        return;
    if (summed && pn_set_base(pool, selection))
        pn_offer_flips(pool, NULL, 0, value);
    else
        pool->failed = true;
}

/* The call's own pool takes it even after a stop. */
bool pn_offer_selection(pn_pool *pool, const pn_model *model, const pn_assignment *selection) {
    bool halted = pool->run->halted;
    int64_t deferral = pn_defer_stop_for(pool, 0);
    offer_if_feasible(pool, model, selection);
    pn_forget_base(pool);
    pn_end_deferral(pool->run, deferral);
    if (halted)
        pool->run->halted = true;
    return !pool->failed;
}

typedef pn_pool_entry *rank_entry;

#define SORT_NAME(verb) verb##_ranks
#define SORT_TYPE rank_entry
#define SORT_BEFORE(a, b) is_worse(*(b), *(a))
#include "runtime/sort_template.h"

void pn_sort_pool(pn_pool *pool) {
    if (pool->count > 0)
        sort_ranks(pool->run, pool->ranks.heap, pool->count);
}
