/* Counts, doubles, decimals, frontiers, batches and refusals. */
#include "support/cases.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROBLEM(...) ((pannier_problem){.size = sizeof(pannier_problem), __VA_ARGS__})
#define WHOLE(...) ((const int64_t[]){__VA_ARGS__})
#define REAL(...) ((const double[]){__VA_ARGS__})

static void expect_refusal(pannier_problem problem, pannier_error error, const char *message) {
    pannier_result *r = pannier_solve(&problem, NULL);
    cr_expect(r->status == PANNIER_FAILED && r->error == error && strstr(r->message, message),
              "wanted '%s', got '%s'", message, r->message);
    pannier_result_free(r);
}

Test(models, refusals) {
    const int64_t *ones = WHOLE(1, 1, 1);
    const int64_t half = INT64_C(1) << 62;
    expect_refusal(PROBLEM(3, WHOLE(half, half, 1), ones, 2), PANNIER_ERROR_OVERFLOW,
                   "item 1: the total");
    expect_refusal(PROBLEM(1, WHOLE(half), ones, 2, WHOLE(2)), PANNIER_ERROR_OVERFLOW, "item 0");
    expect_refusal(PROBLEM(3, WHOLE(-1, 6, 5), WHOLE(-2, 4, 3), 5), PANNIER_ERROR_NEGATIVE,
                   "item 0: the weight");
    expect_refusal(PROBLEM(1, ones, ones, -1), PANNIER_ERROR_NEGATIVE, "capacity");
    expect_refusal(PROBLEM(1, ones, ones, 1, WHOLE(-1)), PANNIER_ERROR_NEGATIVE, "count");
    expect_refusal(PROBLEM(1, ones, WHOLE(0), 1, WHOLE(PANNIER_UNLIMITED)), PANNIER_ERROR_UNBOUNDED,
                   "item 0");
    expect_refusal(PROBLEM(2, NULL, ones, 1, .real_values = REAL(1, NAN)), PANNIER_ERROR_NOT_FINITE,
                   "item 1: the value is NaN");
    expect_refusal(PROBLEM(1, ones, .real_weights = REAL(INFINITY)), PANNIER_ERROR_NOT_FINITE,
                   "weight is infinite");
    expect_refusal(PROBLEM(1, ones, .real_weights = REAL(1), .real_capacity = NAN),
                   PANNIER_ERROR_NOT_FINITE, "capacity is NaN");
    expect_refusal(PROBLEM(1, ones, NULL, 5, .real_weights = REAL(1)), PANNIER_ERROR_ARGUMENT,
                   "differ in type");
    expect_refusal(PROBLEM(1, ones), PANNIER_ERROR_ARGUMENT, "exactly one");
    expect_refusal(PROBLEM(SIZE_MAX, ones, ones), PANNIER_ERROR_OVERFLOW, "items");
    expect_refusal((pannier_problem){0}, PANNIER_ERROR_ARGUMENT, "size");
}

Test(models, structs_from_a_later_release) {
    struct {
        pannier_options options;
        int64_t novelty;
    } later = {{.size = sizeof later}, 0};
    for (; later.novelty < 2; later.novelty++) {
        pannier_result *r = pannier_solve(&PROBLEM(1, WHOLE(3), WHOLE(1), 1), &later.options);
        cr_assert(later.novelty ? r->error == PANNIER_ERROR_ARGUMENT : r->value == 3);
        pannier_result_free(r);
    }
}

Test(models, counts_match_repeated_items) {
    for (uint64_t i = 0, seed = 1; i < 3000; i++) {
        test_case c = make_case(&seed, (size_t)draw(&seed, 1, 6), 12);
        c.capacity %= 40;
        add_oddities(&seed, &c);
        test_case repeated = {.capacity = c.capacity};
        int64_t counts[CASE_ITEMS];
        for (size_t j = 0; j < c.n; j++) {
            counts[j] =
                c.weights[j] > 0 && draw(&seed, 0, 3) == 0 ? PANNIER_UNLIMITED : draw(&seed, 0, 9);
            for (int64_t k = 0; k < pn_min(counts[j], 40); k++, repeated.n++) {
                repeated.values[repeated.n] = c.values[j];
                repeated.weights[repeated.n] = c.weights[j];
            }
        }
        pannier_problem problem = to_problem(&c);
        problem.counts = counts;
        int64_t optimum = table_optimum(&repeated);
        pannier_result *r = pannier_solve(&problem, NULL);
        pannier_result *frugal =
            pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), .memory_limit = 1});
        cr_assert(is_consistent(&problem, r) && r->value == optimum, "case %lu", i);
        pannier_problem flat = to_problem(&repeated);
        cr_assert(is_consistent(&problem, frugal) && frugal->bound >= optimum &&
                  frugal->value >= greedy_value(&flat));
        pannier_result_free(r);
        pannier_result_free(frugal);
    }
}

/* Integers times a power of two are exact, whatever the power. */
Test(models, exact_doubles) {
    for (uint64_t i = 0, seed = 2; i < 2000; i++) {
        test_case c = make_case(&seed, (size_t)draw(&seed, 1, 10), 1000);
        int shifts[2] = {(int)draw(&seed, -1074, 990), (int)draw(&seed, -1074, 990)};
        double values[CASE_ITEMS];
        double weights[CASE_ITEMS];
        for (size_t j = 0; j < c.n; j++) {
            values[j] = ldexp((double)c.values[j], shifts[0]);
            weights[j] = ldexp((double)c.weights[j], shifts[1]);
        }
        pannier_result *r =
            pannier_solve(&PROBLEM(c.n, .real_values = values, .real_weights = weights,
                                   .real_capacity = ldexp((double)c.capacity, shifts[1])),
                          NULL);
        cr_assert(r->real_value == ldexp((double)brute_force_case(&c), shifts[0]) &&
                      r->real_bound == r->real_value,
                  "case %lu", i);
        cr_assert(!r->value_unit.rounded && !r->weight_unit.rounded);
        pannier_result_free(r);
    }
}

Test(models, rounded_doubles_stay_within_the_budget) {
    pannier_result *r =
        pannier_solve(&PROBLEM(3, .real_values = REAL(1e300, 1e-300, 1),
                               .real_weights = REAL(1, DBL_MIN, 0), .real_capacity = 1),
                      NULL);
    cr_assert(r->item_count == 2 && r->items[0] == 0 && r->items[1] == 2 && r->real_weight == 1);
    cr_assert(r->weight_unit.rounded && r->weight_unit.exponent <= -61 && r->value_unit.rounded);
    pannier_result_free(r);
    r = pannier_solve(
        &PROBLEM(2, WHOLE(1, 1), .real_weights = REAL(0.1, 0.2), .real_capacity = DBL_MAX), NULL);
    cr_assert(r->value == 2 && !r->weight_unit.rounded);
    pannier_result_free(r);
}

Test(models, decimal_text) {
    static const struct {
        const char *text;
        pannier_decimal number;
    } good[] = {{"0.10", {1, -1}},
                {"-12.5e1", {-125, 0}},
                {"+.5", {5, -1}},
                {"7.", {7, 0}},
                {"-0.00", {0, 0}},
                {"3E8", {3, 8}},
                {"9223372036854775807", {INT64_MAX, 0}},
                {"9223372036854775808", {922337203685477580, 1, 1}},
                {"1.00000000000000000000000", {1, 0}},
                {"0.00000000000000000000001", {1, -23}}};
    static const char *const bad[] = {
        "", ".", "-", "1e", "1e+", "1.2.3", "1,5", " 1", "nan", "0x10", "1e99999999999999999999"};
    pannier_decimal read;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        cr_expect(pannier_decimal_parse(good[i].text, strlen(good[i].text), &read) == PANNIER_OK &&
                      memcmp(&read, &good[i].number, sizeof read) == 0,
                  "%s", good[i].text);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect(pannier_decimal_parse(bad[i], strlen(bad[i]), &read) != PANNIER_OK, "%s", bad[i]);
}

static void check_frontier(const test_case *c, const pannier_result *r, int64_t budgets) {
    int64_t *table = table_row(c);
    size_t count = 0;
    for (int64_t j = 0, last = -1; j < (budgets ? budgets : c->capacity + 1); j++) {
        int64_t weight = budgets == 0   ? j
                         : budgets == 1 ? c->capacity
                                        : c->capacity * j / (budgets - 1);
        if (table[weight] == last)
            continue;
        for (last = table[weight]; weight > 0 && table[weight - 1] == last;)
            weight--;
        cr_assert(count < r->point_count && r->points[count].weight == weight &&
                  r->points[count].value == last);
        count++;
    }
    cr_assert_eq(count, r->point_count);
    free(table);
}

Test(models, the_frontier_is_the_table) {
    for (uint64_t i = 0, seed = 3; i < 1000; i++) {
        lower_thresholds(&seed);
        test_case c = make_case(&seed, (size_t)draw(&seed, 0, 30), INT64_C(1) << draw(&seed, 1, 8));
        add_oddities(&seed, &c);
        pannier_problem problem = to_problem(&c);
        int64_t budgets = draw(&seed, 0, 1) * draw(&seed, 1, 40);
        pannier_result *r = pannier_frontier(
            &problem, &(pannier_options){sizeof(pannier_options), i % 5 == 0, 1 + (int)(i % 3),
                                         .points = (size_t)budgets});
        check_frontier(&c, r, budgets);
        pannier_result_free(r);
    }
}

Test(models, a_batch_gives_each_problem_its_own_result) {
    enum { COUNT = 500 };
    static test_case cases[COUNT];
    static pannier_problem problems[COUNT];
    pannier_result *results[COUNT];
    for (uint64_t i = 0, seed = 4; i < COUNT; i++) {
        cases[i] = i == 9 ? make_hard_case(1, 32, 50) : make_case(&seed, 30, 1000);
        cases[i].capacity = i == 7 ? -1 : cases[i].capacity;
        problems[i] = to_problem(&cases[i]);
    }
    /* The hard problem needs more than its thread's share of the memory. */
    pannier_options options = {sizeof options, .threads = 16, .memory_limit = 3 << 20};
    cr_assert_eq(pannier_solve_batch(problems, COUNT, &options, results), PANNIER_OK);
    for (size_t i = 0; i < COUNT; i++) {
        pannier_result *alone = pannier_solve(&problems[i], NULL);
        cr_assert(results[i]->status == (i == 7 ? PANNIER_FAILED : PANNIER_OPTIMAL) &&
                  results[i]->value == alone->value);
        pannier_result_free(alone);
        pannier_result_free(results[i]);
    }
    cr_assert_eq(pannier_solve_batch(NULL, 1, NULL, results), PANNIER_ERROR_ARGUMENT);
}

/* The second has weights whose total overflows. */
Test(models, each_point_is_a_solve_at_the_least_weight) {
    for (int shift = 30; shift <= 58; shift += 28) {
        uint64_t seed = 5;
        test_case c = {.n = CASE_ITEMS, .capacity = INT64_C(30) << shift};
        for (size_t i = 0; i < c.n; i++) {
            c.weights[i] = draw(&seed, 1, INT64_C(1) << shift);
            c.values[i] = 1 + (c.weights[i] >> (shift - 10)) + draw(&seed, 0, 20);
        }
        pannier_problem problem = to_problem(&c);
        pannier_result *all =
            pannier_frontier(&problem, &(pannier_options){sizeof(pannier_options), .points = 6});
        cr_assert(all->status == PANNIER_OPTIMAL && all->point_count == 6);
        for (size_t i = 1; i < 6; i++) {
            pannier_point point = all->points[i];
            const int64_t budgets[] = {c.capacity / 5 * (int64_t)i, point.weight, point.weight - 1};
            for (size_t j = 0; j < 3; j++) {
                problem.capacity = budgets[j];
                pannier_result *r = pannier_solve(&problem, NULL);
                cr_assert(j < 2 ? r->value == point.value : r->value < point.value);
                pannier_result_free(r);
            }
        }
        pannier_result_free(all);
    }
}
