/* Seeded instances, and the slow, obvious solvers that the real one is compared with. */
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include "model/subproblem.h"

enum { CASE_ITEMS = 256 };

typedef struct test_case {
    size_t n;
    int64_t capacity;
    int64_t values[CASE_ITEMS], weights[CASE_ITEMS];
} test_case;

/* A number in [low, high]; advances the seed. */
int64_t draw(uint64_t *seed, int64_t low, int64_t high);

/* n items of one of many shapes: correlated, tied, repeated, tiered, on a lattice. Weights and
 * values are positive and at most about 12 * range. The capacity is often a subset's weight, give
 * or take 1. */
test_case make_case(uint64_t *seed, size_t n, int64_t range);

/* The same, but each item fits and not all of them together; n > 1. */
test_case make_open_case(uint64_t *seed, size_t n, int64_t range);

/* Makes some items weightless, worthless or too heavy. */
void add_oddities(uint64_t *seed, test_case *c);

/* A range between tiny and as large as the totals of n items allow. */
int64_t any_range(uint64_t *seed, size_t n);

void to_items(const test_case *c, pn_item *items);

/* All of a case, with a test run. `items` and `taken` have a place for each item. */
pn_subproblem to_subproblem(const test_case *c, pn_item *items, uint8_t *taken, int64_t target);
pannier_problem to_problem(const test_case *c);

/* Calls `visit` for every subset that fits. */
void each_subset(const pn_item *items, size_t n, int64_t capacity,
                 void (*visit)(void *context, uint32_t subset, int64_t weight, int64_t value),
                 void *context);

int64_t brute_force(const pn_item *items, size_t n, int64_t capacity);
int64_t brute_force_case(const test_case *c);

/* The textbook table's last row, for the caller to free. */
int64_t *table_row(const test_case *c);
int64_t table_optimum(const test_case *c);

/* Richest first, taking as many copies as fit. */
int64_t greedy_value(const pannier_problem *problem);

/* Whether the result's items are ascending, fit, and add up to its totals. */
bool is_consistent(const pannier_problem *problem, const pannier_result *result);
bool same_items(const pannier_result *a, const pannier_result *b);

/* Sets the thresholds at random, mostly so low that small instances take every path. */
void lower_thresholds(uint64_t *seed);

/* The same, with cores so small and slow that the other methods get their turns. */
void starve_cores(uint64_t *seed);

/* A run with no limits, for calling the solver's parts. */
pn_run *test_run(void);

/* A subset-sum instance with large random weights: no bound helps, and no exact fill is likely. */
test_case make_hard_case(uint64_t seed, size_t n, int bits);

#endif
