#include "runtime/arena.h"
#include "runtime/tuning.h"
#include "support/cases.h"
#include "support/checks.h"

#include <criterion/criterion.h>

Test(solving, any_threads_and_kernel) {
    static const int threads[] = {1, 2, 3, 16};
    for (uint64_t seed = 0; seed < 1200; seed++) {
        const char *fault = check_seed(1000000 + seed, threads[seed % 4]);
        cr_assert_null(fault, "seed %lu: %s", 1000000 + seed, fault);
    }
}

static void expect_value(const test_case *c, int method, int64_t value) {
    pannier_problem problem = to_problem(c);
    pannier_result *r =
        pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), method});
    cr_expect(is_consistent(&problem, r) && r->status == PANNIER_OPTIMAL && r->value == value,
              "wanted %ld, got %ld", value, r->value);
    pannier_result_free(r);
}

static void expect_both(const test_case *c, int64_t value) {
    expect_value(c, PANNIER_METHOD_AUTO, value);
    expect_value(c, PANNIER_METHOD_DENSE, value);
}

static void append(test_case *c, int64_t value, int64_t weight, int copies) {
    for (; copies > 0; copies--, c->n++) {
        c->values[c->n] = value;
        c->weights[c->n] = weight;
    }
}

Test(solving, traps) {
    test_case c = {.capacity = 104};
    append(&c, 17, 7, 30);
    append(&c, 20, 10, 30);
    expect_both(&c, 244);
    c = (test_case){.capacity = 18341};
    for (int64_t x = 1002; x <= 1036; x += 2)
        append(&c, x, x, 1);
    expect_both(&c, 17340);
    c = (test_case){.capacity = 10};
    append(&c, 2, 1, 64);
    append(&c, 7, 3, 1);
    expect_both(&c, 21);
    expect_both(&(test_case){4, 1000, {60003, 50001, 50001, 39998}, {600, 500, 500, 400}}, 100002);
    expect_both(&(test_case){4, 2, {4, 0, 7, 5}, {0, 0, 3, 2}}, 9);
    expect_both(&(test_case){4, 0, {4, 0, 7, 5}, {0, 0, 3, 2}}, 4);
    expect_both(&(test_case){3, 9, {3, 4, 5}, {2, 3, 4}}, 12);
    expect_both(&(test_case){3, 1, {3, 4, 5}, {2, 3, 4}}, 0);
    expect_both(&(test_case){3, 1000000000000000000, {3, 4, 5}, {2, 3, 4}}, 12);
    expect_both(&(test_case){4, 5, {-3, 0, 6, 5}, {1, 1, 4, 3}}, 6);
    expect_both(&(test_case){0, 5}, 0);
    expect_both(&(test_case){2, 1, {INT64_MAX, INT64_MIN}, {1, 1}}, INT64_MAX);
}

/* The best value sits just below, at and just above what a lane holds. */
Test(solving, lane_boundaries) {
    uint64_t seed = 1;
    for (const pn_kernel *const *kernel = all_kernels(); *kernel; kernel++) {
        pn_kernel_choose(*kernel);
        for (int i = 0; i < 200; i++) {
            int64_t edge = (INT64_C(1) << (i % 2 ? 16 : 32) >> i / 2 % 2) + draw(&seed, -2, 1);
            test_case c = {.capacity = i % 3 ? 2400 : 240};
            for (int j = 0; j < 40; j++)
                append(&c, edge / 8 + (j == 0 ? edge % 8 : 0) - (j < 8 ? 0 : draw(&seed, 1, 99)),
                       c.capacity / 8 + (j >= 8), 1);
            expect_both(&c, edge);
        }
    }
}

/* Weights may total anything, and values up to INT64_MAX. */
Test(solving, huge_numbers) {
    for (uint64_t i = 0, seed = 2; i < 6000; i++) {
        lower_thresholds(&seed);
        size_t n = (size_t)draw(&seed, 2, 12);
        test_case c = make_case(&seed, n, INT64_MAX / 12 / (int64_t)n);
        int64_t heaviest = 1;
        int64_t total = 0;
        for (size_t j = 0; j < n; j++) {
            heaviest = pn_max(heaviest, c.weights[j]);
            total += c.values[j];
        }
        int64_t factor = pn_max(INT64_MAX / heaviest >> draw(&seed, 0, 2), 1);
        for (size_t j = 0; j < n; j++) {
            c.weights[j] *= factor;
            c.values[j] *= INT64_MAX / pn_max(total, 1);
        }
        c.capacity = (INT64_MAX >> draw(&seed, 0, 1)) - draw(&seed, 0, 1);
        expect_value(&c, PANNIER_METHOD_AUTO, brute_force_case(&c));
    }
}

/* With the real thresholds, and enough items for the sampled and narrowed passes. */
Test(solving, many_items_agree_with_dense_rows) {
    enum { MANY = 24 * CASE_ITEMS };
    static int64_t values[MANY];
    static int64_t weights[MANY];
    for (uint64_t i = 0, seed = 3; i < 60; i++) {
        test_case c = make_case(&seed, CASE_ITEMS, 100);
        pannier_problem problem = {sizeof problem, MANY, values, weights, draw(&seed, 1000, 40000)};
        for (size_t j = 0; j < MANY; j++) {
            values[j] = c.values[j % CASE_ITEMS] * 16 + (i % 2 ? draw(&seed, 0, 9) : 0);
            weights[j] = c.weights[j % CASE_ITEMS];
        }
        pannier_result *fast = pannier_solve(&problem, NULL);
        pannier_result *plain = pannier_solve(
            &problem, &(pannier_options){sizeof(pannier_options), PANNIER_METHOD_DENSE});
        cr_assert(is_consistent(&problem, fast) && is_consistent(&problem, plain) &&
                      fast->value == plain->value,
                  "case %lu", i);
        cr_assert(fast->peak_bytes <= 2 * plain->peak_bytes + (16 << 20));
        pannier_result_free(fast);
        pannier_result_free(plain);
    }
}

Test(solving, threads_are_used_only_where_they_pay) {
    test_case small = make_hard_case(1, 20, 12);
    test_case sparse = make_hard_case(1, 38, 50);
    test_case dense = make_hard_case(1, 200, 15);
    const test_case *cases[] = {&small, &small, &sparse, &dense};
    for (int i = 0; i < 4; i++) {
        pannier_problem problem = to_problem(cases[i]);
        pannier_result *alone =
            pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), i % 2, 1});
        pannier_result *shared =
            pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), i % 2, 5});
        cr_assert(alone->threads == 1 && shared->threads == (i < 2 ? 1 : 5) &&
                  same_items(alone, shared));
        if (i == 3)
            cr_assert(shared->peak_bytes <=
                      (size_t)(dense.capacity + 1) * 2 * 4 + (size_t)2 * PN_HUGE_PAGE);
        pannier_result_free(alone);
        pannier_result_free(shared);
    }
}
