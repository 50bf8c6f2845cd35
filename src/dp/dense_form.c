/* Dense rows as a form of row: which cells can matter, how wide they are, and which items each row
 * gets. The rows themselves are in dense.h. */
#include "dp/dense.h"
#include "dp/form.h"
#include "dp/recursion.h"

#include <math.h>

typedef struct dense_rows {
    pn_dense rows[2];
    pn_dense_range range;
    double work; /* expected of each row */
} dense_rows;

/* The most weight that a selection can flip on one side of the break item, with sum |r[j]| <= gap.
 * |r[j]| / w[j] rises with the distance from the break item in the greedy order, so the nearest
 * items, up to the first that the gap cannot afford, weigh at least as much. */
static pn_wide movable_weight(const pn_sweep *sweep, ptrdiff_t direction) {
    const pn_break *found = &sweep->found;
    const pn_item *nearest = sweep->by_ratio + found->count - (direction < 0);
    size_t n = direction < 0 ? found->count : sweep->sub->n - found->count;
    pn_multipliers multipliers = pn_multipliers_at(&found->item);
    pn_wide gap = pn_linear_gap(found, pn_needed(sweep->sub));
    pn_wide weight = 0;
    for (size_t i = 0; i < n && gap >= 0 && !pn_stopped_at(sweep->sub->run, i); i++) {
        const pn_item *item = nearest + (ptrdiff_t)i * direction;
        weight += item->weight;
        gap -= pn_abs(pn_reduced_cost(&multipliers, item));
    }
    return weight;
}

/* A single row is read at every weight, so it can skip no cell. */
static pn_dense_range range_of(const pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub;
    pn_dense_range range = {.capacity = sub->capacity,
                            .surplus =
                                sub->total.weight - (sweep->row_count > 1 ? sub->capacity : 0)};
    if (sweep->by_ratio) {
        range.pivot = sub->items[sweep->found.item.id];
        range.below = movable_weight(sweep, -1);
        range.above = movable_weight(sweep, 1);
    }
    return range;
}

/* No cell exceeds its row's total value, nor the greatest value that fits. Returns bytes. */
static int narrowest_cell(const pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub;
    int64_t second = 0;
    for (size_t i = 1; i < sub->n && sweep->row_count > 1 && !pn_stopped_at(sub->run, i); i += 2)
        second += sub->items[i].value;
    return pn_cell_bytes(pn_min(sweep->greatest_value, pn_max(second, sub->total.value - second)));
}

static pn_cost estimate(const pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub;
    pn_dense_range range = range_of(sweep);
    int cell_bytes = narrowest_cell(sweep);
    double cells = pn_dense_cells(sub->run, &range, sub->items, sub->n, (int)sweep->row_count);
    double length =
        fmin((double)sweep->row_count * (double)sub->capacity, (double)sub->total.weight);
    if (sweep->by_ratio) /* the efficient items fit, and each row goes `above` past its own */
        length = fmin(length, (double)sub->capacity + 2 * (double)range.above);
    return (pn_cost){.states = cells * cell_bytes / pn_tuning.state_bytes,
                     .bytes = length * cell_bytes};
}

static bool sweep_half(pn_sweep *sweep, size_t side) {
    dense_rows *both = sweep->rows;
    return pn_dense_sweep(sweep->group, &both->range, &both->rows[side], sweep->row_count,
                          both->work);
}

/* Both rows are allocated before either is swept, so a lack of memory wastes no time. */
static pn_outcome sweep_dense(pn_sweep *sweep, pn_cost alternative) {
    pn_subproblem *sub = sweep->sub;
    dense_rows *both = sweep->rows;
    pn_dense *rows = both->rows;
    both->range = range_of(sweep);
    int cell_bytes = narrowest_cell(sweep);
    size_t middle = sweep->row_count > 1 ? (sub->n + 1) / 2 : sub->n;
    (void)alternative;
    rows[0] = (pn_dense){.items = sub->items, .n = middle, .cell_bytes = cell_bytes};
    rows[1] =
        (pn_dense){.items = sub->items + middle, .n = sub->n - middle, .cell_bytes = cell_bytes};
    if (sweep->row_count > 1 && !pn_deal(sub))
        return pn_failure(sub->run);
    both->work = pn_dense_cells(sub->run, &both->range, sub->items, middle, 1) * cell_bytes /
                 pn_tuning.state_bytes;
    bool ready = true;
    for (size_t side = 0; side < sweep->row_count && ready; side++)
        ready = pn_dense_begin(sub->run, &both->range, &rows[side]);
    if (!ready || !pn_sweep_halves(sweep, both->work * (double)sweep->row_count, sweep_half)) {
        bool sorted = !sub->run->halted && pn_sort_by_weight(sub->run, sub->items, sub->n);
        return sorted ? PN_NO_MEMORY : PN_STOPPED;
    }
    sweep->work += (double)(rows[0].updated + rows[1].updated) * cell_bytes / pn_tuning.state_bytes;
    return PN_FOUND;
}

static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    pn_subproblem *sub = sweep->sub;
    const pn_dense *rows = ((dense_rows *)sweep->rows)->rows;
    int64_t left = pn_dense_join(sub->run, &rows[0], &rows[1], sub->capacity);
    if (sub->run->halted)
        return PN_STOPPED;
    int64_t right = sub->capacity - left;
    pn_share_dealt(sub, (pn_state){.weight = left, .value = pn_dense_at(&rows[0], left)},
                   (pn_state){.weight = right, .value = pn_dense_at(&rows[1], right)},
                   sub->sparse_work * pn_tuning.sparse_work_after_dense, halves);
    int64_t optimum = halves->sides[0].items.target + halves->sides[1].items.target;
    return optimum >= pn_needed(sub) ? PN_FOUND : PN_NONE;
}

static size_t read_states(const pn_sweep *sweep, size_t from, pn_state *states, size_t most) {
    const pn_dense *row = ((const dense_rows *)sweep->rows)->rows;
    size_t count = pn_min_size((size_t)row->length - from, most);
    for (size_t i = 0; i < count; i++)
        states[i] = (pn_state){.weight = (int64_t)(from + i),
                               .value = pn_dense_at(row, (int64_t)(from + i))};
    return count;
}

static void release(pn_sweep *sweep) {
    for (size_t i = 0; i < 2; i++)
        pn_dense_free(sweep->sub->run, &((dense_rows *)sweep->rows)->rows[i]);
}

const pn_row_form pn_dense_form = {.technique = PN_DENSE_ROWS,
                                   .bytes = sizeof(dense_rows),
                                   .estimate = estimate,
                                   .sweep = sweep_dense,
                                   .join = join,
                                   .read = read_states,
                                   .release = release};
