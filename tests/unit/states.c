/* The inner loops of sparse rows, on every kernel, against their definitions. */
#include "dp/kernel.h"
#include "dp/sparse.h"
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
