/* The sweep of a dense row, as a wavefront. It runs in place, from high cells to low, and passes a
 * band of consecutive items over one tile of the row at a time. Within a band each item follows the
 * one before at a distance of its own weight, so it reads the tile that was just written, from the
 * cache. Bands follow each other the same way, which lets any number of threads share one row with
 * no copies. */
#include "dp/dense.h"

#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>

enum {
    BAND_ITEMS = 48,  /* at most, which bounds a task's stack */
    LINE_CELLS = 32,  /* a cache line of the narrowest cells */
    STEP_CELLS = 128, /* that take as long as a step's overhead */
    TOUCH_PASSES = 8, /* over a row, that take as long as its first touch and its join */
    L1_TILES = 4,     /* a row of no more stays in the first cache, and is not cut into tiles */
};

/* One item's work: it fills [grown, end) with the flat value, then updates [from, end). */
typedef struct step {
    int64_t weight, value;
    int64_t from, grown, end;
    int64_t offset; /* how far it is behind the band's first item */
    int64_t flat;   /* its last cell, once it has passed there */
} step;

/* A place among the items, from which the next step's cells follow. */
typedef struct cursor {
    size_t next;
    pn_wide total, efficient; /* T and B of pn_dense_range */
    int64_t end;              /* of the row so far */
} cursor;

/* What a band tells the next: from `position` up it has finished with the cells, and above its last
 * cell the row is worth `flat`. */
typedef struct relay {
    _Alignas(64) _Atomic int64_t position;
    int64_t flat;
} relay;

typedef struct pn_wavefront {
    pn_loop loop; /* over the bands */
    pn_run *run;
    const pn_dense_range *range;
    pn_dense *row;
    double work;
    size_t concurrent;    /* bands at work at once */
    int64_t span;         /* cells between a band's first and last item */
    size_t fewest;        /* items in a band, whatever their span */
    pthread_mutex_t lock; /* for the next two */
    cursor claimed;
    size_t bands;  /* claimed so far */
    relay *relays; /* a ring of concurrent + 2, since bands finish in order */
} wavefront;

typedef struct band {
    step steps[BAND_ITEMS];
    size_t count;
    relay *before, *after; /* from the band before, and to the next */
} band;

static step next_step(cursor *at, const pn_dense_range *range, const pn_item *items) {
    const pn_item *item = &items[at->next++];
    at->total += item->weight;
    pn_wide low = at->total - range->surplus;
    pn_wide high = at->total;
    if (range->pivot.weight > 0) {
        at->efficient += pn_more_efficient(item, &range->pivot) ? item->weight : 0;
        low = at->efficient - range->below > low ? at->efficient - range->below : low;
        high = at->efficient + range->above < high ? at->efficient + range->above : high;
    }
    step own = {.weight = item->weight, .value = item->value, .grown = at->end};
    own.from = pn_clamp(low, item->weight, INT64_MAX);
    own.end = at->end = pn_clamp(high, 0, pn_min(range->capacity, INT64_MAX - 1)) + 1;
    return own;
}

double pn_dense_cells(pn_run *run, const pn_dense_range *range, const pn_item *items, size_t n,
                      int rows) {
    pn_dense_range scaled = *range; /* each row sees 1 / rows of every running total */
    scaled.capacity = pn_clamp((pn_wide)range->capacity * rows, 0, INT64_MAX);
    scaled.surplus *= rows;
    scaled.below *= rows;
    scaled.above *= rows;
    cursor at = {.end = 1};
    double cells = 0;
    while (at.next < n && !pn_stopped_at(run, at.next)) {
        step next = next_step(&at, &scaled, items);
        cells += (double)pn_max(next.end - next.from, 0) / rows + STEP_CELLS;
    }
    return cells + TOUCH_PASSES * (double)at.end;
}

static bool fits_in_l1(const pn_dense *row, int64_t cells) {
    return (size_t)cells * (size_t)row->cell_bytes <= L1_TILES * pn_tuning.tile_bytes;
}

bool pn_dense_begin(pn_run *run, const pn_dense_range *range, pn_dense *row) {
    cursor at = {.end = 1};
    while (at.next < row->n && at.end <= range->capacity && !pn_stopped_at(run, at.next))
        next_step(&at, range, row->items);
    row->length = at.end;
    row->cells = pn_alloc(run, (size_t)row->length, (size_t)row->cell_bytes);
    if (row->cells)
        pn_kernel_loops(pn_kernel_chosen(), row->cell_bytes)->fill(row->cells, 0, 1, 0);
    return row->cells != NULL;
}

/* How far an item stays behind the one before it: its weight, in whole cache lines. */
static int64_t lag_of(const pn_item *item) {
    return (item->weight + LINE_CELLS - 1) / LINE_CELLS * LINE_CELLS;
}

static size_t band_size(const wavefront *shared, size_t first) {
    const pn_dense *row = shared->row;
    size_t most = pn_min_size(row->n - first, BAND_ITEMS);
    if (fits_in_l1(row, row->length))
        return most;
    size_t size = 1;
    for (int64_t offset = 0; size < most; size++) {
        offset += lag_of(&row->items[first + size]);
        if (size >= shared->fewest && offset > shared->span)
            break;
    }
    return size;
}

/* Takes the sweep's next items. */
static void claim(wavefront *shared, band *own) {
    pthread_mutex_lock(&shared->lock);
    own->count = band_size(shared, shared->claimed.next);
    for (size_t i = 0; i < own->count; i++) {
        int64_t offset =
            i > 0 ? own->steps[i - 1].offset + lag_of(&shared->row->items[shared->claimed.next])
                  : 0;
        own->steps[i] = next_step(&shared->claimed, shared->range, shared->row->items);
        own->steps[i].offset = offset;
    }
    own->before = &shared->relays[shared->bands % (shared->concurrent + 2)];
    own->after = &shared->relays[++shared->bands % (shared->concurrent + 2)];
    own->after->position = INT64_MAX;
    pthread_mutex_unlock(&shared->lock);
}

/* Waits until the band before has passed a position. It is running or done, because bands are
 * claimed in order by running tasks. */
static bool await(wavefront *shared, const relay *before, int64_t position, int64_t *seen) {
    for (size_t spins = 0; *seen > position; spins++) {
        if (spins >= pn_tuning.spins) {
            if (pn_stopped(shared->run))
                return false;
            sched_yield();
        }
        *seen = atomic_load_explicit(&before->position, memory_order_acquire);
    }
    return true;
}

/* Applies each item to its tile of [low, high), shifted by its offset. Returns the cells done. */
static int64_t pass_tile(const pn_dense *row, const pn_cell_loops *loops, band *own, int64_t low,
                         int64_t high) {
    int64_t cells = 0;
    for (size_t i = 0; i < own->count; i++) {
        step *item = &own->steps[i];
        int64_t from = low + item->offset;
        int64_t to = pn_min(high + item->offset, item->end);
        if (from >= to)
            continue;
        if (to > item->grown)
            loops->fill(row->cells, pn_max(from, item->grown), to,
                        i ? item[-1].flat : own->before->flat);
        cells += to - pn_min(pn_max(from, pn_min(item->from, item->grown)), to);
        if (to > item->from)
            loops->add(row->cells, pn_max(from, item->from), to, item->weight, item->value);
        if (to == item->end) {
            item->flat = pn_cell(row->cells, row->cell_bytes, to - 1);
            if (i == own->count - 1)
                own->after->flat = item->flat;
        }
    }
    return cells;
}

static void count_cells(wavefront *shared, int64_t cells) {
    shared->row->updated += (uint64_t)cells;
    pn_count_cells(shared->run, (uint64_t)cells);
}

/* It gives up once the run has halted, as does every band that waits for it. */
static void pass_band(wavefront *shared, band *own, int64_t *unpolled) {
    const pn_dense *row = shared->row;
    const pn_cell_loops *loops = pn_kernel_loops(pn_kernel_chosen(), row->cell_bytes);
    assert(own->count > 0);
    const step *first = &own->steps[0];
    const step *last = &own->steps[own->count - 1];
    int64_t bottom = INT64_MAX;
    for (const step *one = first; one <= last; one++)
        bottom = pn_min(bottom, pn_min(one->from, one->grown - 1) - one->offset);
    int64_t high = (first->end + LINE_CELLS - 1) / LINE_CELLS * LINE_CELLS;
    int64_t tile = (int64_t)pn_tuning.tile_bytes / row->cell_bytes;
    if (fits_in_l1(row, last->end))
        tile = high - bottom;
    int64_t seen = INT64_MAX;
    for (; high > bottom; high -= tile) {
        if (!await(shared, own->before, pn_max(high - tile - first->weight, 0), &seen))
            return;
        *unpolled += pass_tile(row, loops, own, high - tile, high);
        atomic_store_explicit(&own->after->position, pn_max(high - tile + last->offset, 1),
                              memory_order_release);
        if (*unpolled >= pn_tuning.poll_cells) {
            count_cells(shared, *unpolled);
            *unpolled = 0;
            if (pn_stopped(shared->run))
                return;
        }
    }
    if (!await(shared, own->before, 0, &seen))
        return;
    atomic_store_explicit(&own->after->position, 0, memory_order_release);
}

static void sweep_band(void *context, size_t index) {
    wavefront *shared = context;
    band own;
    int64_t unpolled = 0;
    (void)index;
    if (pn_stopped(shared->run))
        return;
    claim(shared, &own);
    pass_band(shared, &own, &unpolled);
    count_cells(shared, unpolled);
}

/* A long band stays in the cache, and short ones give the threads room to follow each other down
 * the row. Heavy items overflow the cache in any band, but several in one still save a stream from
 * memory; that is given up when threads need the bands. Returns the number of bands. */
static size_t shape_bands(wavefront *shared, size_t rows) {
    const pn_dense *row = shared->row;
    double bytes = shared->work * pn_tuning.state_bytes /
                   (double)pn_max_size(row->n, 1); /* that a step updates */
    size_t threads =
        bytes < 2 * (double)pn_tuning.least_band_bytes ? 1 : pn_threads_planned(shared->run);
    double span = fmin(bytes * (double)rows / (2 * (double)threads), (double)pn_tuning.band_bytes);
    span = threads > rows ? fmax(span, (double)pn_tuning.least_band_bytes)
                          : (double)pn_tuning.band_bytes;
    shared->span = pn_min((int64_t)span / row->cell_bytes, row->length);
    shared->fewest = threads > rows ? pn_tuning.shared_band_items : pn_tuning.lone_band_items;
    size_t bands = 0;
    pn_total total;
    pn_sum(shared->run, row->items, row->n, &total);
    for (size_t first = 0; first < row->n && !pn_stopped_at(shared->run, bands); bands++)
        first += band_size(shared, first);
    /* Each band is behind the last by the weight of its items, and a tile. */
    double lag = (double)total.weight / (double)pn_max_size(bands, 1) * row->cell_bytes;
    shared->concurrent =
        (size_t)fmin(1 + bytes / (lag + (double)pn_tuning.tile_bytes), (double)threads);
    return bands;
}

bool pn_dense_sweep(pn_taskgroup *group, const pn_dense_range *range, pn_dense *row, size_t rows,
                    double work) {
    pn_run *run = group->run;
    wavefront *shared = PN_NEW(run, row->wavefront, 1);
    if (!shared)
        return false;
    *shared = (wavefront){.loop = {.work = work, .body = sweep_band, .context = shared},
                          .run = run,
                          .range = range,
                          .row = row,
                          .work = work,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .claimed.end = 1};
    shared->loop.count = shape_bands(shared, rows);
    shared->loop.width = shared->concurrent;
    if (run->halted || !PN_NEW(run, shared->relays, shared->concurrent + 2))
        return false;
    shared->relays[0].position = 0;
    shared->relays[0].flat = 0;
    pn_spawn_loop(group, &shared->loop);
    return true;
}

void pn_dense_free(pn_run *run, pn_dense *row) {
    if (row->wavefront) {
        pthread_mutex_destroy(&row->wavefront->lock);
        PN_DELETE(run, row->wavefront->relays, row->wavefront->concurrent + 2);
        PN_DELETE(run, row->wavefront, 1);
        row->wavefront = NULL;
    }
    pn_free(run, row->cells, (size_t)row->length, (size_t)row->cell_bytes);
    row->cells = NULL;
}
