#include "dp/bit_step.h"
#include "dp/dense.h"
#include "dp/form.h"
#include "dp/history.h"
#include "dp/interleave.h"
#include "runtime/lifetime.h"
#include "runtime/taskgroup.h"
#include "runtime/tuning.h"
#include "support/cases.h"
#include "support/checks.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static const int THREADS[] = {1, 2, 3, 16};

Test(rows, kernels_match_scalar_loops) {
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        for (uint64_t seed = 0; seed < 5000; seed++) {
            const char *fault = check_kernel(*kernel, seed);
            cr_assert_null(fault, "%s, seed %lu: %s", (*kernel)->name, seed, fault);
        }
    }
}

static bool has_bit(const uint64_t *words, int64_t bit) {
    return bit >= 0 && words[bit / 64] >> bit % 64 & 1;
}

Test(rows, strips_of_bits_match_a_shift_of_each_bit) {
    enum { WORDS = 120 };
    for (uint64_t i = 0, seed = 1; i < 3000; i++) {
        uint64_t before[1 + WORDS] = {0};
        uint64_t after[1 + WORDS] = {0};
        for (size_t j = 1; j <= WORDS; j++)
            before[j] = after[j] = pn_mix(seed++) & pn_mix(i + j);
        lower_thresholds(&seed);
        int64_t weight = draw(&seed, 1, (INT64_C(64) * WORDS - 1) >> draw(&seed, 0, 3));
        pn_block range = {.from = (size_t)draw(&seed, weight / 64, WORDS - 1)};
        range.to = (size_t)draw(&seed, (int64_t)range.from, WORDS);
        pn_run *run = test_run();
        run->options.threads = THREADS[i % 4];
        cr_assert(pn_shift_bits(run, after + 1, range, weight));
        pn_run_end(run);
        bool same = true;
        for (int64_t bit = 0; bit / 64 < WORDS; bit++) {
            bool moved = (size_t)bit / 64 >= range.from && (size_t)bit / 64 < range.to &&
                         has_bit(before + 1, bit - weight);
            same &= has_bit(after + 1, bit) == (has_bit(before + 1, bit) || moved);
        }
        cr_assert(same, "case %lu", i);
    }
}

Test(rows, a_removed_item_beside_the_greatest_value_is_dominated) {
    const pn_state row[] = {{.weight = 5, .value = INT64_MAX - 1}, {.weight = 20, .value = 100}};
    for (size_t kept = 0; kept < 2; kept++) {
        pn_state out[2];
        pn_interleaving merge = {.kept = {row, row + kept},
                                 .taken = {row + 1, row + 2},
                                 .shift = {.weight = -10, .value = -10},
                                 .last = INT64_MAX - 2};
        cr_assert_eq(pn_interleave(&merge, out), out);
        cr_assert_eq(merge.taken.at, row + 2);
    }
}

Test(rows, a_frontier_of_no_items_is_not_offered_bits) {
    pn_subproblem nothing = {.run = test_run(), .capacity = 10};
    pn_cost cost =
        pn_bit_form.estimate(&(pn_sweep){.run = test_run(), .row_count = 1, .sub = &nothing});
    cr_assert_eq(cost.states, INFINITY);
}

typedef struct sweep {
    pn_run *run;
    test_case c;
    pn_item items[CASE_ITEMS];
    pn_dense_range range;
    double work;
    pn_dense dense;
    pn_sparse sparse;
    bool done;
} sweep;

static void sweep_dense(pn_taskgroup *group, void *context) {
    sweep *s = context;
    s->done = pn_dense_begin(s->run, &s->range, &s->dense) &&
              pn_dense_sweep(group, &s->range, &s->dense, 1, s->work);
}

static void sweep_both(sweep *s) {
    s->range = (pn_dense_range){.capacity = s->c.capacity, .surplus = INT64_MAX};
    s->work = pn_dense_cells(s->run, &s->range, s->items, s->c.n, 1) * s->dense.cell_bytes /
              pn_tuning.state_bytes;
    pn_run_taskgroup(s->run, s->work, sweep_dense, s);
    s->done = s->done && pn_sparse_begin(s->run, &s->sparse, (pn_state){0, 0});
    for (size_t i = 0; i < s->c.n && s->done; i++)
        s->done = pn_sparse_add(
            s->run, &(pn_sparse_step){&s->sparse, {s->items[i].weight, s->items[i].value}}, 1,
            s->c.capacity);
}

static void check_rows(sweep *s, int threads) {
    s->run = test_run();
    s->run->options.threads = threads;
    to_items(&s->c, s->items);
    pn_sort_by_weight(s->run, s->items, s->c.n);
    s->dense = (pn_dense){s->items, s->c.n, pn_cell_bytes(pn_total_of(s->items, s->c.n).value)};
    sweep_both(s);
    cr_assert(s->done);
    int64_t *table = table_row(&s->c);
    size_t states = 0;
    bool same = true;
    for (int64_t c = 0; c <= s->c.capacity && same; c++) {
        same = pn_dense_at(&s->dense, c) == table[c];
        if (same && (c == 0 || table[c] > table[c - 1])) {
            const pn_state *state = pn_sparse_at(&s->sparse, states++);
            same = state->weight == c && state->value == table[c];
        }
    }
    cr_assert(same && states == s->sparse.length);
    free(table);
    pn_dense_free(s->run, &s->dense);
    pn_sparse_free(s->run, &s->sparse);
    pn_run_end(s->run);
}

Test(rows, both_forms_match_the_table) {
    static sweep s;
    for (uint64_t i = 0, seed = 1; i < 400; i++) {
        lower_thresholds(&seed);
        s.c = make_open_case(&seed, (size_t)draw(&seed, 2, 60), INT64_C(1) << draw(&seed, 1, 10));
        check_rows(&s, THREADS[i % 4]);
    }
}

/* With the real thresholds: capacities around whole tiles and bands, in each cell width. */
Test(rows, tile_boundaries) {
    static sweep s;
    uint64_t seed = 2;
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        pn_kernel_choose(*kernel);
        for (int i = 0; i < 36; i++) {
            int cell_bytes = 2 << i % 3;
            int64_t edge = (int64_t)(i < 27 ? 4 * pn_tuning.tile_bytes : 2 * pn_tuning.band_bytes) /
                           cell_bytes;
            s.c = (test_case){.n = 40, .capacity = edge + i / 3 % 3 - 1};
            for (size_t j = 0; j < s.c.n; j++) {
                s.c.weights[j] =
                    draw(&seed, 0, 3) ? draw(&seed, 1, edge / 8) : edge / 4 + draw(&seed, -1, 1);
                s.c.values[j] = draw(&seed, 1, INT64_C(1) << (8 * cell_bytes - 7));
            }
            check_rows(&s, THREADS[i % 4]);
        }
    }
}

/* Half of the items start in the row's one state, and their steps put them back. */
Test(rows, a_history_leads_back_from_every_state) {
    static pn_history history;
    for (uint64_t i = 0, seed = 3; i < 300; i++) {
        lower_thresholds(&seed);
        test_case c =
            make_case(&seed, (size_t)draw(&seed, 1, 14), INT64_C(1) << draw(&seed, 1, 40));
        pn_run *run = test_run();
        pn_state first = {0, 0};
        for (size_t j = 0; j < c.n; j += 2)
            first = (pn_state){first.weight + c.weights[j], first.value + c.values[j]};
        pn_sparse row;
        history.steps = 0;
        cr_assert(pn_sparse_begin(run, &row, first));
        for (size_t j = 0; j < c.n; j++) {
            pn_state shift = {j % 2 ? c.weights[j] : -c.weights[j],
                              j % 2 ? c.values[j] : -c.values[j]};
            cr_assert(pn_history_record(run, &history, &row, shift) &&
                      pn_sparse_shift(run, &row, shift));
        }
        cr_assert_eq(pn_sparse_at(&row, pn_sparse_within(&row, c.capacity) - 1)->value,
                     brute_force_case(&c));
        for (size_t rank = 0; rank < row.length; rank += 1 + row.length / 20) {
            uint8_t shifted[CASE_ITEMS];
            pn_state left = *pn_sparse_at(&row, rank);
            pn_history_trace(&history, c.n, left, shifted);
            for (size_t j = 0; j < c.n; j++)
                if (shifted[j] == j % 2)
                    left = (pn_state){left.weight - c.weights[j], left.value - c.values[j]};
            cr_assert(left.weight == 0 && left.value == 0, "case %lu", i);
        }
        pn_sparse_free(run, &row);
        pn_history_end(run, &history);
        pn_run_end(run);
    }
}
