/* Short ways to state a small problem with linear rules, for Criterion suites. */
#ifndef TESTS_LINEAR_CALLS_H
#define TESTS_LINEAR_CALLS_H

#include "pannier.h"

#include <criterion/criterion.h>

#define LIST(...) ((const int64_t[]){__VA_ARGS__})
#define REALS(...) ((const double[]){__VA_ARGS__})
#define RULES(...) ((pannier_rules){0, __VA_ARGS__})
#define ARRAY_AND_COUNT(array, count, type, ...)                                                   \
    .array = (const type[]){__VA_ARGS__}, .count = sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define ITEMS(...) ARRAY_AND_COUNT(items, count, size_t, __VA_ARGS__)
#define REQUIRED(...) ARRAY_AND_COUNT(required, required_count, size_t, __VA_ARGS__)
#define EXCLUDED(...) ARRAY_AND_COUNT(excluded, excluded_count, size_t, __VA_ARGS__)
#define NEEDS(...) ARRAY_AND_COUNT(needs, need_count, pannier_pair, __VA_ARGS__)
#define CONFLICTS(...) ARRAY_AND_COUNT(conflicts, conflict_count, pannier_pair, __VA_ARGS__)
#define CONSTRAINTS(...)                                                                           \
    ARRAY_AND_COUNT(constraints, constraint_count, pannier_constraint, __VA_ARGS__)
#define AT_MOST(...) .flags = PANNIER_MAX, .max = {__VA_ARGS__}
#define AT_LEAST(...) .flags = PANNIER_MIN, .min = {__VA_ARGS__}
#define BETWEEN(low, high) .flags = PANNIER_MIN | PANNIER_MAX, .min = {low}, .max = {high}

static inline pannier_result *solve_problem(pannier_problem problem, pannier_rules rules) {
    rules.size = sizeof rules;
    problem.size = sizeof problem;
    problem.rules = &rules;
    return pannier_solve(&problem, &(pannier_options){sizeof(pannier_options), .stats = 1});
}

static inline pannier_result *solve(size_t n, const int64_t *values, const int64_t *weights,
                                    const int64_t *counts, int64_t capacity, pannier_rules rules) {
    return solve_problem((pannier_problem){0, n, values, weights, capacity, counts}, rules);
}

/* Both free the result. */
static inline void expect_value(pannier_result *r, int64_t value) {
    cr_expect(r->status == PANNIER_OPTIMAL && r->value == value && r->bound == value,
              "wanted %ld, got status %d, value %ld: %s", value, r->status, r->value, r->message);
    pannier_result_free(r);
}

static inline void expect_message(pannier_result *r, pannier_error error, const char *text) {
    cr_expect_str_eq(r->message, text);
    cr_expect(r->status == (error ? PANNIER_FAILED : PANNIER_INFEASIBLE) && r->error == error &&
                  r->selection_count == 0 && r->activity_count == 0,
              "'%s' has status %d and error %d", text, r->status, r->error);
    pannier_result_free(r);
}

#endif
