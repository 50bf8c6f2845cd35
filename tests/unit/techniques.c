/* Techniques that only a whole solve reaches, each against brute force; and ordinary instances that
 * need one of them, with the real thresholds. */
#include "support/rule_cases.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { SEEDS = 4000 };

static bool has_run(const pannier_result *r, const char *technique) {
    bool ran = false;
    for (size_t i = 0; i < r->counter_count; i++)
        ran |= strcmp(r->counters[i].technique, technique) == 0;
    return ran;
}

static void check_technique(const char *name, void (*favour)(uint64_t *seed, test_case *c,
                                                             pannier_options *options)) {
    int proofs = 0;
    for (uint64_t i = 0, seed = 1; i < SEEDS; i++) {
        lower_thresholds(&seed);
        size_t n = (size_t)draw(&seed, 8, 15);
        test_case c = make_open_case(&seed, n, any_range(&seed, n));
        pannier_options options = {sizeof options, .threads = i % 8 ? 1 : 3, .stats = true};
        pn_tuning.few_items = 0;
        pn_tuning.detection_work = INFINITY;
        favour(&seed, &c, &options);
        pannier_problem problem = to_problem(&c);
        pannier_result *r = pannier_solve(&problem, &options);
        cr_assert(is_consistent(&problem, r) && r->bound >= brute_force_case(&c), "case %lu", i);
        cr_assert(r->status == PANNIER_OPTIMAL || options.memory_limit > 0);
        proofs += r->status == PANNIER_OPTIMAL && has_run(r, name);
        pannier_result_free(r);
    }
    cr_assert_gt(proofs, SEEDS / 40, "%d proofs", proofs);
}

static void favour_few(uint64_t *seed, test_case *c, pannier_options *options) {
    (void)seed, (void)c, (void)options;
    pn_tuning.few_items = 64;
}

static void favour_bits(uint64_t *seed, test_case *c, pannier_options *options) {
    (void)options;
    *c = make_hard_case(++*seed, c->n, (int)draw(seed, 8, 16));
    c->capacity = draw(seed, c->capacity / 2, c->capacity * 3 / 2);
    pn_tuning.word_bytes = 1e-9;
}

static void favour_four_rows(uint64_t *seed, test_case *c, pannier_options *options) {
    (void)seed, (void)c, (void)options;
    pn_tuning.four_row_items = 2;
    pn_tuning.sum_work = 1e-9;
    pn_tuning.unpruned_gap = 0;
    pn_tuning.slack_share = INFINITY;
}

static void favour_branching(uint64_t *seed, test_case *c, pannier_options *options) {
    (void)c;
    pn_tuning.branching_bytes = pn_tuning.branching_item_bytes = 0;
    options->memory_limit = (size_t)draw(seed, 1200, 3000);
}

Test(techniques, a_few_items) { check_technique("few_items", favour_few); }
Test(techniques, rows_of_bits) { check_technique("bit_rows", favour_bits); }
Test(techniques, four_rows) { check_technique("four_rows", favour_four_rows); }
Test(techniques, branching_on_items) { check_technique("low_memory_branching", favour_branching); }

/* Enough items for long rows. A common factor keeps the table's optimum, while the totals or their
 * product come near 2^63. */
Test(techniques, two_rows_of_a_few_items) {
    int long_proofs = 0;
    for (uint64_t i = 0, seed = 4; i < SEEDS; i++) {
        test_case c = make_open_case(&seed, (size_t)draw(&seed, 12, 64), draw(&seed, 20, 400));
        int64_t optimum = table_optimum(&c);
        int64_t total = c.capacity + 1;
        for (size_t j = 0; j < c.n; j++)
            total += (int64_t)pn_abs(c.values[j]) + c.weights[j];
        const int64_t factors[] = {draw(&seed, 1, 3), (INT64_C(1) << draw(&seed, 30, 34)) / total,
                                   INT64_MAX / total};
        int64_t factor = factors[i % 3];
        for (size_t j = 0; j < c.n; j++) {
            c.values[j] *= factor;
            c.weights[j] *= factor;
        }
        c.capacity = c.capacity * factor + draw(&seed, 0, factor - 1);
        pn_tuning.few_states = (size_t)1 << draw(&seed, 0, 16);
        pn_tuning.few_tied_states = (size_t)draw(&seed, 0, 16);
        pannier_problem problem = to_problem(&c);
        pannier_options options = {.size = sizeof options, .stats = true};
        pannier_result *r = pannier_solve(&problem, &options);
        cr_assert(is_consistent(&problem, r) && r->status == PANNIER_OPTIMAL &&
                      r->value == optimum * factor,
                  "case %lu", i);
        long_proofs += r->cells > 200 && has_run(r, "few_items") && !has_run(r, "linear_bound");
        pannier_result_free(r);
    }
    cr_assert_gt(long_proofs, SEEDS / 20, "%d long proofs", long_proofs);
}

/* Values near the weights make the leaf's selections tie, so that they often violate a group. */
static void make_grouped_case(uint64_t *seed, rule_case *r) {
    do {
        r->tiny = true;
        r->c = make_hard_case(++*seed, (size_t)draw(seed, 5, 11), (int)draw(seed, 3, 30));
        int64_t spread = draw(seed, 0, 3);
        for (size_t i = 0; i < r->c.n; i++)
            r->c.values[i] += draw(seed, 0, spread);
        add_rules(seed, r);
    } while (!r->rules.groups || r->rules.best > 1);
}

Test(techniques, the_leaf_with_branching_on_groups) {
    static rule_case r;
    int branched = 0;
    for (uint64_t i = 0, seed = 3; i < (uint64_t)3 * SEEDS; i++) {
        lower_thresholds(&seed);
        make_grouped_case(&seed, &r);
        pn_tuning.first_turn_work = draw(&seed, 0, 3) ? 0 : 100;
        pn_tuning.few_options = 16;
        podium expected = best_selections(&r);
        pannier_options options = {.size = sizeof options, .gap = i % 5 ? 0 : 0.01, .stats = true};
        pannier_result *result = pannier_solve(&r.problem, &options);
        const char *fault = check_ruled_result(&r, &expected, result, options.gap);
        cr_assert(!fault && !result->error, "case %lu: %s", i, fault);
        cr_assert(result->status <= PANNIER_GAP_LIMIT || result->status == PANNIER_INFEASIBLE);
        branched += has_run(result, "group_branching");
        pannier_result_free(result);
    }
    cr_assert_gt(branched, SEEDS / 10, "%d branched", branched);
}

enum { FILES, ODD_ITEM, CHANGE, TWO_SIZES, PRICES, NO_MATCH, KINDS };

static int64_t ordinary_weight(uint64_t *seed, int kind, size_t i) {
    switch (kind) {
    case FILES:
        return draw(seed, 1000, INT64_C(1) << draw(seed, 14, 33));
    case ODD_ITEM:
        return 2 * draw(seed, 1, 10000000) + (i == 0);
    case CHANGE:
        return i < 3 ? 3 + 4 * (int64_t)i : 1000 * draw(seed, 1, 100000);
    case TWO_SIZES:
        return (draw(seed, 0, 1) ? 1000000 : 100000000) + draw(seed, 0, 10000);
    case PRICES:
        return 100 * draw(seed, 1, 50000) - 1;
    default:
        return 5 * draw(seed, 1, 20000000) + (i == 0);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static pannier_problem make_ordinary_case(uint64_t *seed, int kind, int64_t *weights) {
    static const size_t sizes[KINDS] = {100, 5000, 5000, 2000, 60, 60};
    pannier_problem problem = {
        .size = sizeof problem, .n = sizes[kind], .values = weights, .weights = weights};
    for (size_t j = 0; j < problem.n; j++)
        problem.capacity += (weights[j] = ordinary_weight(seed, kind, j)) / 2;
    problem.capacity += (kind == PRICES ? 0 : 503) - problem.capacity % 1000;
    return problem;
}

/* Work is counted in cells, so this holds on any machine. */
Test(techniques, ordinary_data_is_no_cliff) {
    static int64_t weights[5000];
    for (uint64_t i = 0, seed = 2; i < (uint64_t)10 * KINDS; i++) {
        pannier_problem problem = make_ordinary_case(&seed, (int)(i % KINDS), weights);
        int64_t value = 0;
        for (int sorted = 0; sorted < 2; sorted++) {
            pannier_result *r = pannier_solve(&problem, NULL);
            cr_assert(is_consistent(&problem, r) && r->status == PANNIER_OPTIMAL &&
                      (!sorted || r->value == value));
            cr_assert(r->cells < 100000000 && r->peak_bytes < 64 << 20, "case %lu", i);
            value = r->value;
            pannier_result_free(r);
            qsort(weights, problem.n, sizeof *weights, ascending);
        }
    }
}

Test(techniques, a_few_groups_are_no_cliff) {
    static int64_t weights[5000];
    static int64_t groups[5000];
    for (uint64_t i = 0, seed = 5; i < (uint64_t)4 * KINDS; i++) {
        pannier_problem problem = make_ordinary_case(&seed, (int)(i % KINDS), weights);
        pannier_rules rules = {.size = sizeof rules,
                               .groups = groups,
                               .flags = i / KINDS % 2 ? PANNIER_ONE_PER_GROUP : 0};
        for (size_t j = 0; j < problem.n; j++)
            groups[j] = j >= 10 && j < 19 ? (int64_t)j % 3 : -1;
        problem.rules = &rules;
        pannier_options options = {.size = sizeof options, .memory_limit = 64 << 20};
        options.method =
            i % 5 ? PANNIER_METHOD_AUTO : PANNIER_METHOD_DENSE; /* for plain ones only */
        pannier_result *r = pannier_solve(&problem, &options);
        cr_assert(!r->error && r->status == PANNIER_OPTIMAL, "case %lu", i);
        cr_assert(r->cells < 400000000 && r->peak_bytes < 64 << 20, "case %lu", i);
        pannier_result_free(r);
    }
}
