/* The front end's dual reductions under linear rules. In each case, a reduction that ignored a lock
 * would lose the optimum. Unlimited counts get their limits from the same code. */
#include "support/linear_calls.h"
#include "support/linear_cases.h"

#include <math.h>

#define ANY PANNIER_UNLIMITED

static const int64_t ZEROS[8];
static const char UNLIMITED_FIRST[] =
    "item 0: its count is unlimited, and the rules set no limit on it";

/* An integer program: no capacity, and any number of each item. */
static pannier_result *program(size_t n, const int64_t *values, pannier_rules rules) {
    rules.flags |= PANNIER_NO_CAPACITY | PANNIER_ALLOW_NEGATIVE;
    return solve(n, values, ZEROS, LIST(ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY), 0, rules);
}

/* In each group, the first option dominates the others. */
Test(locks, a_dominated_option_stays) {
    enum { N = 40, SIZE = 10 };
    int64_t values[N], weights[N], groups[N];
    for (int64_t i = 0; i < N; i++) {
        values[i] = 100 - i % SIZE;
        weights[i] = 1 + i % SIZE;
        groups[i] = i / SIZE;
    }
    expect_value(solve(N, values, weights, NULL, 50, RULES(.groups = groups, NEEDS({10, 5}))), 399);
    expect_value(solve(N, values, weights, NULL, 50, RULES(.groups = groups, CONFLICTS({0, 10}))),
                 399);
    expect_value(solve(N, values, weights, NULL, 50,
                       RULES(.groups = groups, CONSTRAINTS({ITEMS(7, 9), AT_LEAST(1)}))),
                 393);
}

Test(locks, an_item_of_no_value_stays_if_it_is_needed) {
    const int64_t values[] = {10, -2, 0};
    const int64_t weights[] = {1, 1, 1};
    const int64_t counts[] = {3, 50, 50};
    expect_value(solve(3, values, weights, NULL, 9, RULES(NEEDS({0, 1}))), 8);
    expect_value(solve(3, values, weights, counts, 9, RULES(NEEDS({0, 2}))), 30);
    expect_value(solve(3, values, weights, NULL, 9, RULES(CONSTRAINTS({ITEMS(1, 2), AT_LEAST(2)}))),
                 8);
    expect_value(solve(3, values, weights, counts, 99,
                       RULES(CONSTRAINTS({ITEMS(0, 1), .coefficients = LIST(7, -2), AT_MOST(0)}))),
                 8);
    /* The second coefficient is less than the unit, so it rounds to 0 or to 1. */
    pannier_result *r =
        solve(3, values, weights, NULL, 9,
              RULES(CONSTRAINTS({ITEMS(0, 1, 2), .real_coefficients = REALS(1e-30, -1e-30, 1e30),
                                 BETWEEN(.real = -1e30, .real = 0)})));
    cr_expect(!r->error && r->bound >= 8 && r->value <= 8);
    pannier_result_free(r);
}

Test(locks, an_item_of_no_value_may_be_taken_just_to_differ) {
    pannier_result *r = solve(3, LIST(10, -1, -2), LIST(1, 1, 1), LIST(1, 9, 9), 9,
                              RULES(.best = 2, .differ_by = 2));
    cr_assert(r->selection_count == 2 && r->others[0]->value == 7);
    expect_value(r, 10);
}

/* Two unlimited items whose weights cancel, of which the capacity alone needs only a few. */
Test(locks, copies_that_cancel_stay_if_a_constraint_needs_them) {
    const int64_t values[] = {-1, -1, -1};
    const int64_t weights[] = {3, -2, 0};
    const int64_t counts[] = {ANY, ANY, 1};
    pannier_rules rules = {.flags = PANNIER_EXACT | PANNIER_ALLOW_NEGATIVE,
                           CONSTRAINTS({ITEMS(0, 2), AT_LEAST(1001)})};
    expect_value(solve(3, values, weights, counts, 0, rules), -2501);
}

/* The weights' first unit would hold only the one copy that the floor asks for. */
Test(locks, the_unit_holds_the_copies_that_a_constraint_needs) {
    pannier_result *r =
        solve_problem((pannier_problem){0, 2, LIST(-1, -1), .counts = LIST(ANY, 1),
                                        .real_weights = REALS(0.1, 0.1)},
                      RULES(PANNIER_NO_CAPACITY | PANNIER_MIN_WEIGHT, {.real = 0.05},
                            CONSTRAINTS({ITEMS(0), AT_LEAST(1000000)})));
    cr_expect_eq(r->real_weight, 100000);
    expect_value(r, -1000000);
}

Test(locks, a_penalty_that_a_rule_forces_is_counted_in_full) {
    pannier_problem problem = {0, 4, .weights = ZEROS,
                               .real_values = REALS(0.1, 0.2, -1e30, -2e30)};
    pannier_result *r = solve_problem(problem, RULES(CONSTRAINTS({ITEMS(2, 3), AT_LEAST(1)})));
    cr_expect(r->status == PANNIER_OPTIMAL && r->real_value == -1e30 && r->real_bound >= -1e30);
    pannier_result_free(r);
}

enum { FEW = 7, FINE_BITS = 60 };

static unsigned items_at(const pannier_result *r, size_t rank) {
    int64_t copies[FEW];
    unsigned items = 0;
    copies_in(r, rank, FEW, copies);
    for (size_t i = 0; i < FEW; i++)
        items |= (unsigned)copies[i] << i;
    return items;
}

/* In units of 2^-FINE_BITS. */
static pn_wide value_of(const double *values, unsigned items) {
    pn_wide total = 0;
    for (size_t i = 0; i < FEW; i++)
        total += items >> i & 1 ? (pn_wide)ldexp(values[i], FINE_BITS) : 0;
    return total;
}

/* Of the selections of at most three items that differ from the ranks before this one. False if
 * there is none. */
static bool find_best(const double *values, const pannier_result *r, size_t rank, int differ_by,
                      pn_wide *best) {
    bool found = false;
    for (unsigned items = 0; items < 1 << FEW; items++) {
        bool allowed = __builtin_popcount(items) <= 3;
        for (size_t earlier = 0; earlier < rank; earlier++)
            allowed &= __builtin_popcount(items ^ items_at(r, earlier)) >= differ_by;
        if (allowed && (!found || value_of(values, items) > *best))
            *best = value_of(values, items);
        found |= allowed;
    }
    return found;
}

/* A selection that is too like an earlier rank is passed over, though it is better than the last.
 * So the last rank's value bounds nothing, and says nothing of how the others were rounded. */
Test(locks, ranks_that_differ_are_accurate_beside_penalties) {
    static const double sizes[] = {0.1, 0.2, 0.3, 0.35, 1.0 / 3, 7, -0.1, -1e18, -2e18, 1e18, -1e9};
    int proved = 0;
    for (uint64_t turn = 0, seed = 1; turn < 3000; turn++) {
        double values[FEW];
        for (size_t i = 0; i < FEW; i++)
            values[i] = sizes[draw(&seed, 0, 10)];
        int differ_by = (int)draw(&seed, 2, 6);
        size_t wanted = (size_t)draw(&seed, 2, 8);
        pannier_result *r =
            solve_problem((pannier_problem){0, FEW, .weights = LIST(1, 1, 1, 1, 1, 1, 1), 3,
                                            .real_values = values},
                          RULES(.best = wanted, .differ_by = (size_t)differ_by));
        pn_wide best = 0;
        cr_assert(r->selection_count > 0 && find_best(values, r, 0, differ_by, &best));
        cr_assert_geq(r->real_bound, ldexp((double)best, -FINE_BITS), "turn %lu", turn);
        for (size_t rank = 0; r->status == PANNIER_OPTIMAL && rank < wanted; rank++) {
            bool found = find_best(values, r, rank, differ_by, &best);
            cr_assert_eq(found, rank < r->selection_count, "turn %lu", turn);
            if (!found)
                break;
            cr_assert_leq((double)(best - value_of(values, items_at(r, rank))),
                          2e-12 * fabs((double)best), "turn %lu, rank %zu", turn, rank);
        }
        proved += r->status == PANNIER_OPTIMAL;
        pannier_result_free(r);
    }
    cr_assert_gt(proved, 1500);
}

/* The last two items cancel, but rounded they leave room for item 0. So {0, 1} seems to come
 * second, and keeps {1} from being listed. */
Test(locks, no_rank_after_a_rejected_one_is_proved) {
    pannier_rules rules = {.best = 2,
                           CONSTRAINTS({ITEMS(0, 1, 2, 3, 4, 5),
                                        .real_coefficients = REALS(1e-30, 1, 1, 1, 1e-30, -1e-30),
                                        BETWEEN(.real = 1, .real = 1)}),
                           CONFLICTS({0, 2}, {0, 3}),
                           REQUIRED(4, 5),
                           .differ_by = 2};
    pannier_result *r = solve(6, LIST(1, 10, 20, 5, 0, 0), ZEROS, NULL, 0, rules);
    cr_assert(r->selection_count == 2 && r->value == 20);
    cr_expect(r->status == PANNIER_OPTIMAL ? r->others[0]->value == 10
                                           : r->status == PANNIER_GAP_LIMIT);
    pannier_result_free(r);
}

Test(locks, constraints_limit_unlimited_counts) {
    pannier_constraint twice = {ITEMS(0, 1), .coefficients = LIST(1, -2), AT_MOST(0)};
    expect_value(program(2, LIST(1, 1), RULES(CONSTRAINTS(twice, {ITEMS(1), AT_MOST(5)}))), 15);
    expect_message(program(2, LIST(1, -3), RULES(CONSTRAINTS(twice))), PANNIER_ERROR_UNBOUNDED,
                   UNLIMITED_FIRST);
    expect_value(program(2, LIST(3, 2),
                         RULES(CONSTRAINTS({ITEMS(0, 1), .real_coefficients = REALS(-0.1, -0.07),
                                            AT_LEAST(.real = -1.05)}))),
                 31);
    expect_value(program(2, LIST(1, 1), RULES(NEEDS({0, 1}), CONFLICTS({1, 1}))), 0);
    expect_message(program(2, LIST(1, 0), RULES(NEEDS({0, 1}))), PANNIER_ERROR_UNBOUNDED,
                   UNLIMITED_FIRST);
}

/* x[j] >= 2 x[j + 1] and x[7] >= 3, at the least cost. */
Test(locks, needs_limit_unlimited_counts) {
    const size_t all[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const int64_t doubling[] = {1, -2};
    pannier_constraint chain[8];
    for (size_t j = 0; j < 8; j++)
        chain[j] = (pannier_constraint){j < 7 ? 2 : 1, all + j, doubling, AT_LEAST(j < 7 ? 0 : 3)};
    expect_value(
        program(8, LIST(1, 1, 1, 1, 1, 1, 1, 1), RULES(PANNIER_MINIMIZE, .constraints = chain, 8)),
        765);
}

/* x[j] <= x[j + 1] in the worst order, beside a constraint on them all that waits for the last. */
Test(locks, a_limit_passes_along_a_long_chain) {
    enum { N = 20000 };
    static int64_t values[N], zeros[N], counts[N], signs[N];
    static size_t all[N];
    static pannier_constraint chain[N + 1];
    const int64_t rising[] = {1, -1};
    for (size_t j = 0; j < N; j++) {
        values[j] = 1;
        counts[j] = ANY;
        signs[j] = j == 0 ? 1 : -1;
        all[j] = j;
        chain[j] =
            (pannier_constraint){j + 1 < N ? 2 : 1, all + j, rising, AT_MOST(j + 1 < N ? 0 : 2)};
    }
    chain[0] = (pannier_constraint){N, all, signs, AT_MOST(0)};
    expect_value(solve(N, values, zeros, counts, 0, RULES(.constraints = chain, N)),
                 INT64_C(4) * (N - 1));
}

/* With any number of each item, the answer is at least as good as with a few. */
Test(locks, unlimited_counts_lose_no_selection) {
    static rule_case r;
    int solved = 0;
    for (uint64_t turn = 0, seed = 1; turn < 4000; turn++) {
        r.c = make_case(&seed, 3, 8);
        r.tiny = true;
        add_rules(&seed, &r);
        r.counts[0] = r.counts[1] = r.counts[2] = 9;
        r.rules.best = 0;
        add_linear_rules(&seed, &r);
        podium few = best_selections(&r);
        r.problem.counts = LIST(ANY, ANY, turn % 2 ? ANY : 9);
        pannier_result *result = pannier_solve(&r.problem, NULL);
        int sense = r.rules.flags & PANNIER_MINIMIZE ? -1 : 1;
        if (result->error)
            cr_assert(result->error == PANNIER_ERROR_UNBOUNDED ||
                          result->error == PANNIER_ERROR_OVERFLOW,
                      "turn %lu: %s", turn, result->message);
        else if (few.count > 0)
            cr_assert(result->status != PANNIER_INFEASIBLE &&
                          sense * result->bound >= sense * few.values[0],
                      "turn %lu", turn);
        solved += result->status == PANNIER_OPTIMAL;
        pannier_result_free(result);
    }
    cr_assert_gt(solved, 1000);
}
