/* Frontiers at a few budgets under every rule, and the selections of any frontier's points. */
#include "api/number.h"
#include "runtime/run.h"
#include "runtime/tuning.h"
#include "support/linear_calls.h"
#include "support/linear_cases.h"

#include <string.h>

enum { MOST_POINTS = 40 };

/* Enumerates the best selection of a case at its least weight, and checks one that is given. */
typedef struct contest {
    const rule_case *r;
    size_t count;
    pannier_point best;
    int64_t least_weight;
    const int64_t *given;
    pannier_point of_given;
    bool obeyed;
} contest;

static void contend(void *context, const int64_t *copies, pn_wide weight, pn_wide value) {
    contest *c = context;
    pn_wide gain = (c->r->rules.flags & PANNIER_MINIMIZE ? -1 : 1) * (value - c->best.value);
    pannier_point own = {(int64_t)weight, (int64_t)value};
    if (c->count++ == 0 || gain > 0 || (gain == 0 && weight < c->best.weight))
        c->best = own;
    c->least_weight = pn_min(c->least_weight, own.weight);
    if (c->given && memcmp(copies, c->given, c->r->c.n * sizeof *copies) == 0) {
        c->of_given = own;
        c->obeyed = true;
    }
}

static contest hold_contest(const rule_case *given, uint64_t without, int64_t capacity,
                            const int64_t *copies) {
    static rule_case r;
    contest c = {.r = &r, .given = copies};
    r = *given;
    r.rules.flags &= ~without;
    r.problem.capacity = capacity;
    each_selection(&r, contend, &c);
    return c;
}

static size_t expected_points(const rule_case *r, size_t budgets, pannier_point *points) {
    int64_t top = r->problem.capacity;
    if (r->rules.flags & PANNIER_NO_CAPACITY)
        top = hold_contest(r, 0, top, NULL).best.weight;
    int64_t low = pn_min(
        hold_contest(r, PANNIER_EXACT | PANNIER_CUTOFF, r->problem.capacity, NULL).least_weight,
        top);
    size_t count = 0;
    for (size_t k = 0; k < budgets; k++) {
        pn_wide budget = budgets > 1 ? low + ((pn_wide)top - low) * k / (budgets - 1) : top;
        contest c = hold_contest(r, PANNIER_NO_CAPACITY, (int64_t)budget, NULL);
        if (c.count > 0 && (count == 0 || points[count - 1].weight != c.best.weight))
            points[count++] = c.best;
    }
    return count;
}

static void copies_of(const pannier_selection *selection, size_t n, int64_t *copies) {
    memset(copies, 0, n * sizeof *copies);
    for (size_t i = 0; i < selection->item_count; i++) {
        cr_assert(i == 0 || selection->items[i - 1] < selection->items[i]);
        copies[selection->items[i]] = selection->counts ? selection->counts[i] : 1;
    }
}

static void check_selections(const rule_case *r, const pannier_result *result) {
    int64_t copies[RULE_ITEMS];
    for (size_t i = 0; i < result->point_count; i++) {
        pannier_point point = result->points[i];
        cr_assert_eq(!result->point_selections[i].counts, !r->problem.counts);
        copies_of(&result->point_selections[i], r->c.n, copies);
        contest c = hold_contest(r, PANNIER_NO_CAPACITY, point.weight, copies);
        cr_assert(c.obeyed && c.of_given.weight == point.weight && c.of_given.value == point.value);
    }
}

static bool same_selections(const pannier_result *a, const pannier_result *b) {
    bool same = a->point_count == b->point_count;
    for (size_t i = 0; i < a->point_count && same; i++)
        same = a->point_selections[i].item_count == b->point_selections[i].item_count &&
               memcmp(a->point_selections[i].items, b->point_selections[i].items,
                      a->point_selections[i].item_count * sizeof(size_t)) == 0;
    return same;
}

Test(budgets, any_rules_match_enumeration) {
    static rule_case r;
    size_t seen = 0;
    for (uint64_t turn = 0, seed = 1; turn < 1500; turn++) {
        lower_thresholds(&seed);
        (turn % 2 ? make_linear_case : make_rule_case)(&seed, &r);
        r.rules.best = r.rules.differ_by = 0;
        if (!r.tiny || r.rounded || r.c.n > 9)
            continue;
        pannier_options options = {sizeof options, .threads = 1, .flags = PANNIER_SELECTIONS,
                                   .points = (size_t)draw(&seed, 1, turn % 16 ? 6 : MOST_POINTS)};
        pannier_point expected[MOST_POINTS];
        size_t count = expected_points(&r, options.points, expected);
        pannier_result *result = pannier_frontier(&r.problem, &options);
        cr_assert_eq(result->status, count ? PANNIER_OPTIMAL : PANNIER_INFEASIBLE, "turn %lu: %s",
                     turn, result->message);
        cr_assert(result->point_count == count &&
                      (!count || memcmp(result->points, expected, count * sizeof *expected) == 0),
                  "turn %lu", turn);
        cr_assert(!count || (result->value == expected[count - 1].value &&
                             result->bound == result->value && !result->fine_points));
        check_selections(&r, result);
        options.threads = 3;
        pannier_result *shared = turn % 8 < 2 ? pannier_frontier(&r.problem, &options) : NULL;
        cr_assert(!shared || same_selections(result, shared), "turn %lu", turn);
        pannier_result_free(shared);
        pannier_result_free(result);
        seen += count;
    }
    cr_assert_gt(seen, 800);
}

Test(budgets, every_step_has_its_selection) {
    static rule_case r;
    size_t seen = 0;
    for (uint64_t turn = 0, seed = 2; turn < 500; turn++) {
        lower_thresholds(&seed);
        r.tiny = true;
        r.c = make_case(&seed, (size_t)draw(&seed, 0, 7), turn % 2 ? 30 : 1 << 30);
        add_rules(&seed, &r);
        for (size_t i = 0; i < r.c.n; i++)
            r.c.weights[i] = labs(r.c.weights[i]);
        r.problem.capacity = labs(r.problem.capacity);
        r.rules = (pannier_rules){
            sizeof r.rules,
            r.rules.flags & (PANNIER_MINIMIZE | PANNIER_ONE_PER_GROUP | PANNIER_NO_CAPACITY),
            .groups = r.rules.groups,
            r.required,
            r.rules.required_count,
            r.excluded,
            r.rules.excluded_count};
        pannier_result *result = pannier_frontier(
            &r.problem, &(pannier_options){sizeof(pannier_options), .flags = PANNIER_SELECTIONS,
                                           .points = turn % 3 ? 0 : 4});
        cr_assert(result->status == PANNIER_OPTIMAL || result->status == PANNIER_INFEASIBLE);
        check_selections(&r, result);
        seen += result->point_count;
        pannier_result_free(result);
    }
    cr_assert_gt(seen, 1000);
}

Test(budgets, a_refusal_names_its_remedy) {
    pannier_rules rules = {sizeof rules, .min_items = 1};
    pannier_problem problem = {sizeof problem, 1, LIST(1), LIST(1), 1, .rules = &rules};
    expect_message(pannier_frontier(&problem, NULL), PANNIER_ERROR_ARGUMENT,
                   "a frontier cannot take min_items; if that is meant, set points");
    rules.best = 2;
    for (size_t points = 0; points < 2; points++)
        expect_message(pannier_frontier(
                           &problem, &(pannier_options){sizeof(pannier_options), .points = points}),
                       PANNIER_ERROR_ARGUMENT, "a frontier cannot take best");
}

enum { TYPED_ITEMS = 9 };

/* Tenths, as doubles whose totals differ in their last bits, or as decimals. One value or weight
 * may dwarf the others. */
typedef struct typed_case {
    double values[TYPED_ITEMS], weights[TYPED_ITEMS];
    pannier_decimal decimal_values[TYPED_ITEMS], decimal_weights[TYPED_ITEMS];
    int64_t groups[TYPED_ITEMS];
    pannier_rules rules;
    pannier_problem problem;
} typed_case;

static void make_typed_case(uint64_t *seed, typed_case *t) {
    bool real = draw(seed, 0, 1);
    int64_t dwarfing = draw(seed, 0, 5);
    *t = (typed_case){.rules = {sizeof t->rules}};
    for (size_t j = 0; j < TYPED_ITEMS; j++) {
        t->decimal_values[j] = (pannier_decimal){draw(seed, 1, 50), j || dwarfing != 0 ? -1 : 25};
        t->decimal_weights[j] = (pannier_decimal){draw(seed, 1, 50), j || dwarfing != 1 ? -1 : -25};
        t->values[j] = pn_number_to_real(t->decimal_values[j], 10);
        t->weights[j] = pn_number_to_real(t->decimal_weights[j], 10);
        t->groups[j] = (int64_t)j / 3;
    }
    if (draw(seed, 0, 1)) {
        t->rules.groups = t->groups;
        t->rules.flags = (uint64_t)draw(seed, 0, 1) * (PANNIER_MINIMIZE | PANNIER_ONE_PER_GROUP);
    }
    t->problem = (pannier_problem){sizeof t->problem, TYPED_ITEMS, .rules = &t->rules};
    t->problem.real_values = real ? t->values : NULL;
    t->problem.real_weights = real ? t->weights : NULL;
    t->problem.real_capacity = real ? 15.55 : 0;
    t->problem.decimal_values = real ? NULL : t->decimal_values;
    t->problem.decimal_weights = real ? NULL : t->decimal_weights;
    t->problem.decimal_capacity = (pannier_decimal){real ? 0 : 1555, -2};
}

static double real_total(const pannier_result *r, size_t i, bool value) {
    pannier_unit unit = value ? r->value_unit : r->weight_unit;
    const pannier_fine_point *fine = r->fine_points ? &r->fine_points[i] : NULL;
    if (!fine)
        return pn_to_real(value ? r->points[i].value : r->points[i].weight, unit);
    unit.exponent = value ? fine->value_exponent : fine->weight_exponent;
    return pn_to_real(value ? fine->value : fine->weight, unit);
}

static bool is_near(double a, double b) { return fabs(a - b) <= 1e-11 * fabs(b); }

static pannier_result *trace_typed_case(const typed_case *t, size_t points) {
    pannier_result *r = pannier_frontier(
        &t->problem, &(pannier_options){sizeof(pannier_options), .threads = 1, .points = points,
                                        .flags = PANNIER_SELECTIONS});
    cr_assert(r->status <= PANNIER_GAP_LIMIT && r->point_count > 0, "%s", r->message);
    for (size_t i = 0; i < r->point_count && r->status == PANNIER_OPTIMAL; i++) {
        const pannier_selection *own = &r->point_selections[i];
        double weight = 0;
        double value = 0;
        for (size_t k = 0; k < own->item_count; k++) {
            weight += t->weights[own->items[k]];
            value += t->values[own->items[k]];
        }
        cr_assert(is_near(real_total(r, i, false), weight) &&
                      is_near(real_total(r, i, true), value),
                  "(%g, %g) has the totals (%g, %g)", real_total(r, i, false),
                  real_total(r, i, true), weight, value);
    }
    return r;
}

/* A rule that changes nothing takes the budgets from the sweep to the scenarios. */
Test(budgets, doubles_and_decimals_agree_with_the_sweep) {
    static typed_case t;
    size_t compared = 0;
    for (uint64_t turn = 0, seed = 3; turn < 300; turn++) {
        make_typed_case(&seed, &t);
        pannier_result_free(trace_typed_case(&t, 0));
        pannier_result *swept = trace_typed_case(&t, 8);
        t.rules.flags |= PANNIER_ALLOW_NEGATIVE;
        pannier_result *solved = trace_typed_case(&t, 8);
        cr_assert(is_near(solved->real_value, swept->real_value), "turn %lu", turn);
        bool exact = !swept->value_unit.rounded && !swept->weight_unit.rounded;
        cr_assert(!exact || solved->point_count == swept->point_count, "turn %lu", turn);
        for (size_t i = 0; exact && i < swept->point_count; i++, compared++)
            cr_assert(real_total(solved, i, false) == real_total(swept, i, false) &&
                          real_total(solved, i, true) == real_total(swept, i, true),
                      "turn %lu", turn);
        pannier_result_free(swept);
        pannier_result_free(solved);
    }
    cr_assert_gt(compared, 500);
}

Test(budgets, too_many_selections_reach_the_memory_limit) {
    static int64_t numbers[400];
    for (size_t j = 0; j < 400; j++)
        numbers[j] = (int64_t)j + 1;
    pannier_problem problem = {sizeof problem, 400, numbers, numbers, 80000};
    pannier_options options = {sizeof options, .memory_limit = 8 << 20};
    pannier_result *r = pannier_frontier(&problem, &options);
    cr_expect_eq(r->point_count, 80001);
    pannier_result_free(r);
    options.flags = PANNIER_SELECTIONS;
    r = pannier_frontier(&problem, &options);
    cr_expect(r->status == PANNIER_MEMORY_LIMIT && r->point_count == 0 && !r->point_selections);
    cr_expect_leq(r->peak_bytes, options.memory_limit);
    pannier_result_free(r);
}

Test(budgets, very_many_budgets_take_a_solve_for_each_point) {
    pannier_rules rules = {sizeof rules, NEEDS({0, 1})};
    pannier_problem problem = {sizeof problem,         2,         LIST(5, 1),
                               LIST(INT64_MAX - 8, 7), INT64_MAX, .rules = &rules};
    pannier_result *r =
        pannier_frontier(&problem, &(pannier_options){sizeof(pannier_options), .points = SIZE_MAX});
    const pannier_point expected[] = {{0, 0}, {7, 1}, {INT64_MAX - 1, 6}};
    cr_assert_eq(r->point_count, 3);
    cr_expect_arr_eq(r->points, expected, sizeof expected);
    pannier_result_free(r);
}

Test(budgets, exact_totals_reach_the_last_below_a_finer_capacity) {
    pannier_rules rules = {sizeof rules, .flags = PANNIER_EXACT};
    pannier_problem problem = {sizeof problem,
                               2,
                               (int64_t[]){1, 2},
                               .decimal_weights = (pannier_decimal[]){{4}, {6}},
                               .decimal_capacity = {105, -1},
                               .rules = &rules};
    for (size_t points = 1; points <= 100; points += 99) {
        pannier_result *result = pannier_frontier(
            &problem, &(pannier_options){sizeof(pannier_options), .points = points, .gap = 0.5});
        cr_assert(result->status == PANNIER_OPTIMAL && result->point_count == (points > 1 ? 4 : 1));
        cr_assert(result->real_weight == 10 && result->value == 3);
        pannier_result_free(result);
    }
}
