/* The inner loops of sparse rows, on every kernel, against their definitions. */
#include "dp/interleave.h"
#include "dp/kernel.h"
#include "dp/sparse.h"
#include "dp/sparse_filter.h"
#include "support/cases.h"
#include "support/checks.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 700, SEEDS = 1500 };

/* Steps of one or two make many ties, and the largest bring the totals near 2^62. */
static int64_t draw_step(uint64_t *seed) {
    return INT64_C(1) << (int[]){1, 1, 4, 30, 45, 52}[draw(seed, 0, 5)];
}

static size_t draw_row(uint64_t *seed, pn_state steps, pn_state *row) {
    size_t length = (size_t)draw(seed, 1, draw(seed, 0, 1) ? 40 : MOST);
    row[0] = (pn_state){draw(seed, 0, 1), draw(seed, 0, 1)};
    for (size_t i = 1; i < length; i++)
        row[i] = (pn_state){row[i - 1].weight + draw(seed, 1, steps.weight),
                            row[i - 1].value + draw(seed, 1, steps.value)};
    return length;
}

static int lighter_then_better(const void *first, const void *second) {
    const pn_state *a = first;
    const pn_state *b = second;
    return a->weight != b->weight ? (a->weight > b->weight) - (a->weight < b->weight)
                                  : (a->value < b->value) - (a->value > b->value);
}

static size_t merge_by_sorting(const pn_state *row, size_t length, pn_state shift, pn_state *out) {
    for (size_t i = 0; i < length; i++) {
        out[i] = row[i];
        out[length + i] = (pn_state){row[i].weight + shift.weight, row[i].value + shift.value};
    }
    qsort(out, 2 * length, sizeof *out, lighter_then_better);
    size_t count = 1;
    for (size_t i = 1; i < 2 * length; i++)
        if (out[i].value > out[count - 1].value)
            out[count++] = out[i];
    return count;
}

Test(states, a_merge_keeps_exactly_the_undominated) {
    static pn_state row[MOST];
    static pn_state expected[2 * MOST];
    static pn_state out[2 * MOST];
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        pn_kernel_choose(*kernel);
        for (uint64_t i = 0, seed = 1; i < SEEDS; i++) {
            size_t length = draw_row(&seed, (pn_state){draw_step(&seed), draw_step(&seed)}, row);
            pn_state shift = row[draw(&seed, 0, (int64_t)length / 2)];
            shift.weight += draw(&seed, 0, 2);
            int64_t origin = row[draw(&seed, 0, (int64_t)length - 1) * draw(&seed, 0, 1)].weight;
            for (size_t k = 0; k < length; k++) /* the expanding core counts from the capacity */
                row[k].weight -= origin;
            size_t count = merge_by_sorting(row, length, shift, expected);
            pn_stretch all = {row, row + length};
            pn_interleaving merge = {all, all, shift, -1, (int)draw(&seed, 0, 3)};
            pn_state *end = i % 2 ? pn_interleave_short(all, shift, out) : out;
            while (i % 2 == 0 && (merge.kept.at < all.end || merge.taken.at < all.end))
                end = pn_interleave(&merge, end);
            cr_assert(end == out + count && memcmp(out, expected, count * sizeof *out) == 0,
                      "%s, case %lu", (*kernel)->name, i);
        }
    }
}

/* The line goes through one of the states, or misses it by one. */
Test(states, the_vector_filter_is_exact) {
    static pn_state row[MOST];
    static pn_state filtered[MOST];
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        size_t tested = 0;
        for (uint64_t i = 0, seed = 2; i / 4 < SEEDS && (*kernel)->filter_states; i++) {
            int64_t step = draw_step(&seed);
            size_t length = draw_row(&seed, (pn_state){step, step}, row);
            int64_t most = (INT64_C(1) << draw(&seed, 1, 62)) - draw(&seed, 0, 1);
            int64_t lift = draw(&seed, 0, 1) * (most - pn_min(most, step * (int64_t)length));
            for (size_t k = 0; k < length; k++)
                filtered[k] = row[k] = (pn_state){row[k].weight + lift, row[k].value + lift};
            pn_bound_piece piece = {.per_value =
                                        most - draw(&seed, 0, 1) * draw(&seed, 0, most / 8),
                                    .per_weight = draw(&seed, 0, 7) ? most : 0};
            pn_state on = row[draw(&seed, 0, (int64_t)length - 1)];
            piece.least = (pn_wide)on.value * piece.per_value -
                          (pn_wide)on.weight * piece.per_weight + draw(&seed, -1, 1);
            piece.least += i % 50 ? 0 : draw(&seed, -1, 1) * ((pn_wide)1 << 126);
            pn_stretch rest = {filtered, filtered + length};
            const pn_state *end = (*kernel)->filter_states(&piece, &rest, filtered);
            size_t count = 0;
            for (size_t k = 0; filtered + k < rest.at; k++, tested++)
                if (pn_reaches_target(&piece, row[k]))
                    row[count++] = row[k];
            cr_assert(end == filtered + count && memcmp(row, filtered, count * sizeof *row) == 0,
                      "%s, case %lu", (*kernel)->name, i);
        }
        cr_assert(!(*kernel)->filter_states || tested / 100 > SEEDS);
    }
}

/* A block gets the same answers as each of its states would alone, which takes no vectors. */
Test(states, the_completion_filter_treats_a_block_as_its_states) {
    static pn_state row[MOST];
    static pn_state block[MOST];
    pn_item items[CASE_ITEMS];
    pn_item by_ratio[CASE_ITEMS];
    pn_run *run = test_run();
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        uint64_t pruned[2] = {0, 0};
        pn_kernel_choose(*kernel);
        for (uint64_t i = 0, seed = 3; i < SEEDS / 3; i++) {
            test_case c = make_open_case(&seed, 12, INT64_C(1) << draw(&seed, 12, 50));
            for (size_t j = 0; j < c.n && i % 3; j++)
                c.values[j] = pn_max(c.weights[j] + (i % 3 == 1 ? 1 : -1) * c.weights[0] / 4, 1);
            to_items(&c, items);
            pn_sort_by_weight(run, items, c.n);
            pn_copy_numbered(run, by_ratio, items, c.n, 0);
            pn_sort_by_ratio(run, by_ratio, c.n);
            int64_t step = pn_max(c.capacity / MOST - 1, 1);
            size_t length = draw_row(&seed, (pn_state){step, step}, row);
            length = pn_states_within(row, length, c.capacity);
            pn_completion completion;
            int64_t target = brute_force(items, c.n, c.capacity) + draw(&seed, 0, 4 * step);
            cr_assert(pn_completion_begin(run, &completion, by_ratio, c.n, c.capacity, target));
            pn_completion_tune(run, &completion, items, (pn_block){0, 0, c.n}, &(pn_state){0}, 1);
            memcpy(block, row, length * sizeof *row);
            pn_scan whole = pn_scan_of(&completion);
            pn_scan single = whole;
            size_t kept = pn_completion_filter(&completion, &whole, block, length);
            size_t count = 0;
            for (size_t k = 0; k < length; k++) {
                row[count] = row[k];
                count += pn_completion_filter(&completion, &single, row + count, 1);
            }
            cr_assert(kept == count && memcmp(row, block, count * sizeof *row) == 0 &&
                          whole.reachable == single.reachable,
                      "%s, case %lu", (*kernel)->name, i);
            pruned[0] += whole.pruned[0];
            pruned[1] += whole.pruned[1];
            pn_completion_end(run, &completion);
        }
        cr_assert(pruned[0] > SEEDS && pruned[1] > SEEDS);
    }
}

/* In parts of a few dozen states. */
static pn_sparse as_sparse(uint64_t *seed, pn_state *states, size_t length, pn_part *parts) {
    pn_sparse row = {.parts = parts};
    for (uint32_t own = 0; row.length < length; row.length += own) {
        own = (uint32_t)pn_min_size((size_t)draw(seed, 1, 90), length - row.length);
        parts[row.part_count++] = (pn_part){states + row.length, own, own, row.length};
    }
    return row;
}

Test(states, a_join_finds_the_best_pair_with_the_lightest_left) {
    static pn_state states[2][MOST];
    static pn_part parts[2][MOST];
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        pn_kernel_choose(*kernel);
        for (uint64_t i = 0, seed = 4; i < SEEDS / 2; i++) {
            pn_state steps = {draw_step(&seed), draw_step(&seed)};
            size_t n = draw_row(&seed, steps, states[0]);
            size_t m = draw_row(&seed, steps, states[1]);
            int64_t heaviest = pn_max(states[0][n - 1].weight, states[1][m - 1].weight);
            int64_t capacity = draw(&seed, heaviest / 2, heaviest + heaviest / 2);
            pn_state_pair best = {.value = -1};
            for (const pn_state *a = states[0]; a < states[0] + n; a++)
                for (const pn_state *b = states[1]; b < states[1] + m; b++)
                    if (a->weight + b->weight <= capacity && a->value + b->value > best.value)
                        best = (pn_state_pair){a->value + b->value, *a, *b};
            pn_sparse left = as_sparse(&seed, states[0], n, parts[0]);
            pn_sparse right = as_sparse(&seed, states[1], m, parts[1]);
            int64_t least = draw(&seed, 0, 1) ? best.value + draw(&seed, -2, 1) : 0;
            best = best.value < least ? (pn_state_pair){.value = -1} : best;
            pn_state_pair found = pn_sparse_join(test_run(), &left, &right, capacity, least);
            cr_assert(found.value == best.value && found.left.weight == best.left.weight &&
                          found.right.weight == best.right.weight,
                      "%s, case %lu", (*kernel)->name, i);
        }
    }
}
