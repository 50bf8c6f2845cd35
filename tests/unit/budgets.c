/* Frontiers at a few budgets under every rule, and the selections of any frontier's points. */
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
