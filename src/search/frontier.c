#include "search/frontier.h"

#include "reduce/merge.h"
#include "row/dense.h"
#include "row/sparse.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum { POLL_PLACES = 1 << 16 };

typedef struct frontier {
    pn_run *run;
    pn_open open;
    int64_t capacity; /* before the common divisor was taken out */
    pn_window window;
    pn_sparse sparse;
    size_t swept;
    double budget;
    pn_dense dense; /* it has cells if it is the finished row */
} frontier;

static void sweep_sparse_while(frontier *f) {
    for (; f->swept < f->open.n && f->budget >= 0 && !pn_stopped(f->run); f->swept++) {
        pn_sparse_step step = {
            .row = &f->sparse,
            .shift = {f->open.items[f->swept].weight, f->open.items[f->swept].value}};
        if (!pn_sparse_add(f->run, &step, 1, f->window.capacity))
            return;
        /* The row never shrinks by much, so this is the least that is left to do. */
        if ((double)f->sparse.length * (double)(f->open.n - f->swept - 1) > f->budget)
            f->budget = -1;
    }
}

static bool sweep_sparse(frontier *f, double budget) {
    f->swept = 0;
    f->budget = budget;
    if (pn_sparse_begin(f->run, &f->sparse, (pn_state){0, 0})) {
        sweep_sparse_while(f);
        if (f->swept == f->open.n)
            return true;
    }
    pn_sparse_free(f->run, &f->sparse);
    f->sparse = (pn_sparse){0};
    return false;
}

static void sweep_dense(void *context) {
    frontier *f = context;
    if (!pn_dense_sweep(f->run, &f->window, &f->dense, 1))
        pn_dense_free(f->run, &f->dense);
}

static bool sweep(frontier *f) {
    pn_total total = pn_total_of(f->open.items, f->open.n);
    f->window = (pn_window){.capacity = (int64_t)f->open.capacity, .surplus = total.weight};
    f->dense = (pn_dense){
        .items = f->open.items, .n = f->open.n, .lane_bytes = pn_lane_bytes(total.value)};
    double cells = pn_dense_cells(&f->window, f->open.items, f->open.n, 1);
    bool dense_only = f->run->options.method == PANNIER_METHOD_DENSE && f->open.n > 0;
    if (!dense_only && sweep_sparse(f, cells * f->dense.lane_bytes / pn_tuning.state_bytes))
        return true;
    sweep_dense(f);
    return f->dense.cells || (f->budget < 0 && sweep_sparse(f, INFINITY));
}

/* The first of the evenly spread budgets that is at least `weight`. */
static int64_t budget_for(const frontier *f, int64_t weight) {
    pn_wide steps = (pn_wide)f->run->options.points - 1;
    if (steps < 0 || steps >= f->capacity)
        return weight;
    if (steps == 0)
        return f->capacity;
    return (int64_t)((weight * steps + f->capacity - 1) / f->capacity * f->capacity / steps);
}

/* Counts the points, and stores them too if there is somewhere to. */
static size_t list_points(const frontier *f, pannier_point *points) {
    size_t places = f->dense.cells ? (size_t)f->dense.length : f->sparse.length;
    size_t count = 0;
    int64_t value = -1;
    int64_t budget = -1;
    for (size_t i = 0; i < places && (i % POLL_PLACES != 0 || !pn_stopped(f->run)); i++) {
        pn_state state = f->dense.cells ? (pn_state){(int64_t)i, pn_dense_at(&f->dense, (int64_t)i)}
                                        : *pn_sparse_at(&f->sparse, i);
        if (state.value == value)
            continue;
        value = state.value;
        int64_t weight = state.weight * f->open.weight_unit;
        if (weight > budget) {
            budget = budget_for(f, weight);
            count++;
        }
        if (points)
            points[count - 1] = (pannier_point){weight, value * f->open.value_unit};
    }
    return count;
}

/* Only totals matter here, so the way back is dropped. */
static void merge_repeats(frontier *f) {
    size_t n = f->open.n;
    uint8_t *selection = NULL;
    pn_merged merged = {0};
    if (!PN_NEW(f->run, selection, n))
        return;
    memset(selection, 0, n);
    pn_merge(f->run, &f->open, f->capacity, n, selection, &merged);
    pn_unmerge(f->run, &merged, selection);
    PN_DELETE(f->run, selection, n);
}

void pn_sweep_frontier(pn_run *run, pn_item *items, size_t n, int64_t capacity,
                       pn_point_store *store, void *context) {
    frontier f = {.run = run,
                  .open = {items, n, capacity, .weight_unit = 1, .value_unit = 1},
                  .capacity = capacity};
    merge_repeats(&f);
    pn_divide(&f.open);
    pannier_point *points = NULL;
    if (pn_sort_by_weight(run, items, f.open.n) && sweep(&f))
        points = store(context, list_points(&f, NULL));
    if (points)
        list_points(&f, points);
    else
        pn_stop(run, PANNIER_MEMORY_LIMIT);
    pn_sparse_free(run, &f.sparse);
    pn_dense_free(run, &f.dense);
}
