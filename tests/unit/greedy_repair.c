/* Greedy repair against enumeration, and the selections that a stop gives under rules. */
#include "search/greedy_repair.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static void expect_honest(const pn_model *model, const pn_assignment *selection, pn_wide value) {
    for (size_t group = 0; group < model->groups; group++) {
        pn_assignment own = selection[group];
        cr_assert(own.group == group && own.copies >= model->exactly_one[group]);
        cr_assert(own.copies == 0 ||
                  (own.item >= model->starts[group] && own.item < model->starts[group + 1] &&
                   own.copies <= pn_most(model, own.item)));
    }
    cr_assert_eq(obeys_model(model, selection), value > -PN_INFINITY);
    cr_assert(value == -PN_INFINITY || value == total_in(model, selection, model->values));
}

Test(greedy_repair, nearly_always_finds_a_selection_and_often_the_best) {
    static small_model small;
    static listed_selection list[LISTED_SELECTIONS];
    pn_assignment selection[MODEL_ITEMS];
    int feasible = 0;
    int found[2] = {0};
    int best[2] = {0};
    for (uint64_t turn = 0, seed = 1; turn < 3000; turn++) {
        make_listable_model(&seed, 500, &small);
        const pn_model *model = &small.model;
        size_t count = list_selections(model, true, list);
        bool relaxed = solve_relaxation(&small) == PN_OPEN;
        feasible += count > 0;
        expect_honest(model, selection, pn_take_first_fit(model, selection));
        for (int from_base = 0; from_base <= relaxed; from_base++) {
            pn_wide value = pn_repair_greedily(model, from_base ? &small.lagrangian : NULL,
                                               INFINITY, selection);
            expect_honest(model, selection, value);
            found[from_base] += value > -PN_INFINITY;
            best[from_base] += count > 0 && value == list->value;
        }
        pn_run_end(model->run);
    }
    for (int i = 0; i < 2; i++)
        cr_expect(found[i] > 0.8 * feasible && best[i] > 0.6 * feasible, "%d and %d of %d",
                  found[i], best[i], feasible);
}

typedef enum rule { CAPACITIES, GROUPS, ONE_OF_EACH, COUNTS, FEW, EXACT, FLOOR, COVER, RULES } rule;

enum { ITEMS = 3000, COLUMNS = 6 };

/* It points into itself, so it is never copied. */
typedef struct portfolio {
    int64_t values[ITEMS], weights[COLUMNS][ITEMS], counts[ITEMS], groups[ITEMS];
    pannier_capacity capacities[COLUMNS - 1];
    pannier_rules rules;
    pannier_problem problem;
} portfolio;

/* Values go with the weights, and each capacity holds somewhat less than a quarter of them. */
static void make_portfolio(uint64_t seed, rule kind, portfolio *p) {
    static const uint64_t flags[RULES] = {[ONE_OF_EACH] = PANNIER_ONE_PER_GROUP,
                                          [FEW] = PANNIER_MAX_ITEMS,
                                          [EXACT] = PANNIER_MAX_ITEMS,
                                          [FLOOR] = PANNIER_MIN_WEIGHT,
                                          [COVER] = PANNIER_MIN_WEIGHT | PANNIER_MINIMIZE};
    const int64_t capacity = INT64_C(110000) * ITEMS;
    for (size_t j = 0; j < ITEMS; j++) {
        p->values[j] = draw(&seed, 1, 3000000);
        p->counts[j] = draw(&seed, 1, 20);
        p->groups[j] = (int64_t)j / 4;
        for (size_t i = 0; i < COLUMNS; i++)
            p->values[j] += p->weights[i][j] = draw(&seed, 1, 1000000);
    }
    for (size_t i = 1; i < COLUMNS; i++)
        p->capacities[i - 1] = (pannier_capacity){p->weights[i], .capacity.whole = capacity};
    p->rules = (pannier_rules){.size = sizeof p->rules,
                               .flags = flags[kind],
                               .min_weight.whole =
                                   flags[kind] & PANNIER_MIN_WEIGHT ? capacity - capacity / 100 : 0,
                               .min_items = kind == EXACT ? ITEMS / 5 : 0,
                               .max_items = flags[kind] & PANNIER_MAX_ITEMS ? ITEMS / 5 : 0,
                               .groups = kind == GROUPS || kind == ONE_OF_EACH ? p->groups : NULL,
                               .capacities = p->capacities,
                               .capacity_count = COLUMNS - 1};
    p->problem = (pannier_problem){.size = sizeof p->problem,
                                   .n = ITEMS,
                                   .values = p->values,
                                   .weights = p->weights[0],
                                   .capacity = capacity,
                                   .counts = kind == COUNTS ? p->counts : NULL,
                                   .rules = &p->rules};
}

static double gap_of(const pannier_result *r) {
    return fabs(r->real_bound - r->real_value) / fmax(r->real_bound, r->real_value);
}

Test(greedy_repair, a_stop_at_once_comes_close_under_each_rule) {
    static portfolio p;
    const pannier_options stopped = {sizeof stopped, .cancel = &(pannier_cancel){1}};
    for (rule kind = 0; kind < RULES; kind++) {
        make_portfolio(kind, kind, &p);
        pannier_result *r = pannier_solve(&p.problem, &stopped);
        cr_expect(r->selection_count == 1 && gap_of(r) < 0.01, "rule %d: %g", kind, gap_of(r));
        pannier_result_free(r);
    }
}

/* The root's relaxation then counts as long, and the stop does not wait for it. */
static bool stop_in_the_simplex_method(const char *file, int line) {
    static bool repaired;
    (void)line;
    repaired = file && (repaired || strstr(file, "greedy_repair.c"));
    return repaired && strstr(file, "simplex.c");
}

Test(greedy_repair, a_stop_during_a_long_relaxation_has_a_selection_and_a_bound) {
    static portfolio p;
    pn_tuning.greedy_items = pn_tuning.long_relaxation = pn_tuning.sample_entries = 0;
    pn_tuning.greedy_nanoseconds = 0;
    pn_tuning.sifted_samples = 2;
    pn_tuning.poll_mask = 63;
    pn_poll_hook = stop_in_the_simplex_method;
    for (rule kind = 0; kind < RULES; kind++) {
        make_portfolio(kind, kind, &p);
        stop_in_the_simplex_method(NULL, 0);
        pannier_result *r = pannier_solve(
            &p.problem, &(pannier_options){sizeof(pannier_options), .threads = 1, .gap = 1e-3});
        cr_expect(r->selection_count == 1 && gap_of(r) < 0.2, "rule %d: %g", kind, gap_of(r));
        cr_expect(kind != CAPACITIES || r->status == PANNIER_INTERRUPTED);
        pannier_result_free(r);
    }
}
