/* A sweep runs in place, from high cells to low, a band of items at a time. Within a band each
 * item trails the one before by its own weight, so it reads the tile that was just written. Bands
 * trail each other the same way, which lets any number of threads share one row with no copies. */
#include "dp/dense.h"

#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>

enum {
    BAND_ITEMS = 48,
    LINE_CELLS = 32,  /* a cache line of the narrowest cells */
    STEP_CELLS = 128, /* a step's overhead */
    TOUCH_PASSES = 8, /* the first touch of a row, and its join */
};

/* One item's work: it fills [grown, end) with the flat value, then updates [from, end). */
typedef struct step {
    int64_t weight, value;
    int64_t from, grown, end;
    int64_t offset; /* how far it trails the band's first item */
    int64_t flat;   /* its last cell, once it has passed there */
} step;

typedef struct plan {
    size_t next;
    pn_wide total, base; /* the weight so far: of all items, and of those richer than the pivot */
    int64_t end;
} plan;

/* What a band tells the next: from `position` up, the cells are free. */
typedef struct relay {
    _Alignas(64) _Atomic int64_t position;
    int64_t flat;
} relay;

typedef struct sweep {
    pn_run *run;
    const pn_dense_range *range;
    pn_dense *row;
    double work;
    size_t width;  /* bands at work at once */
    int64_t span;  /* cells between a band's first and last item */
    size_t fewest; /* items in a band, whatever their span */
    pthread_mutex_t lock;
    plan plan;
    size_t bands;
    relay *relays; /* a ring of width + 2, since bands finish in order */
    atomic_bool failed;
} sweep;

typedef struct band {
    step steps[BAND_ITEMS];
    size_t count;
    relay *before, *own;
} band;

static step plan_step(plan *p, const pn_dense_range *range, const pn_item *items) {
    const pn_item *item = &items[p->next++];
    p->total += item->weight;
    pn_wide low = p->total - range->surplus;
    pn_wide high = p->total;
    if (range->pivot.weight > 0) {
        p->base += pn_more_efficient(item, &range->pivot) ? item->weight : 0;
        low = p->base - range->below > low ? p->base - range->below : low;
        high = p->base + range->above < high ? p->base + range->above : high;
    }
    step planned = {.weight = item->weight, .value = item->value, .grown = p->end};
    planned.from = pn_clamp(low, item->weight, INT64_MAX);
    planned.end = p->end = pn_clamp(high, 0, pn_min(range->capacity, INT64_MAX - 1)) + 1;
    return planned;
}

double pn_dense_cells(pn_run *run, const pn_dense_range *range, const pn_item *items, size_t n,
                      int rows) {
    pn_dense_range scaled = *range; /* each row sees 1 / rows of every running total */
    scaled.capacity = pn_clamp((pn_wide)range->capacity * rows, 0, INT64_MAX);
    scaled.surplus *= rows;
    scaled.below *= rows;
    scaled.above *= rows;
    plan p = {.end = 1};
    double cells = 0;
    while (p.next < n && !pn_stopped_at(run, p.next)) {
        step next = plan_step(&p, &scaled, items);
        cells += (double)pn_max(next.end - next.from, 0) / rows + STEP_CELLS;
    }
    return cells + TOUCH_PASSES * (double)p.end;
}

static bool fits_in_l1(const pn_dense *row, int64_t cells) {
    return (size_t)cells * (size_t)row->cell_bytes <= 4 * pn_tuning.tile_bytes;
}

bool pn_dense_begin(pn_run *run, const pn_dense_range *range, pn_dense *row) {
    plan p = {.end = 1};
    while (p.next < row->n && p.end <= range->capacity && !pn_stopped_at(run, p.next))
        plan_step(&p, range, row->items);
    row->length = p.end;
    row->cells = pn_alloc(run, (size_t)row->length, (size_t)row->cell_bytes);
    if (row->cells)
        pn_kernel_loops(pn_kernel_chosen(), row->cell_bytes)->fill(row->cells, 0, 1, 0);
    return row->cells != NULL;
}

/* How far an item trails the one before it. */
static int64_t lag_of(const pn_item *item) {
    return (item->weight + LINE_CELLS - 1) / LINE_CELLS * LINE_CELLS;
}

static size_t band_size(const sweep *s, size_t first) {
    const pn_dense *row = s->row;
    size_t most = pn_min_size(row->n - first, BAND_ITEMS);
    if (fits_in_l1(row, row->length))
        return most;
    size_t size = 1;
    for (int64_t offset = 0; size < most; size++) {
        offset += lag_of(&row->items[first + size]);
        if (size >= s->fewest && offset > s->span)
            break;
    }
    return size;
}

/* Takes the sweep's next items. */
static void claim(sweep *s, band *g) {
    pthread_mutex_lock(&s->lock);
    g->count = band_size(s, s->plan.next);
    for (size_t i = 0; i < g->count; i++) {
        int64_t offset = i > 0 ? g->steps[i - 1].offset + lag_of(&s->row->items[s->plan.next]) : 0;
        g->steps[i] = plan_step(&s->plan, s->range, s->row->items);
        g->steps[i].offset = offset;
    }
    g->before = &s->relays[s->bands % (s->width + 2)];
    g->own = &s->relays[++s->bands % (s->width + 2)];
    g->own->position = INT64_MAX;
    pthread_mutex_unlock(&s->lock);
}

/* The band before is running or done, because bands are claimed in order by running tasks. */
static bool await(sweep *s, const relay *before, int64_t position, int64_t *seen) {
    for (size_t spins = 0; *seen > position; spins++) {
        if (spins >= pn_tuning.spins) {
            if (pn_stopped(s->run))
                return false;
            sched_yield();
        }
        *seen = atomic_load_explicit(&before->position, memory_order_acquire);
    }
    return true;
}

/* Applies each item to its tile of [low, high), shifted by its offset. Returns the cells done. */
static int64_t pass_tile(const pn_dense *row, const pn_cell_loops *loops, band *g, int64_t low,
                         int64_t high) {
    int64_t cells = 0;
    for (size_t i = 0; i < g->count; i++) {
        step *s = &g->steps[i];
        int64_t from = low + s->offset;
        int64_t to = pn_min(high + s->offset, s->end);
        if (from >= to)
            continue;
        if (to > s->grown)
            loops->fill(row->cells, pn_max(from, s->grown), to, i ? s[-1].flat : g->before->flat);
        cells += to - pn_min(pn_max(from, pn_min(s->from, s->grown)), to);
        if (to > s->from)
            loops->add(row->cells, pn_max(from, s->from), to, s->weight, s->value);
        if (to == s->end) {
            s->flat = pn_cell(row->cells, row->cell_bytes, to - 1);
            if (i == g->count - 1)
                g->own->flat = s->flat;
        }
    }
    return cells;
}

static void count_cells(sweep *s, int64_t cells) {
    s->row->updated += (uint64_t)cells;
    pn_count_cells(s->run, (uint64_t)cells);
}

static bool pass_band(sweep *s, band *g, int64_t *unpolled) {
    const pn_dense *row = s->row;
    const pn_cell_loops *loops = pn_kernel_loops(pn_kernel_chosen(), row->cell_bytes);
    assert(g->count > 0);
    const step *first = &g->steps[0];
    const step *last = &g->steps[g->count - 1];
    int64_t bottom = INT64_MAX;
    for (const step *one = first; one <= last; one++)
        bottom = pn_min(bottom, pn_min(one->from, one->grown - 1) - one->offset);
    int64_t high = (first->end + LINE_CELLS - 1) / LINE_CELLS * LINE_CELLS;
    int64_t tile = (int64_t)pn_tuning.tile_bytes / row->cell_bytes;
    if (fits_in_l1(row, last->end))
        tile = high - bottom;
    int64_t seen = INT64_MAX;
    for (; high > bottom; high -= tile) {
        if (!await(s, g->before, pn_max(high - tile - first->weight, 0), &seen))
            return false;
        *unpolled += pass_tile(row, loops, g, high - tile, high);
        atomic_store_explicit(&g->own->position, pn_max(high - tile + last->offset, 1),
                              memory_order_release);
        if (*unpolled >= pn_tuning.poll_cells) {
            count_cells(s, *unpolled);
            *unpolled = 0;
            if (pn_stopped(s->run))
                return false;
        }
    }
    if (!await(s, g->before, 0, &seen))
        return false;
    atomic_store_explicit(&g->own->position, 0, memory_order_release);
    return true;
}

static void sweep_band(void *context, size_t index) {
    sweep *s = context;
    band g;
    int64_t unpolled = 0;
    (void)index;
    if (s->failed || pn_stopped(s->run)) {
        s->failed = true;
        return;
    }
    claim(s, &g);
    if (!pass_band(s, &g, &unpolled))
        s->failed = true;
    count_cells(s, unpolled);
}

/* A long band stays in the cache, and short ones give the threads room to follow each other down
 * the row. Heavy items overflow the cache in any band, but several in one still save a stream from
 * memory; that is given up when threads need the bands. Returns the number of bands. */
static size_t shape_bands(sweep *s, size_t rows) {
    const pn_dense *row = s->row;
    double bytes =
        s->work * pn_tuning.state_bytes / (double)pn_max_size(row->n, 1); /* that a step updates */
    size_t threads =
        bytes < 2 * (double)pn_tuning.least_band_bytes ? 1 : pn_threads_planned(s->run);
    double span = fmin(bytes * (double)rows / (2 * (double)threads), (double)pn_tuning.band_bytes);
    span = threads > rows ? fmax(span, (double)pn_tuning.least_band_bytes)
                          : (double)pn_tuning.band_bytes;
    s->span = pn_min((int64_t)span / row->cell_bytes, row->length);
    s->fewest = threads > rows ? pn_tuning.shared_band_items : pn_tuning.lone_band_items;
    size_t bands = 0;
    pn_total total;
    pn_sum(s->run, row->items, row->n, &total);
    for (size_t first = 0; first < row->n && !pn_stopped_at(s->run, bands); bands++)
        first += band_size(s, first);
    /* Each band trails the last by the weight of its items, and a tile. */
    double lag = (double)total.weight / (double)pn_max_size(bands, 1) * row->cell_bytes;
    s->width = (size_t)fmin(1 + bytes / (lag + (double)pn_tuning.tile_bytes), (double)threads);
    return bands;
}

bool pn_dense_sweep(pn_run *run, const pn_dense_range *range, pn_dense *row, size_t rows,
                    double work) {
    sweep s = {.run = run,
               .range = range,
               .row = row,
               .work = work,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .plan.end = 1};
    size_t bands = shape_bands(&s, rows);
    if (run->halted || !PN_NEW(run, s.relays, s.width + 2))
        return false;
    s.relays[0].position = 0;
    s.relays[0].flat = 0;
    pn_pipeline(run, bands, s.width, work, sweep_band, &s);
    PN_DELETE(run, s.relays, s.width + 2);
    pthread_mutex_destroy(&s.lock);
    return !s.failed && !run->halted;
}

void pn_dense_free(pn_run *run, pn_dense *row) {
    pn_free(run, row->cells, (size_t)row->length, (size_t)row->cell_bytes);
    row->cells = NULL;
}
