/* The rules that clash, against enumeration and in cases that need care. */
#include "runtime/run.h"
#include "runtime/tuning.h"
#include "support/clashes.h"
#include "support/linear_calls.h"
#include "support/linear_cases.h"

#include <glib.h>

/* With no limit on the search, so that the sets do not depend on the machine's speed. */
static const pannier_options PATIENT = {sizeof PATIENT, .flags = PANNIER_EXPLAIN};

static pannier_result *solve_with(pannier_problem problem, pannier_rules rules,
                                  const pannier_options *options) {
    rules.size = sizeof rules;
    problem.size = sizeof problem;
    problem.rules = &rules;
    return pannier_solve(&problem, options);
}

/* Frees the result. A set that may not be minimal ends with "?". */
static void expect_names(pannier_result *r, const char *names) {
    const pannier_infeasible_rules *set = r->infeasible_rules;
    cr_assert(r->status == PANNIER_INFEASIBLE && set, "%s: status %d", names, r->status);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < set->count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", set->rules[i].name);
    cr_expect_str_eq(g_string_append(text, set->minimal ? "" : "?")->str, names);
    g_string_free(text, true);
    pannier_result_free(r);
}

static pannier_result *four(int64_t capacity, pannier_rules rules) {
    return solve_with((pannier_problem){0, 4, LIST(5, 4, 3, 2), LIST(2, 4, 6, 8), capacity}, rules,
                      &PATIENT);
}

Test(infeasible_rules, random_mixes_match_enumeration) {
    static rule_case r;
    size_t kinds[PANNIER_RULE_CONFLICT + 1] = {0};
    for (uint64_t turn = 0, seed = 1; turn < 2000; turn++) {
        lower_thresholds(&seed);
        pn_tuning.additive_trials = (double)draw(&seed, 0, 3);
        pn_tuning.additive_work = 0;
        (turn % 2 ? make_linear_case : make_rule_case)(&seed, &r);
        if (!r.tiny)
            continue;
        pannier_result *result = pannier_solve(&r.problem, turn % 8 < 2 ? NULL : &PATIENT);
        const pannier_infeasible_rules *set = result->infeasible_rules;
        cr_assert_eq(set != NULL, result->status == PANNIER_INFEASIBLE);
        const char *fault = set ? check_infeasible_rules(&r, set) : NULL;
        cr_assert(!fault, "turn %lu: %s", turn, fault);
        cr_expect(!set || set->minimal || r.rounded || turn % 8 < 2, "turn %lu", turn);
        for (size_t i = 0; set && i < set->count; i++)
            kinds[set->rules[i].kind]++;
        pannier_result_free(result);
    }
    for (int kind = 0; kind <= PANNIER_RULE_CONFLICT; kind++)
        cr_expect_gt(kinds[kind], 3, "kind %d", kind);
}

Test(infeasible_rules, each_kind_has_a_name) {
    expect_names(four(7, RULES(PANNIER_EXACT, .min_items = 1)), "capacity, exact");
    expect_names(four(21, RULES(PANNIER_EXACT)), "exact");
    expect_names(four(30, RULES(PANNIER_MIN_WEIGHT | PANNIER_MAX_ITEMS, {15}, .max_items = 2)),
                 "min_weight, max_items");
    expect_names(four(6, RULES(PANNIER_CUTOFF, .cutoff = {9})), "capacity, cutoff");
    expect_names(four(30, RULES(.min_items = 4, .groups = LIST(-1, 1234, 7, 1234))),
                 "min_items, group 1234");
    expect_names(four(30, RULES(REQUIRED(0, 2), EXCLUDED(2))), "required[1], excluded[0]");
    expect_names(four(30, RULES(REQUIRED(0), NEEDS({2, 3}, {0, 1}), CONFLICTS({1, 0}))),
                 "required[0], needs[1], conflicts[0]");
    expect_names(four(30, RULES(CONSTRAINTS({ITEMS(0, 1), AT_LEAST(2), .name = "north"},
                                            {ITEMS(2), AT_LEAST(1)},
                                            {ITEMS(0, 1, 3), AT_MOST(1), .name = ""}))),
                 "north, constraints[2]");
    pannier_capacity more[] = {{LIST(1, 1, 1, 1), .capacity = {4}},
                               {.real_weights = REALS(0, 0.5, 0, 0), .capacity.real = 0.25}};
    expect_names(four(30, RULES(REQUIRED(1), .capacities = more, .capacity_count = 2)),
                 "capacities[1], required[0]");
}

Test(infeasible_rules, the_heaviest_required_items_are_named) {
    expect_names(four(13, RULES(REQUIRED(0, 3, 1, 2))), "capacity, required[1], required[3]");
}

Test(infeasible_rules, a_flag_switches_them_off) {
    pannier_result *r = solve_with(
        (pannier_problem){0, 1, LIST(1), LIST(2), 1}, RULES(REQUIRED(0)),
        &(pannier_options){sizeof(pannier_options), .flags = PANNIER_NO_INFEASIBLE_RULES});
    cr_expect(r->status == PANNIER_INFEASIBLE && !r->infeasible_rules);
    pannier_result_free(r);
}

Test(infeasible_rules, batches_and_frontiers_have_them) {
    pannier_rules rules = {sizeof rules, REQUIRED(0)};
    pannier_problem problems[] = {{sizeof *problems, 1, LIST(1), LIST(2), 2, .rules = &rules},
                                  {sizeof *problems, 1, LIST(1), LIST(2), 1, .rules = &rules}};
    pannier_result *results[2];
    pannier_solve_batch(problems, 2, &PATIENT, results);
    cr_expect_null(results[0]->infeasible_rules);
    expect_value(results[0], 1);
    expect_names(results[1], "capacity, required[0]");
    pannier_options options = PATIENT;
    expect_names(pannier_frontier(&problems[1], &options), "capacity, required[0]");
    options.points = 3;
    rules = (pannier_rules){sizeof rules, .min_items = 1};
    expect_names(pannier_frontier(&problems[1], &options), "capacity, min_items");
}

Test(infeasible_rules, a_dropped_rule_may_leave_totals_unlimited) {
    const int64_t *unlimited = LIST(PANNIER_UNLIMITED, PANNIER_UNLIMITED);
    expect_names(solve_with((pannier_problem){0, 2, LIST(3, 5), LIST(2, 4), 9, unlimited},
                            RULES(PANNIER_CUTOFF, .cutoff = {1000000000000}), &PATIENT),
                 "capacity, cutoff");
    expect_names(solve_with((pannier_problem){0, 2, LIST(3, 5), LIST(2, 4), 9, unlimited},
                            RULES(PANNIER_EXACT), &PATIENT),
                 "capacity, exact");
    expect_names(
        solve_with((pannier_problem){0, 2, LIST(3, 5), LIST(2, 4), 9, unlimited},
                   RULES(CONSTRAINTS({ITEMS(0, 1), .coefficients = LIST(1, -1), BETWEEN(5, 5)})),
                   &PATIENT),
        "capacity, constraints[0]");
    expect_names(solve_with((pannier_problem){0, 2, LIST(1, 1), LIST(INT64_MAX - 1, INT64_MAX - 1),
                                              INT64_MAX},
                            RULES(PANNIER_MIN_WEIGHT, {INT64_MAX}), &PATIENT),
                 "capacity, min_weight");
}

enum { MANY = 100000 };

/* A chain of needs from a required item to one that conflicts with it, among many idle rules. */
static pannier_result *hide_a_clash(size_t links, const pannier_options *options) {
    static int64_t ones[MANY];
    static pannier_pair needs[MANY / 2];
    static pannier_pair conflicts[MANY / 2];
    for (size_t i = 0; i < MANY / 2; i++) {
        ones[2 * i] = ones[2 * i + 1] = 1;
        needs[i] = (pannier_pair){2 * i, 2 * i + 1};
        conflicts[i] = (pannier_pair){2 * i + 1, (2 * i + 2) % MANY};
    }
    for (size_t i = 1; i <= links; i++)
        needs[200 * i] = (pannier_pair){400 * (i - 1) + 11, 400 * i + 11};
    conflicts[777] = (pannier_pair){400 * links + 11, 11};
    return solve_with((pannier_problem){0, MANY, ones, ones, MANY},
                      RULES(REQUIRED(11), .needs = needs, .need_count = MANY / 2,
                            .conflicts = conflicts, .conflict_count = MANY / 2),
                      options);
}

static size_t trials;

static bool count_polls_between_trials(const char *file, int line) {
    (void)line;
    trials += g_str_has_suffix(file, "infeasible_rules.c");
    return false;
}

Test(infeasible_rules, a_few_among_very_many_take_few_trials) {
    const char *names = "required[0], needs[200], needs[400], conflicts[777]";
    pn_tuning.poll_mask = SIZE_MAX;
    pn_poll_hook = count_polls_between_trials;
    expect_names(hide_a_clash(2, &PATIENT), names);
    cr_expect_lt(trials, 20);
    pn_tuning.additive_trials = pn_tuning.additive_work = 0;
    expect_names(hide_a_clash(2, &PATIENT), names);
    cr_expect_lt(trials, 150);
}

Test(infeasible_rules, a_chain_of_needs_takes_about_two_trials_for_each) {
    pn_tuning.poll_mask = SIZE_MAX;
    pn_poll_hook = count_polls_between_trials;
    pannier_result *r = hide_a_clash(100, &PATIENT);
    cr_expect(r->infeasible_rules->count == 102 && r->infeasible_rules->minimal);
    cr_expect_lt(trials, 210);
    pannier_result_free(r);
}

static bool stop_between_trials(const char *file, int line) {
    (void)line;
    return g_str_has_suffix(file, "infeasible_rules.c");
}

Test(infeasible_rules, a_stop_leaves_every_rule_that_is_not_cleared) {
    pn_poll_hook = stop_between_trials;
    expect_names(four(13, RULES(REQUIRED(0, 3, 2), EXCLUDED(1))),
                 "capacity, required[0], required[1], required[2], excluded[0]?");
}
