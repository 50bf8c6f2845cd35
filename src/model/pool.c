/* Stores the ranked selections, and keeps them distinct and in order. */
#include "model/pool.h"

#include "model/incumbent.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <string.h>

#define SORT_NAME(verb) verb##_by_group
#define SORT_TYPE pn_assignment
#define SORT_BEFORE(a, b) ((a)->group < (b)->group)
#include "runtime/sort_template.h"

pn_pool pn_pool_of(const pn_model *c, size_t wanted, pn_wide least, bool reported) {
    least = pn_clamp_wide(least, c->value_span.least, c->value_span.greatest + 1);
    return (pn_pool){c->run,
                     c->groups,
                     wanted,
                     reported,
                     .columns = 1 + (double)c->capacities,
                     .target = least,
                     .sought = least,
                     .bound = c->value_span.greatest};
}

static size_t bytes_for(size_t assignments) {
    return sizeof(pn_pool_entry) + assignments * sizeof(pn_assignment);
}

/* The workspace gives a block of a few kilobytes a whole page. So runners-up are cut from slabs,
 * which double in size up to whole pages, unless one would fill a few pages by itself. */
typedef struct pn_rank_slab {
    struct pn_rank_slab *older;
    size_t bytes, used;
} rank_slab;

enum { FIRST_SLAB_BYTES = 4096, RANKS_IN_A_SLAB = 16 /* at least */ };

/* A selection of this many picks takes the room for (8 + size % 8) << (size / 8), less 8: each size
 * has at most an eighth more than the last. */
static size_t size_of(size_t assignments) {
    int shift = pn_bit_length(assignments + 7) - 4;
    shift = shift < 0 ? 0 : shift;
    return 8 * (size_t)shift + ((assignments + 7) >> shift) - 7;
}

static size_t assignments_in(size_t size) { return ((8 + size % 8) << (size / 8)) - 8; }

static bool is_cut_from_slab(const pn_pool *r, size_t assignments) {
    return size_of(assignments) < PN_RANK_SIZES && r->wanted > 1;
}

static bool add_slab(pn_pool *r, size_t least) {
    size_t bytes = r->slab ? pn_min_size(2 * r->slab->bytes, pn_tuning.page_bytes) : 0;
    bytes = pn_max_size(bytes, FIRST_SLAB_BYTES);
    while (bytes < sizeof(rank_slab) + least * pn_min_size(r->count + 1, RANKS_IN_A_SLAB))
        bytes *= 2;
    rank_slab *slab = pn_alloc(r->run, 1, bytes);
    if (slab) {
        *slab = (rank_slab){.older = r->slab, .bytes = bytes, .used = sizeof *slab};
        r->slab = slab;
    }
    return slab;
}

static pn_pool_entry *obtain(pn_pool *r, size_t assignments) {
    if (!is_cut_from_slab(r, assignments))
        return pn_alloc(r->run, 1, bytes_for(assignments));
    size_t size = size_of(assignments);
    size_t bytes = bytes_for(assignments_in(size));
    pn_pool_entry *ranked = r->spares[size];
    assert(assignments <= assignments_in(size));
    if (ranked) {
        r->spares[size] = ranked->next;
        return ranked;
    }
    if ((!r->slab || r->slab->used + bytes > r->slab->bytes) && !add_slab(r, bytes))
        return NULL;
    r->slab->used += bytes;
    return (pn_pool_entry *)((char *)r->slab + r->slab->used - bytes);
}

static void discard(pn_pool *r, pn_pool_entry *ranked) {
    if (!is_cut_from_slab(r, ranked->count)) {
        pn_free(r->run, ranked, 1, bytes_for(ranked->count));
        return;
    }
    ranked->next = r->spares[size_of(ranked->count)];
    r->spares[size_of(ranked->count)] = ranked;
}

void pn_pool_end(pn_pool *r) {
    for (size_t i = 0; i < r->count && !is_cut_from_slab(r, r->groups); i++)
        discard(r, r->heap[i]);
    for (rank_slab *slab = r->slab; slab; slab = r->slab) {
        r->slab = slab->older;
        pn_free(r->run, slab, 1, slab->bytes);
    }
    pn_free(r->run, r->heap, 2 * r->room, sizeof(void *));
    PN_DELETE(r->run, r->reference, r->groups);
    PN_DELETE(r->run, r->offset, r->offset_count);
}

bool pn_set_base(pn_pool *r, const pn_assignment *base) {
    PN_DELETE(r->run, r->offset, r->offset_count);
    r->offset = NULL;
    r->offset_count = 0;
    r->base = base;
    if (r->count == 0 && r->wanted > 1) {
        r->reference_items = 0;
        for (size_t i = 0; i < r->groups; i++)
            r->reference_items += base[i].copies > 0;
    }
    if (r->count == 0)
        return (r->reference || PN_NEW(r->run, r->reference, r->groups)) &&
               pn_copy(r->run, r->reference, base, r->groups * sizeof *base);
    for (size_t i = 0; i < r->groups && !pn_stopped_at(r->run, i); i++)
        r->offset_count += !pn_same_assignment(base[i], r->reference[i]);
    if (r->run->halted || !PN_NEW(r->run, r->offset, r->offset_count))
        return false;
    for (size_t i = 0, count = 0; count < r->offset_count; i++)
        if (!pn_same_assignment(base[i], r->reference[i]))
            r->offset[count++] = base[i];
    return true;
}

/* Lays sorted changes over the offset. Counts the result, and writes it if there is somewhere to.
 */
static size_t overlay(const pn_pool *r, const pn_assignment *flips, size_t count,
                      pn_assignment *assignments) {
    size_t length = 0;
    for (size_t i = 0, j = 0; i < count || j < r->offset_count;) {
        bool changed = j == r->offset_count || (i < count && flips[i].group <= r->offset[j].group);
        pn_assignment assignment = changed ? flips[i++] : r->offset[j];
        j += j < r->offset_count && r->offset[j].group == assignment.group;
        if (pn_same_assignment(assignment, r->reference[assignment.group]))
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

static void sink(pn_pool_entry **heap, size_t count, pn_pool_entry *ranked) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_worse(heap[child + 1], heap[child]);
        if (!is_worse(heap[child], ranked))
            break;
        heap[at] = heap[child];
    }
    heap[at] = ranked;
}

static void rise(pn_pool_entry **heap, size_t at, pn_pool_entry *ranked) {
    for (; at > 0 && is_worse(ranked, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = ranked;
}

/* The link to an equal selection, or the empty one at the end of its bucket. */
static pn_pool_entry **link_to(const pn_pool *r, const pn_pool_entry *ranked) {
    pn_pool_entry **link = &r->buckets[ranked->hash & (r->room - 1)];
    while (*link && ((*link)->hash != ranked->hash || (*link)->count != ranked->count ||
                     memcmp((*link)->assignments, ranked->assignments,
                            ranked->count * sizeof(pn_assignment)) != 0))
        link = &(*link)->next;
    return link;
}

static bool make_room(pn_pool *r) {
    if (r->count < r->room || r->count == r->wanted)
        return true;
    size_t room = pn_max_size(4 * r->room, 4);
    pn_pool_entry **heap = pn_alloc(r->run, 2 * room, sizeof(void *));
    if (!heap)
        return false;
    memset(heap + room, 0, room * sizeof(void *));
    for (size_t i = 0; i < r->count; i++) {
        pn_pool_entry **bucket = &heap[room + (r->heap[i]->hash & (room - 1))];
        heap[i] = r->heap[i];
        heap[i]->next = *bucket;
        *bucket = heap[i];
    }
    pn_free(r->run, r->heap, 2 * r->room, sizeof(void *));
    r->heap = heap;
    r->buckets = heap + room;
    r->room = room;
    return true;
}

static void report(const pn_pool *r) {
    if (!r->reported)
        return;
    if (r->count > 0)
        atomic_store_explicit(&r->run->value, r->best, memory_order_relaxed);
    int64_t bound = pn_clamp(r->bound, r->count > 0 ? r->best : -INT64_MAX, INT64_MAX);
    atomic_store_explicit(&r->run->bound, bound, memory_order_relaxed);
}

/* The runners-up must still be sorted, checked and written, and then the caller has its turn. */
static void reserve_time(const pn_pool *r) {
    const pannier_options *options = &r->run->options;
    double caller = options->rank_seconds + options->rank_item_seconds * (double)r->reference_items;
    pn_reserve_for_ranks(
        r->run, (double)(r->count - 1) * (pn_tuning.rank_nanoseconds + 1e9 * caller) +
                    (double)r->assignments * pn_tuning.assignment_nanoseconds * r->columns);
}

static void admit(pn_pool *r, pn_pool_entry *ranked) {
    r->best = r->count > 0 ? pn_max(r->best, ranked->value) : ranked->value;
    if (r->count < r->wanted) {
        rise(r->heap, r->count++, ranked);
    } else {
        pn_pool_entry *worst = r->heap[0];
        *link_to(r, worst) = worst->next;
        sink(r->heap, r->count, ranked);
        r->assignments -= worst->count;
        discard(r, worst);
    }
    r->assignments += ranked->count;
    if (r->reported && r->wanted > 1)
        reserve_time(r);
    if (r->count == r->wanted) {
        int64_t last = r->heap[0]->value;
        r->target = (pn_wide)last + 1;
        r->sought = r->target + pn_tolerance(last, r->reported ? r->run->options.gap : 0);
    }
    pn_tally(r->run, PN_SELECTIONS, 1);
    report(r);
}

void pn_offer_flips(pn_pool *r, pn_assignment *flips, size_t count, int64_t value) {
    assert(value >= r->target);
    pn_pool_entry *ranked = NULL;
    if (!sort_by_group(r->run, flips, count)) {
        r->failed = true;
        return;
    }
    size_t length = r->offset_count > 0 ? overlay(r, flips, count, NULL) : count;
    if (!make_room(r) || !(ranked = obtain(r, length))) {
        r->failed = true;
        return;
    }
    *ranked = (pn_pool_entry){value, r->arrivals++, .count = length};
    if (r->offset_count > 0)
        overlay(r, flips, count, ranked->assignments);
    else if (count > 0)
        memcpy(ranked->assignments, flips, count * sizeof *flips);
    for (const pn_assignment *assignment = ranked->assignments;
         assignment < ranked->assignments + length; assignment++)
        ranked->hash += pn_mix(((uint64_t)assignment->group << 32 | assignment->item) +
                               pn_mix(assignment->copies));
    pn_pool_entry **link = link_to(r, ranked);
    if (*link) {
        discard(r, ranked);
        return;
    }
    *link = ranked;
    admit(r, ranked);
}

void pn_limit_pool(pn_pool *r, pn_wide bound) {
    if (bound < r->bound)
        pn_tally(r->run, PN_BOUNDS, 1);
    r->bound = pn_min_wide(r->bound, bound);
    report(r);
}

typedef pn_pool_entry *rank_entry;

#define SORT_NAME(verb) verb##_ranks
#define SORT_TYPE rank_entry
#define SORT_BEFORE(a, b)                                                                          \
    ((*(a))->key != (*(b))->key ? (*(a))->key > (*(b))->key : is_worse(*(b), *(a)))
#include "runtime/sort_template.h"

void pn_sort_by_keys(pn_pool *r, size_t from, size_t to) {
    if (from < to)
        sort_ranks(r->run, r->heap + from, to - from);
}

void pn_sort_pool(pn_pool *r) {
    for (size_t i = 0; i < r->count; i++)
        r->heap[i]->key = r->heap[i]->value;
    pn_sort_by_keys(r, 0, r->count);
}
