/* Dense rows: Bellman's recursion (1957) on an array, f[c] = max(f[c], f[c - w[j]] + v[j]).
 *
 * Cell c holds the best value within weight c, in 16, 32 or 64 bits. A row ends at the total weight
 * of its items so far, since it is flat from there on, and the lightest items go first so that it
 * grows slowly. Each item updates only the cells that can still lead to an optimum. */
#ifndef PN_DP_DENSE_H
#define PN_DP_DENSE_H

#include "dp/kernel.h"
#include "model/item.h"
#include "runtime/taskgroup.h"

/* Which cells a sweep must get right. The others hold some value that fits, not the best. After
 * items of total weight T, of which those more efficient than the pivot weigh B, they are the c
 * with
 *
 *   max(T - surplus, B - below) <= c <= min(T, B + above, capacity). */
typedef struct pn_dense_range {
    int64_t capacity;
    pn_wide surplus; /* a selection that fills the capacity leaves out no more weight than this */
    /* Optional: only selections that omit at most `below` of the weight of the items more efficient
     * than `pivot`, and take at most `above` of the others'. */
    pn_item pivot; /* of no weight if there is none */
    pn_wide below, above;
} pn_dense_range;

typedef struct pn_dense {
    const pn_item *items; /* the lightest first: the row grows with the weight so far */
    size_t n;
    int cell_bytes;
    void *cells;
    int64_t length;
    _Atomic uint64_t updated; /* cells, over the whole sweep */
    struct pn_wavefront *wavefront;
} pn_dense;

/* Allocates a row whose items and cell width are set, for a sweep over this range. False if memory
 * runs out. Either way, free the row. */
bool pn_dense_begin(pn_run *run, const pn_dense_range *range, pn_dense *row);

/* Sweeps it, as one of `rows` that share the threads and each take about `work`. Its bands are
 * tasks of the group, so the row is whole once that has ended, unless the run has halted. False if
 * memory runs out. */
bool pn_dense_sweep(pn_taskgroup *group, const pn_dense_range *range, pn_dense *row, size_t rows,
                    double work);

void pn_dense_free(pn_run *run, pn_dense *row);

/* About how many cells a sweep updates if the items are dealt out to this many rows. */
double pn_dense_cells(pn_run *run, const pn_dense_range *range, const pn_item *items, size_t n,
                      int rows);

static inline int64_t pn_dense_at(const pn_dense *row, int64_t c) {
    return pn_cell(row->cells, row->cell_bytes, pn_min(c, row->length - 1));
}

/* The least c of greatest left[c] + right[capacity - c], among those in both rows' range. It means
 * nothing if the run halts. */
int64_t pn_dense_join(pn_run *run, const pn_dense *left, const pn_dense *right, int64_t capacity);

#endif
