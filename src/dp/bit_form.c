/* Rows of bits, for a subset sum: where v[j] / w[j] is the same for all items, only which weights
 * can be reached matters. Bit c of a row is set if some subset weighs exactly c, and an item is
 * taken by row |= row << w[j], a word at a time (Pisinger, 2003). */
#include "dp/bit_step.h"
#include "dp/form.h"
#include "dp/recursion.h"
#include "runtime/workspace.h"

#include <math.h>

typedef struct bit_row {
    uint64_t *words; /* after one of zeros, which a shift may read */
    size_t room;
    int64_t top;    /* no greater weight is set */
    double updated; /* words, over the whole sweep */
} bit_row;

typedef struct bit_rows {
    bit_row rows[2];
} bit_rows;

/* The words that an item changes, if the row's items up to it weigh `total`. An optimum leaves less
 * than the heaviest item's weight unused, so it omits at most surplus = sum w[j] - W + max w[j],
 * and only the bits from total - surplus up can lead to one. */
static pn_block words_for(const pn_subproblem *sub, const pn_item *item, pn_wide total) {
    pn_wide surplus = sub->total.weight - sub->capacity + sub->items[sub->n - 1].weight;
    return (pn_block){.from = (size_t)pn_clamp(total - surplus, item->weight, sub->capacity) / 64,
                      .to = (size_t)pn_clamp(total, 0, sub->capacity) / 64 + 1};
}

static pn_cost estimate(const pn_sweep *sweep) {
    if (sweep->row_count == 1) /* bits cannot be read as states */
        return PN_NO_COST;
    const pn_subproblem *sub = sweep->sub;
    const pn_item *first = sub->items;
    pn_wide totals[2] = {0, 0};
    double words = 0;
    for (size_t i = 0; i < sub->n; i++) {
        const pn_item *item = &sub->items[i];
        if ((pn_wide)item->value * first->weight != (pn_wide)first->value * item->weight ||
            pn_stopped_at(sub->run, i))
            return PN_NO_COST;
        pn_block range = words_for(sub, item, totals[i % 2] += item->weight);
        words += (double)(range.to - range.from) + pn_tuning.step_work;
    }
    double bytes = fmin(2 * (double)sub->capacity, (double)sub->total.weight) / 8;
    return (pn_cost){.states = (words + bytes) * pn_tuning.word_bytes / pn_tuning.state_bytes,
                     .bytes = bytes};
}

/* Of every other item. */
static bool sweep_half(pn_sweep *sweep, size_t side) {
    const pn_subproblem *sub = sweep->sub;
    bit_row *row = &((bit_rows *)sweep->rows)->rows[side];
    pn_wide total = 0;
    for (size_t i = side; i < sub->n; i += 2)
        total += sub->items[i].weight;
    row->top = pn_clamp(total, 0, sub->capacity);
    row->room = (size_t)row->top / 64 + 2;
    if (!PN_NEW(sub->run, row->words, row->room) ||
        !pn_clear(sub->run, row->words, row->room * sizeof *row->words))
        return false;
    row->words[1] = 1;
    total = 0;
    double next_poll = (double)pn_tuning.poll_cells;
    for (size_t i = side; i < sub->n; i += 2) {
        pn_block range = words_for(sub, &sub->items[i], total += sub->items[i].weight);
        row->updated += (double)(range.to - range.from);
        if (!pn_shift_bits(sub->run, row->words + 1, range, sub->items[i].weight))
            return false;
        if (row->updated >= next_poll) {
            next_poll = row->updated + (double)pn_tuning.poll_cells;
            if (pn_stopped(sub->run))
                return false;
        }
    }
    return true;
}

static pn_outcome sweep_bits(pn_sweep *sweep, pn_cost alternative) {
    bit_rows *both = sweep->rows;
    pn_run *run = sweep->sub->run;
    (void)alternative;
    *both = (bit_rows){0};
    if (!pn_sweep_halves(sweep, estimate(sweep).states, sweep_half))
        return pn_failure(run);
    pn_count_cells(run, 64 * (uint64_t)(both->rows[0].updated + both->rows[1].updated));
    sweep->work += (both->rows[0].updated + both->rows[1].updated) * pn_tuning.word_bytes /
                   pn_tuning.state_bytes;
    return PN_FOUND;
}

/* The greatest weight that is set and at most `limit`, which is not negative. */
static int64_t greatest_within(const bit_row *row, int64_t limit) {
    limit = pn_min(limit, row->top);
    const uint64_t *word = row->words + 1 + limit / 64;
    uint64_t bits = *word & UINT64_MAX >> (63 - limit % 64);
    while (bits == 0)
        bits = *--word;
    return (word - row->words) * 64 - 1 - __builtin_clzll(bits);
}

/* The least that is set and more than `weight`; INT64_MAX if there is none. */
static int64_t next_after(const bit_row *row, int64_t weight) {
    if (weight >= row->top)
        return INT64_MAX;
    const uint64_t *word = row->words + 1 + ++weight / 64;
    uint64_t bits = *word & UINT64_MAX << weight % 64;
    while (bits == 0 && ++word < row->words + row->room)
        bits = *word;
    return bits ? (word - row->words - 1) * 64 + __builtin_ctzll(bits) : INT64_MAX;
}

/* Two pointers that leap. The right side takes the most that the left leaves, and the left the most
 * that the right leaves. Only a heavier left side can then do better. */
static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    const bit_row *rows = ((const bit_rows *)sweep->rows)->rows;
    pn_subproblem *sub = sweep->sub;
    int64_t best[2] = {0, -1};
    for (int64_t left = 0, turn = 0; left <= sub->capacity && best[0] + best[1] < sub->capacity;
         left = next_after(&rows[0], left), turn++) {
        int64_t right = greatest_within(&rows[1], sub->capacity - left);
        left = greatest_within(&rows[0], sub->capacity - right);
        if (left + right > best[0] + best[1]) {
            best[0] = left;
            best[1] = right;
        }
        if (pn_stopped_at(sub->run, (size_t)turn))
            return PN_STOPPED;
    }
    pn_state shares[2];
    for (size_t i = 0; i < 2; i++)
        shares[i] = (pn_state){
            .weight = best[i],
            .value = (int64_t)((pn_wide)best[i] * sub->items->value / sub->items->weight)};
    if (shares[0].value + shares[1].value < pn_needed(sub))
        return PN_NONE;
    if (!pn_deal(sub))
        return pn_failure(sub->run);
    pn_share_dealt(sub, shares[0], shares[1], sub->sparse_work * pn_tuning.sparse_work_after_dense,
                   halves);
    return PN_FOUND;
}

static void release(pn_sweep *sweep) {
    for (bit_row *rows = ((bit_rows *)sweep->rows)->rows, *row = rows; row < rows + 2; row++)
        PN_DELETE(sweep->sub->run, row->words, row->room);
}

const pn_row_form pn_bit_form = {.technique = PN_BIT_ROWS,
                                 .bytes = sizeof(bit_rows),
                                 .estimate = estimate,
                                 .sweep = sweep_bits,
                                 .join = join,
                                 .release = release};
