/* The front end's part in linear rules: checks, messages, units, activities and upgrading. The soak
 * test compares random mixes with enumeration, and locks.c has the dual reductions. */
#include "support/linear_calls.h"
#include "support/linear_cases.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BIG (INT64_C(1) << 62)

static pannier_result *three(pannier_rules rules) {
    return solve(3, LIST(5, 4, 3), LIST(4, 4, 2), NULL, 8, rules);
}

Test(constraints, threads_agree) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        const char *fault = check_linear_seed(1000000 + seed, 3);
        cr_assert_null(fault, "seed %lu: %s", seed, fault);
    }
}

Test(constraints, a_refusal_names_the_constraint) {
    const struct {
        pannier_constraint constraint;
        pannier_error error;
        const char *message;
    } cases[] = {
        {{ITEMS(0, 3), AT_MOST(1)}, PANNIER_ERROR_ARGUMENT, "a position is not that of an item"},
        {{ITEMS(0, 1, SIZE_MAX), .coefficients = LIST(1, 2, 3), AT_MOST(1)},
         PANNIER_ERROR_ARGUMENT,
         "a position is not that of an item"},
        {{.count = 2, AT_MOST(1)}, PANNIER_ERROR_ARGUMENT, "its items are NULL"},
        {{ITEMS(0)}, PANNIER_ERROR_ARGUMENT, "it has neither a min nor a max"},
        {{ITEMS(0), .flags = 6}, PANNIER_ERROR_ARGUMENT, "it has a flag from a later release"},
        {{ITEMS(0), AT_MOST(1), .min = {1}},
         PANNIER_ERROR_ARGUMENT,
         "its min or max is set without its flag"},
        {{ITEMS(0), .coefficients = LIST(1), REALS(1), AT_MOST(0)},
         PANNIER_ERROR_ARGUMENT,
         "it has more than one array of coefficients"},
        {{ITEMS(0), .real_coefficients = REALS(1), AT_MOST(1)},
         PANNIER_ERROR_ARGUMENT,
         "its limits and its coefficients differ in type"},
        {{ITEMS(0), AT_MOST(.real = 1)},
         PANNIER_ERROR_ARGUMENT,
         "its limits and its coefficients differ in type"},
        {{ITEMS(0), .real_coefficients = REALS(1), AT_LEAST(.real = NAN)},
         PANNIER_ERROR_NOT_FINITE,
         "its min or max is NaN or infinite"},
        {{ITEMS(0, 1, 2), .real_coefficients = REALS(1, 2, NAN), AT_MOST(.real = 2)},
         PANNIER_ERROR_NOT_FINITE,
         "item 2: the coefficient is NaN"},
        {{ITEMS(1), .decimal_coefficients = &(pannier_decimal){1, 5000}, AT_MOST(0)},
         PANNIER_ERROR_ARGUMENT,
         "item 1: an exponent is beyond 4000"},
        {{ITEMS(1, 1, 0), .coefficients = LIST(-BIG, -BIG, 1), AT_MOST(0)},
         PANNIER_ERROR_OVERFLOW,
         "item 1: the coefficient overflows 2^63 - 1"},
        {{ITEMS(0, 1), BETWEEN(2, 1)}, PANNIER_OK, "its min is above its max"},
        {{AT_LEAST(1)}, PANNIER_OK, "no choice of the items that can be taken reaches its min"},
        {{ITEMS(0, 1, 2), AT_LEAST(4)},
         PANNIER_OK,
         "no choice of the items that can be taken reaches its min"},
        {{ITEMS(0, 1, 2), .coefficients = LIST(2, -1, 2), AT_MOST(-2)},
         PANNIER_OK,
         "no choice of the items that can be taken is within its max"},
        {{ITEMS(0, 1, 2), AT_LEAST(3)},
         PANNIER_OK,
         "no selection that obeys the other rules is within its limits"},
    };
    char name[300] = {0};
    memset(name, 'x', sizeof name - 1);
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        pannier_constraint both[] = {{ITEMS(0, 1, 2), AT_MOST(3)}, cases[i / 2].constraint};
        both[1].name = i % 2 ? name : NULL;
        pannier_result *r = three(RULES(.constraints = both, .constraint_count = 2));
        char message[500];
        (void)snprintf(message, sizeof message, "%s: %s", i % 2 ? name : "constraints[1]",
                       cases[i / 2].message);
        cr_expect_eq(r->error_constraint, 1);
        expect_message(r, cases[i / 2].error, message);
    }
}

Test(constraints, a_message_names_the_pair) {
    expect_message(three(RULES(NEEDS({0, 1}, {1, 3}))), PANNIER_ERROR_ARGUMENT,
                   "needs[1]: a position is not that of an item");
    expect_message(three(RULES(NEEDS({0, 1}), CONFLICTS({3, 1}))), PANNIER_ERROR_ARGUMENT,
                   "conflicts[0]: a position is not that of an item");
    expect_message(three(RULES(CONFLICTS({3, 1}))), PANNIER_ERROR_ARGUMENT,
                   "conflicts[0]: a position is not that of an item");
    expect_message(three(RULES(.need_count = 1)), PANNIER_ERROR_ARGUMENT, "rules.needs is NULL");
    expect_message(three(RULES(.conflict_count = 1)), PANNIER_ERROR_ARGUMENT,
                   "rules.conflicts is NULL");
    expect_message(three(RULES(.constraint_count = 1)), PANNIER_ERROR_ARGUMENT,
                   "rules.constraints is NULL");
    expect_message(three(RULES(NEEDS({0, 1}), REQUIRED(0), EXCLUDED(1))), PANNIER_OK,
                   "needs[0]: item 0: it is required, but needs one that cannot be taken");
    expect_message(three(RULES(CONFLICTS({0, 2}), REQUIRED(0, 2))), PANNIER_OK,
                   "conflicts[0]: item 0: it is required, and so is one that it conflicts with");
    expect_message(three(RULES(CONFLICTS({2, 2}), REQUIRED(2))), PANNIER_OK,
                   "conflicts[0]: item 2: it is required, but conflicts with itself");
}

/* Without the linear rules, each of these has a selection. */
Test(constraints, no_message_blames_another_rule_alone) {
    expect_message(three(RULES(.flags = PANNIER_EXACT, NEEDS({0, 2}))), PANNIER_OK,
                   "no selection obeys all the rules together");
    expect_message(three(RULES(.flags = PANNIER_CUTOFF, .cutoff = {8}, CONFLICTS({0, 1}))),
                   PANNIER_OK, "no selection obeys the rules and is better than the cutoff");
    expect_message(solve(4, LIST(1, 1, 1, 1), LIST(1, 5, 1, 5), NULL, 8,
                         RULES(.flags = PANNIER_ONE_PER_GROUP, .groups = LIST(0, 0, 1, 1),
                               CONSTRAINTS({ITEMS(0, 2), AT_MOST(0)}))),
                   PANNIER_OK, "no selection that obeys the other rules fits the capacity");
}

Test(constraints, pairs_of_one_item_and_items_that_are_left_out) {
    expect_value(three(RULES(NEEDS({0, 0}))), 9);
    expect_value(three(RULES(CONFLICTS({0, 0}))), 7);
    expect_value(three(RULES(NEEDS({0, 1}, {1, 2}), EXCLUDED(2))), 0);
    expect_value(three(RULES(CONSTRAINTS({AT_MOST(0)}, {BETWEEN(.real = -0.5, .real = 0.5)}))), 9);
    expect_value(three(RULES(CONSTRAINTS({ITEMS(0, 0), AT_MOST(1)}))), 7);
    pannier_result *r = three(RULES(.differ_by = 3));
    cr_expect_eq(r->selection_count, 1);
    expect_value(r, 9);
}

Test(constraints, a_frontier_refuses_them_by_name) {
    pannier_rules each[] = {RULES(CONSTRAINTS({ITEMS(0), AT_MOST(1)})), RULES(NEEDS({0, 0})),
                            RULES(CONFLICTS({0, 0})), RULES(.differ_by = 2)};
    const char *names[] = {"constraints", "needs", "conflicts", "differ_by"};
    for (size_t i = 0; i < 4; i++) {
        each[i].size = sizeof *each;
        pannier_result *r = pannier_frontier(
            &(pannier_problem){sizeof(pannier_problem), 1, LIST(1), LIST(1), 1, .rules = &each[i]},
            NULL);
        cr_assert_eq(r->error, PANNIER_ERROR_ARGUMENT);
        cr_expect_str_eq(r->cause[1], names[i]);
        pannier_result_free(r);
    }
}

Test(constraints, a_batch_and_a_shorter_struct) {
    pannier_rules rules[] = {RULES(NEEDS({0, 2})), RULES(NEEDS({0, 2})), RULES(NEEDS({0, 7})),
                             RULES(CONSTRAINTS({ITEMS(0, 1, 2), AT_MOST(1)}))};
    const int64_t values[] = {5, 4, 3};
    const int64_t weights[] = {4, 4, 2};
    pannier_problem problems[4];
    pannier_result *results[4];
    for (size_t i = 0; i < 4; i++) {
        rules[i].size = i == 1 ? offsetof(pannier_rules, constraints) : sizeof *rules;
        problems[i] =
            (pannier_problem){sizeof *problems, 3, values, weights, 8, .rules = &rules[i]};
    }
    cr_assert_eq(pannier_solve_batch(problems, 4, NULL, results), PANNIER_OK);
    expect_value(results[0], 8);
    expect_value(results[1], 9);
    expect_message(results[2], PANNIER_ERROR_ARGUMENT,
                   "needs[0]: a position is not that of an item");
    expect_value(results[3], 5);
}

/* The arrays are far shorter than their counts say, so a refusal cannot have read them. */
Test(constraints, the_limits_are_refused_at_once) {
    const char *rules = "there are more constraints, needs and conflicts than the limit of 4000000";
    const char *entries =
        "the constraints, needs and conflicts list more items than the limit of 40000000";
    pannier_pair pair = {0, 1};
    expect_message(three(RULES(.needs = &pair, PANNIER_MOST_CONSTRAINTS, &pair, 1)),
                   PANNIER_ERROR_OVERFLOW, rules);
    expect_message(three(RULES(.needs = &pair, SIZE_MAX, &pair, 2)), PANNIER_ERROR_OVERFLOW, rules);
    expect_message(three(RULES(CONSTRAINTS({PANNIER_MOST_ENTRIES - 1, &pair.first, AT_MOST(1)}),
                               CONFLICTS({0, 1}))),
                   PANNIER_ERROR_OVERFLOW, entries);
    expect_message(
        three(RULES(CONSTRAINTS({ITEMS(0), AT_MOST(1)}, {SIZE_MAX, &pair.first, AT_MOST(1)}))),
        PANNIER_ERROR_OVERFLOW, entries);
}

Test(constraints, magnitudes) {
    pannier_constraint wide = {ITEMS(0, 1), .coefficients = LIST(BIG, -BIG + 1), AT_MOST(0)};
    pannier_rules rules = {.flags = PANNIER_NO_CAPACITY, .constraints = &wide, 1, NEEDS({0, 1})};
    expect_value(solve(2, LIST(3, 1), LIST(0, 0), LIST(1000, 1000), 0, rules), 3997);
    expect_message(solve(2, LIST(3, 1), LIST(0, 0), LIST(100000, 100000), 0, rules),
                   PANNIER_ERROR_OVERFLOW,
                   "constraints[0]: its coefficients times the copies can total 2^76 or more");
    wide = (pannier_constraint){ITEMS(0, 1), .coefficients = LIST(BIG, BIG), AT_LEAST(1)};
    pannier_result *r = solve(2, LIST(3, 1), LIST(0, 0), LIST(5, 5), 0, rules);
    const pannier_activity *total = r->activities;
    cr_expect(total->real_total == 10.0 * BIG && total->total == BIG && total->unit.exponent == 1);
    expect_value(r, 20);
}

/* The same doubles as a capacity and as a constraint, which a need keeps from being upgraded. */
Test(constraints, doubles_are_as_exact_as_in_a_capacity) {
    enum { N = 12 };
    static const double sizes[] = {0.1, 0.2, 1.0 / 3, 0.7, 1000.1, 1e20, 1e-9};
    const size_t all[N] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const int64_t zeros[N] = {0};
    for (uint64_t turn = 0, seed = 1; turn < 500; turn++) {
        int64_t values[N];
        double reals[N];
        double limit = 0;
        for (size_t i = 0; i < N; i++) {
            values[i] = draw(&seed, 1, 100);
            reals[i] = sizes[draw(&seed, 0, 3 + (int64_t)turn % 4)];
            limit += reals[i] < 1e20 && draw(&seed, 0, 1) ? reals[i] : 0;
        }
        pannier_result *own = solve_problem(
            (pannier_problem){0, N, values, .real_weights = reals, .real_capacity = limit},
            RULES(0));
        pannier_result *r =
            solve(N, values, zeros, NULL, 0,
                  RULES(CONSTRAINTS({N, all, .real_coefficients = reals, AT_MOST(.real = limit)}),
                        NEEDS({0, 0})));
        cr_assert(!r->error && r->value >= own->value && r->value <= own->bound &&
                      r->bound >= own->value && r->status <= own->status,
                  "turn %lu", turn);
        cr_assert_leq(r->activities->real_total, limit);
        pannier_result_free(own);
        pannier_result_free(r);
    }
}

Test(constraints, activities_are_exact) {
    pannier_result *r = three(RULES(CONSTRAINTS(
        {ITEMS(0, 1), .decimal_coefficients = (pannier_decimal[]){{1, -1}, {25, -2}},
         AT_MOST(.decimal = {350, -3})},
        {ITEMS(1, 0), .real_coefficients = REALS(0.5, -2), AT_MOST(.real = 7)},
        {ITEMS(0), .decimal_coefficients = &(pannier_decimal){BIG, -9, 1}, AT_LEAST(0)})));
    const pannier_activity *each = r->activities;
    cr_assert_eq(r->activity_count, 3);
    cr_expect(each[0].total == 35 && each[0].unit.exponent == -2 && each[0].real_total == 0.35 &&
              !each[0].unit.rounded && each[0].binding);
    cr_expect(each[1].total == -3 && each[1].unit.radix == 2 && each[1].unit.exponent == -1 &&
              !each[1].binding);
    cr_expect(each[2].total == BIG && each[2].unit.rounded);
    expect_value(r, 9);
}

/* The constraint has no price, since the capacity is the tighter one in the relaxation. */
Test(constraints, the_only_rule_without_room_binds) {
    pannier_constraint each[] = {
        {ITEMS(0, 2), .coefficients = LIST(2, 9), AT_MOST(10)},
        {ITEMS(2, 0, 2), .coefficients = LIST(5, 2, 4), AT_MOST(10)},
        {ITEMS(0, 2), .real_coefficients = REALS(-0.2, -0.9), AT_LEAST(.real = -1)}};
    for (size_t i = 0; i < 6; i++) {
        pannier_rules rules = {.constraints = &each[i / 2], 1, NEEDS({0, 0})};
        pannier_result *r = solve(3, LIST(100, 80, 1), LIST(6, 6, i % 2 ? 5 : 4), NULL, 10, rules);
        cr_expect_eq(r->activities->binding, i % 2 == 0, "case %zu", i);
        expect_value(r, 100);
    }
}

static void expect_same_search(pannier_result *own, pannier_result *stated) {
    cr_assert(own->status == PANNIER_OPTIMAL && stated->status == PANNIER_OPTIMAL);
    cr_expect(same_items(own, stated) && own->cells == stated->cells && stated->use_count == 0);
    cr_assert_eq(own->counter_count, stated->counter_count);
    for (size_t i = 0; i < own->counter_count; i++)
        cr_expect(strstr(own->counters[i].measure, "seconds") ||
                      own->counters[i].amount == stated->counters[i].amount,
                  "%s %s", own->counters[i].technique, own->counters[i].measure);
    pannier_result_free(own);
    pannier_result_free(stated);
}

Test(constraints, an_upgraded_rule_gets_the_search_of_its_own_option) {
    enum { N = 100, SIZE = 2 };
    uint64_t seed = 1;
    int64_t values[N], weights[N], ones[N], groups[N], reversed[N];
    size_t all[N], backward[N];
    pannier_constraint sets[2][N / SIZE];
    pannier_pair pairs[N / SIZE];
    for (size_t i = 0; i < N; i++) {
        values[i] = draw(&seed, 1, 1000);
        reversed[N - 1 - i] = weights[i] = draw(&seed, 1, 1000);
        backward[N - 1 - i] = all[i] = i;
        ones[i] = 1;
        groups[i] = (int64_t)i / SIZE;
        sets[0][i / SIZE] = (pannier_constraint){SIZE, all + i / SIZE * SIZE, AT_MOST(1)};
        sets[1][i / SIZE] = (pannier_constraint){SIZE, all + i / SIZE * SIZE, BETWEEN(1, 1)};
        pairs[i / SIZE] = (pannier_pair){i - i % SIZE, i};
    }
    const uint64_t free = PANNIER_NO_CAPACITY;
    const int64_t room = 20000;
    const pannier_rules forms[][2] = {
        {RULES(0), RULES(free, CONSTRAINTS({N, all, weights, AT_MOST(room)}))},
        {RULES(0), RULES(free, CONSTRAINTS({N, backward, reversed, BETWEEN(0, room)}))},
        {RULES(PANNIER_EXACT), RULES(free, CONSTRAINTS({N, all, weights, BETWEEN(room, room)}))},
        {RULES(free | PANNIER_MINIMIZE | PANNIER_MIN_WEIGHT, {room}),
         RULES(free | PANNIER_MINIMIZE, CONSTRAINTS({N, all, weights, AT_LEAST(room)}))},
        {RULES(.capacities = &(pannier_capacity){reversed, .capacity = {room}}, 1),
         RULES(CONSTRAINTS({N, all, reversed, AT_MOST(room)}))},
        {RULES(PANNIER_MAX_ITEMS, .min_items = 9, 20),
         RULES(CONSTRAINTS({N, all, BETWEEN(9, 20)}))},
        {RULES(PANNIER_MAX_ITEMS, .max_items = 20),
         RULES(CONSTRAINTS({N, backward, ones, AT_MOST(20)}))},
        {RULES(.groups = groups), RULES(.constraints = sets[0], N / SIZE)},
        {RULES(.groups = groups), RULES(.conflicts = pairs, N / SIZE)},
        {RULES(PANNIER_ONE_PER_GROUP, .groups = groups), RULES(.constraints = sets[1], N / SIZE)}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        bool replaced = forms[i][1].flags & free;
        pannier_result *own = solve(N, values, weights, NULL, room, forms[i][0]);
        pannier_result *r = solve(N, values, replaced ? ones : weights, NULL, room, forms[i][1]);
        cr_expect_eq(r->weight, replaced ? (int64_t)r->item_count : own->weight);
        cr_expect(!replaced || (r->activities->total == own->weight && r->activities->binding &&
                                r->capacity == INT64_MAX));
        expect_same_search(own, r);
    }
}

Test(constraints, an_upgrade_keeps_the_callers_weights) {
    pannier_rules rules = {
        .flags = PANNIER_NO_CAPACITY,
        .best = 2,
        CONSTRAINTS({ITEMS(0, 1, 2), .coefficients = LIST(4, 4, -2), AT_MOST(3)})};
    pannier_problem problem = {0, 3, LIST(5, 4, 3), .real_weights = REALS(0.5, 0.25, 2)};
    pannier_result *r = solve_problem(problem, rules);
    cr_expect(r->real_weight == 2.5 && r->others[0]->real_weight == 2.25 && r->weight == 10 &&
              r->weight_unit.exponent == -2);
    expect_value(r, 8);
    problem.real_weights = REALS(0.5, NAN, 2);
    expect_message(solve_problem(problem, rules), PANNIER_ERROR_NOT_FINITE,
                   "item 1: the weight is NaN");
    rules.flags = 0;
    expect_message(solve(3, LIST(5, 4, 3), LIST(1, -1, 1), NULL, 5, rules), PANNIER_ERROR_NEGATIVE,
                   "item 1: the weight is negative; if that is meant, set allow_negative");
}

/* Each item needs the one before it, so a selection is a prefix. */
Test(constraints, a_chain_of_a_million_needs) {
    enum { N = 1000001 };
    static int64_t values[N], weights[N], counts[N];
    static pannier_pair needs[N];
    uint64_t seed = 1;
    int64_t total = 0;
    int64_t best = 0;
    for (int64_t i = 0; i < N; i++) {
        total += values[i] = draw(&seed, -90, 100);
        weights[i] = 1;
        counts[i] = PANNIER_UNLIMITED;
        needs[N - 1 - i] = (pannier_pair){(size_t)i, (size_t)pn_max(i - 1, 0)};
        best = i < N / 2 ? pn_max(best, total) : best;
    }
    expect_value(solve(N, values, weights, NULL, N / 2, RULES(.needs = needs, N)), best);
    expect_value(solve(N, values, weights, counts, 0,
                       RULES(PANNIER_NO_CAPACITY, EXCLUDED(0), .needs = needs, N)),
                 0);
}
