/* Problems with linear rules that are too large to enumerate. The solvers of cores must agree on
 * their values, and any number of threads on their selections. */
#include "runtime/stats.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MOST_ITEMS = 200, MOST_RULES = 24, MOST_PAIRS = 400, SEEDS = 4 };

static struct {
    pannier_problem problem;
    pannier_rules rules;
    int64_t values[MOST_ITEMS], weights[MOST_ITEMS], counts[MOST_ITEMS];
    pannier_constraint constraints[MOST_RULES];
    size_t items[MOST_RULES][MOST_ITEMS];
    int64_t coefficients[MOST_RULES][MOST_ITEMS];
    pannier_pair pairs[MOST_PAIRS];
} drawn;

/* About `taken` of them fit. */
static void draw_items(uint64_t *seed, size_t n, int64_t taken) {
    drawn.rules = (pannier_rules){sizeof drawn.rules, .constraints = drawn.constraints};
    drawn.problem = (pannier_problem){.size = sizeof drawn.problem,
                                      .n = n,
                                      .values = drawn.values,
                                      .weights = drawn.weights,
                                      .capacity = 55 * taken,
                                      .rules = &drawn.rules};
    for (size_t i = 0; i < n; i++) {
        drawn.weights[i] = draw(seed, 10, 100);
        drawn.values[i] = 3 * drawn.weights[i] + draw(seed, 0, 300);
    }
}

/* With no items yet. */
static void add_constraint(int64_t min, int64_t max) {
    size_t i = drawn.rules.constraint_count++;
    drawn.constraints[i] = (pannier_constraint){.items = drawn.items[i],
                                                .coefficients = drawn.coefficients[i],
                                                .flags = PANNIER_MIN | PANNIER_MAX,
                                                .min = {min},
                                                .max = {max}};
}

static void add_term(size_t constraint, size_t item, int64_t coefficient) {
    size_t k = drawn.constraints[constraint].count++;
    drawn.items[constraint][k] = item;
    drawn.coefficients[constraint][k] = coefficient;
}

/* Each pair's second item comes before its first. Returns how many there are. */
static size_t draw_pairs(uint64_t *seed, size_t count) {
    for (size_t k = 0; k < count; k++) {
        int64_t first = draw(seed, 1, (int64_t)drawn.problem.n - 1);
        drawn.pairs[k] = (pannier_pair){(size_t)first, (size_t)draw(seed, 0, first - 1)};
    }
    return count;
}

/* Two players for each position, and at most two from a club. */
static void draw_lineup(uint64_t *seed) {
    enum { POSITIONS = 4, CLUBS = 8 };
    draw_items(seed, (size_t)draw(seed, 40, 60), 8);
    for (size_t i = 0; i < POSITIONS + CLUBS; i++)
        add_constraint(i < POSITIONS ? 2 : 0, 2);
    for (size_t item = 0; item < drawn.problem.n; item++) {
        drawn.values[item] = 1000 * drawn.values[item] + draw(seed, 0, 999);
        add_term(item % POSITIONS, item, 1);
        add_term(POSITIONS + (size_t)draw(seed, 0, CLUBS - 1), item, 1);
    }
    drawn.rules.best = 6;
    drawn.rules.differ_by = (size_t)draw(seed, 3, 6);
}

/* One or two for each position, so the lineups are of several sizes. */
static void draw_open_lineup(uint64_t *seed) {
    draw_lineup(seed);
    for (size_t i = 0; i < 4; i++)
        drawn.constraints[i].min.whole = 1;
}

static void draw_knapsack_that_differs(uint64_t *seed) {
    draw_lineup(seed);
    drawn.rules.constraint_count = 0;
}

/* Each sector has a range of spending. */
static void draw_portfolio(uint64_t *seed) {
    enum { SECTORS = 5 };
    draw_items(seed, (size_t)draw(seed, 40, 70), 15);
    for (size_t i = 0; i < SECTORS; i++)
        add_constraint(100, 220);
    for (size_t item = 0; item < drawn.problem.n; item++)
        add_term(item % SECTORS, item, drawn.weights[item]);
    drawn.rules.conflicts = drawn.pairs;
    drawn.rules.conflict_count = draw_pairs(seed, 12);
}

static void draw_dependencies(uint64_t *seed) {
    draw_items(seed, (size_t)draw(seed, 100, MOST_ITEMS), 30);
    for (size_t item = 0; item < drawn.problem.n; item++)
        drawn.values[item] -= 200;
    drawn.rules.needs = drawn.pairs;
    drawn.rules.need_count = draw_pairs(seed, drawn.problem.n * 3 / 2);
}

static void draw_conflicts(uint64_t *seed) {
    draw_items(seed, (size_t)draw(seed, 50, 90), 20);
    drawn.rules.conflicts = drawn.pairs;
    drawn.rules.conflict_count = draw_pairs(seed, 3 * drawn.problem.n);
}

/* A few copies of each item, and sums with either sign. */
static void draw_copies(uint64_t *seed) {
    draw_items(seed, 40, 25);
    drawn.problem.counts = drawn.counts;
    for (size_t item = 0; item < drawn.problem.n; item++)
        drawn.counts[item] = draw(seed, 1, 4);
    for (size_t i = 0; i < 10; i++) {
        add_constraint(-draw(seed, 0, 8), draw(seed, 0, 12));
        for (size_t item = (size_t)draw(seed, 0, 9); item < 40; item += (size_t)draw(seed, 1, 14))
            add_term(i, item, draw(seed, -4, 6));
    }
    drawn.rules.needs = drawn.pairs;
    drawn.rules.need_count = draw_pairs(seed, 6);
}

typedef enum solver { DEFAULT, MODELS, PROPAGATING_TREE, DIAGRAM_TREE, SOLVERS } solver;

/* Rounds are so short that workers donate. */
static pannier_result *solve_by(solver chosen, int threads) {
    const uint64_t grouping = UINT64_C(1) << PN_GROUPING;
    const uint64_t diagram = UINT64_C(1) << PN_DIAGRAM_TREE;
    const uint64_t withouts[] = {0, diagram, grouping | diagram, grouping};
    pn_tuning = pn_default_tuning;
    pn_tuning.without = withouts[chosen];
    if (chosen != DEFAULT) {
        pn_tuning.root_constraints = 0;
        pn_tuning.core_constraints = pn_tuning.narrow_constraints = 32;
        pn_tuning.round_work = 500;
    }
    pannier_result *result = pannier_solve(
        &drawn.problem, &(pannier_options){sizeof(pannier_options), .threads = threads});
    cr_assert_eq(result->status, PANNIER_OPTIMAL, "solver %d: %s", chosen, result->message);
    return result;
}

static bool same_values(const pannier_result *a, const pannier_result *b) {
    bool same = a->value == b->value && a->selection_count == b->selection_count;
    for (size_t k = 0; same && k + 1 < a->selection_count; k++)
        same = a->others[k]->value == b->others[k]->value;
    return same;
}

static bool same_selections(const pannier_result *a, const pannier_result *b) {
    bool same = same_values(a, b) && same_items(a, b) &&
                (!a->counts || !memcmp(a->counts, b->counts, a->item_count * sizeof *a->counts));
    for (size_t k = 0; same && k + 1 < a->selection_count; k++) {
        const pannier_other *other = a->others[k];
        same = other->change_count == b->others[k]->change_count &&
               !memcmp(other->changes, b->others[k]->changes,
                       other->change_count * sizeof *other->changes);
    }
    return same;
}

static void compare_solvers(void (*draw_problem)(uint64_t *seed)) {
    uint64_t seed = 1;
    for (int round = 0; round < SEEDS; round++) {
        draw_problem(&seed);
        if (drawn.rules.best == 0 && round % 2)
            drawn.rules.best = 12;
        pannier_result *expected = solve_by(DEFAULT, 1);
        for (solver chosen = MODELS; chosen < SOLVERS; chosen++) {
            pannier_result *alone = solve_by(chosen, 1);
            pannier_result *shared = solve_by(chosen, 3);
            cr_expect(same_values(alone, expected), "case %d, solver %d", round, chosen);
            cr_expect(same_selections(alone, shared), "case %d, solver %d", round, chosen);
            pannier_result_free(alone);
            pannier_result_free(shared);
        }
        pannier_result_free(expected);
    }
}

Test(program_solvers, lineups_that_differ) { compare_solvers(draw_lineup); }
Test(program_solvers, lineups_of_several_sizes) { compare_solvers(draw_open_lineup); }
Test(program_solvers, knapsacks_that_differ) { compare_solvers(draw_knapsack_that_differs); }
Test(program_solvers, portfolios) { compare_solvers(draw_portfolio); }
Test(program_solvers, dependencies) { compare_solvers(draw_dependencies); }
Test(program_solvers, conflicts) { compare_solvers(draw_conflicts); }
Test(program_solvers, copies) { compare_solvers(draw_copies); }

/* The same ties on a far larger base take about as many nodes, unless the bound cannot see them. */
Test(program_solvers, nearly_tied_values_are_told_apart) {
    enum { TAKEN = 20, SMALL_BASE = 1000 };
    const int64_t large_base = 1000000000;
    uint64_t seed = 1;
    draw_items(&seed, 80, 80);
    drawn.rules.flags = PANNIER_MAX_ITEMS;
    drawn.rules.max_items = TAKEN;
    drawn.rules.conflicts = drawn.pairs;
    drawn.rules.conflict_count = draw_pairs(&seed, 240);
    for (size_t item = 0; item < drawn.problem.n; item++)
        drawn.values[item] = SMALL_BASE + draw(&seed, 0, 3);
    pannier_result *small = solve_by(PROPAGATING_TREE, 1);
    for (size_t item = 0; item < drawn.problem.n; item++)
        drawn.values[item] += large_base - SMALL_BASE;
    pannier_result *large = solve_by(PROPAGATING_TREE, 1);
    cr_expect_eq(large->value - TAKEN * large_base, small->value - (int64_t)TAKEN * SMALL_BASE);
    cr_expect_lt(large->cells, 20 * small->cells);
    pannier_result_free(small);
    pannier_result_free(large);
}
