/* Lattice branching, from its proofs to whole solves, compared with enumeration. */
#include "lattice/basis_reduction.h"
#include "lattice/enumeration.h"
#include "lattice/lattice_branching.h"
#include "lattice/range_tableau.h"
#include "runtime/stats.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { MOST_VARIABLES = 5, MOST_ROWS = MOST_VARIABLES + 3, MOST_POINTS = 4096 };

/* A small integer program as a region, and its points. A point's number has its variables for
 * digits. */
typedef struct program {
    pn_region region;
    int64_t basis[MOST_VARIABLES * MOST_ROWS];
    size_t variables, numbers;
    int64_t radix;
    int64_t rows[MOST_POINTS][MOST_ROWS];
    bool inside[MOST_POINTS], visited[MOST_POINTS];
    size_t inside_count;
} program;

static program p;

static void list_points(void) {
    for (size_t number = 0; number < p.numbers; number++) {
        memset(p.rows[number], 0, sizeof p.rows[number]);
        for (size_t j = 0, rest = number; j < p.variables; j++, rest /= (size_t)p.radix)
            pn_add_multiple(p.rows[number], pn_basis_vector(&p.region, j), (int64_t)rest % p.radix,
                            p.region.rows);
    }
}

/* Each side is at, or near, the row of one point or another, so many are met exactly. */
static void make_program(uint64_t *seed) {
    static const int64_t radices[] = {4096, 64, 16, 8, 5};
    size_t n = (size_t)draw(seed, 1, MOST_VARIABLES);
    int64_t range = INT64_C(1) << draw(seed, 1, 30);
    p.region = (pn_region){.dimension = n, .rows = n + (size_t)draw(seed, 1, 3), .basis = p.basis};
    p.variables = n;
    p.radix = draw(seed, 2, radices[n - 1]);
    p.numbers = (size_t)llround(pow((double)p.radix, (double)n));
    bool parallel = draw(seed, 0, 1);
    for (size_t j = 0; j < n; j++) {
        int64_t *column = pn_basis_vector(&p.region, j);
        for (size_t i = 0; i < p.region.rows; i++)
            column[i] = i < n               ? i == j
                        : i > n && parallel ? column[n] + draw(seed, 0, 2)
                                            : draw(seed, -range / 4, range);
        p.region.high[j] = p.radix - 1;
    }
    list_points();
    const int64_t *some = p.rows[draw(seed, 0, (int64_t)p.numbers - 1)];
    for (size_t i = n; i < p.region.rows; i++) {
        int64_t other = draw(seed, 0, 1) ? p.rows[draw(seed, 0, (int64_t)p.numbers - 1)][i]
                                         : some[i] + draw(seed, -2, 2);
        p.region.low[i] = pn_min(some[i], other) + (draw(seed, 0, 5) == 0);
        p.region.high[i] = pn_max(pn_max(some[i], other), p.region.low[i]);
    }
    p.inside_count = 0;
    for (size_t number = 0; number < p.numbers; number++) {
        p.visited[number] = false;
        p.inside[number] = true;
        for (size_t i = n; i < p.region.rows; i++)
            p.inside[number] &=
                p.region.low[i] <= p.rows[number][i] && p.rows[number][i] <= p.region.high[i];
        p.inside_count += p.inside[number];
    }
    pn_set_first_scales(&p.region);
}

static pn_row_factors draw_factors(uint64_t *seed) {
    static const double odd[] = {0, 1e-320, 1e300, -1e17, INFINITY, NAN};
    pn_row_factors own = {.count = (size_t)draw(seed, 0, (int64_t)p.variables + 1)};
    for (size_t k = 0; k < own.count; k++) {
        own.rows[k] = (uint8_t)draw(seed, 0, (int64_t)p.region.rows - 1);
        own.factors[k] = draw(seed, 0, 15) ? (double)draw(seed, -4, 4) / 2 : odd[draw(seed, 0, 5)];
    }
    return own;
}

/* The basis is not reduced, so the coordinates are the variables. */
Test(lattice, any_factors_give_true_proofs) {
    int empty = 0, sharp = 0, radii = 0;
    for (uint64_t seed = 1, turn = 0; turn < 3000; turn++) {
        make_program(&seed);
        for (size_t j = 0; j < p.variables; j++)
            p.region.radii[j] = p.radix;
        cr_assert(pn_radii_fit(&p.region));
        pn_row_factors factors = draw_factors(&seed);
        size_t row = (size_t)draw(&seed, 0, (int64_t)p.region.rows - 1);
        int64_t sign = 2 * draw(&seed, 0, 1) - 1;
        int64_t function[MOST_VARIABLES];
        for (size_t j = 0; j < p.variables; j++)
            function[j] = sign * pn_basis_vector(&p.region, j)[row];
        int64_t greatest = pn_prove_greatest(&p.region, function, &factors);
        empty += pn_proves_empty(&p.region, &factors);
        cr_assert(p.inside_count == 0 || !pn_proves_empty(&p.region, &factors));

        pn_effort effort = {.limit = INFINITY};
        double cells[MOST_VARIABLES * MOST_ROWS];
        pn_range_tableau tableau = {.cells = cells};
        pn_start_range_tableau(&tableau, &p.region, 1, &effort);
        bool proved = true;
        for (size_t j = 0; j < p.variables; j++)
            p.region.radii[j] = draw(&seed, 1, 2 * p.radix);
        for (size_t j = 0; j < p.variables; j++) {
            pn_coordinate_factors(&tableau, &p.region, j, &factors);
            proved &= pn_proves_radius(&p.region, j, &factors);
        }
        radii += proved;
        for (size_t number = 0; number < p.numbers; number++) {
            if (!p.inside[number])
                continue;
            cr_assert(sign * p.rows[number][row] <= greatest);
            sharp += sign * p.rows[number][row] == greatest;
            for (size_t j = 0; j < p.variables && proved; j++)
                cr_assert(p.rows[number][j] < p.region.radii[j]);
        }
    }
    cr_assert(empty > 0 && sharp > 100 && radii > 100, "%d %d %d", empty, sharp, radii);
}

static bool mark_point(pn_point_search *search, const int64_t *point) {
    size_t number = 0;
    for (size_t j = p.variables; j-- > 0;)
        number = number * (size_t)p.radix + (size_t)point[j];
    if (number >= p.numbers || !p.inside[number] ||
        memcmp(point, p.rows[number], p.region.rows * sizeof *point) != 0)
        cr_assert_fail("a point is not the region's");
    p.visited[number] = true;
    if (search->context && draw(search->context, 0, 7) == 0)
        search->least_value = point[p.region.rows - 1];
    return true;
}

Test(lattice, the_search_visits_every_point_above_its_floor) {
    for (uint64_t seed = 2, turn = 0; turn < 3000; turn++) {
        lower_thresholds(&seed);
        make_program(&seed);
        pn_effort effort = {.run = test_run(), .limit = INFINITY};
        pn_point_search search = {.effort = &effort,
                                  .least_value = -INT64_MAX,
                                  .visit = mark_point,
                                  .context = turn % 2 ? &seed : NULL};
        cr_assert_eq(pn_enumerate_region(&p.region, &search), PN_NONE, "turn %lu", turn);
        size_t missed = 0;
        for (size_t number = 0; number < p.numbers; number++)
            missed += p.inside[number] && !p.visited[number] &&
                      p.rows[number][p.region.rows - 1] >= search.least_value;
        cr_assert_eq(missed, 0, "turn %lu", turn);
        pn_run_end(effort.run);
    }
}

/* It may be cut short, search only some kinds, or find the numbers too large. Whatever it has not
 * offered must be within its bound. */
Test(lattice, a_model_gets_its_best_selections_or_a_true_bound) {
    static small_model small;
    static listed_selection selections[LISTED_SELECTIONS];
    enum { TURNS = 4000 };
    int proved = 0;
    for (uint64_t seed = 3, turn = 0; turn < TURNS; turn++) {
        lower_thresholds(&seed);
        make_listable_model(&seed, 1000, &small);
        const pn_model *model = &small.model;
        size_t count = list_selections(model, true, selections);
        pn_pool pool = pn_pool_of_ranks(model, (size_t)1 << draw(&seed, 0, 4), -PN_INFINITY, false);
        pn_effort effort = {.run = model->run,
                            .limit = turn % 8 ? INFINITY : (double)draw(&seed, 0, 10000)};
        if (!pn_is_empty(model))
            cr_assert_eq(pn_branch_on_lattice(model, &pool, turn, &effort), PN_OPEN);
        proved += pn_is_proved(&pool);
        pn_sort_pool(&pool);
        cr_assert_leq(pool.count, count);
        for (size_t rank = 0; rank < pn_min_size(count, pool.wanted); rank++) {
            int64_t value = selections[rank].value;
            bool found = rank < pool.count && pool.ranks.heap[rank]->value == value;
            cr_assert(found || (value <= pool.bound && !pn_is_proved(&pool)), "turn %lu", turn);
            cr_assert(rank >= pool.count || pool.ranks.heap[rank]->value <= value);
        }
        pn_pool_end(&pool);
        pn_run_end(model->run);
    }
    cr_assert_gt(proved, TURNS / 2);
}

static uint64_t tally_of(const pannier_result *result, const char *measure) {
    for (size_t i = 0; i < result->counter_count; i++)
        if (result->counters[i].technique == pn_technique_names[PN_LATTICE_BRANCHING] &&
            strcmp(result->counters[i].measure, measure) == 0)
            return result->counters[i].amount;
    return 0;
}

/* The last kind fills what each choice of the others leaves. */
static int64_t best_by_counts(const pannier_problem *problem, size_t j, int64_t room,
                              int64_t left) {
    int64_t most = pn_min(pn_min(problem->counts[j], left), room / problem->weights[j]);
    int64_t best = most * problem->values[j];
    for (int64_t x = 0; x <= most && j + 1 < problem->n; x++)
        best = pn_max(best,
                      x * problem->values[j] +
                          best_by_counts(problem, j + 1, room - x * problem->weights[j], left - x));
    return best;
}

/* Every other one has a limit on the count; the rest go to the leaf, in pieces. */
Test(lattice, a_few_heavy_kinds_are_solved_exactly) {
    uint64_t selections[2] = {0, 0};
    for (uint64_t seed = 4, turn = 0; turn < 200; turn++) {
        int64_t values[5], weights[5], counts[5];
        pannier_rules rules = {.size = sizeof rules, .flags = PANNIER_MAX_ITEMS};
        pannier_problem problem = {.size = sizeof problem,
                                   .n = (size_t)draw(&seed, 3, 5),
                                   .values = values,
                                   .weights = weights,
                                   .counts = counts,
                                   .rules = turn % 2 ? &rules : NULL};
        int64_t top = INT64_C(1) << draw(&seed, 10, 40);
        for (size_t j = 0; j < problem.n; j++) {
            weights[j] = draw(&seed, top / 4, top);
            values[j] = weights[j] + draw(&seed, 0, 3);
            counts[j] = draw(&seed, 10, problem.n == 3 ? 600 : problem.n == 4 ? 80 : 30);
            problem.capacity += weights[j] * counts[j] / 2;
            rules.max_items += counts[j] / 2;
        }
        lower_thresholds(&seed);
        pannier_result *result = pannier_solve(
            &problem, &(pannier_options){.size = sizeof(pannier_options), .stats = 1});
        int64_t left = problem.rules ? (int64_t)rules.max_items : INT64_MAX;
        cr_assert_eq(result->status, PANNIER_OPTIMAL);
        cr_assert_eq(result->value, best_by_counts(&problem, 0, problem.capacity, left));
        selections[turn % 2] += tally_of(result, "selections");
        pannier_result_free(result);
    }
    cr_assert(selections[0] > 20 && selections[1] > 20);
}

/* Rows would need hundreds of megabytes for the first, and could not hold the others. */
Test(lattice, memory_does_not_grow_with_the_counts) {
    for (int64_t factor = 1; factor <= 1000000; factor *= 1000) {
        pannier_rules rules = {
            .size = sizeof rules, .flags = PANNIER_MAX_ITEMS, .max_items = 38107 * factor};
        pannier_problem problem = {.size = sizeof problem,
                                   .n = 4,
                                   .values = (int64_t[]){107, 112, 11, 22},
                                   .weights = (int64_t[]){105, 110, 9, 20},
                                   .counts = (int64_t[]){PANNIER_UNLIMITED, 9923044 * factor,
                                                         1274925 * factor, PANNIER_UNLIMITED},
                                   .capacity = 3327146 * factor,
                                   .rules = &rules};
        pannier_options options = {.size = sizeof options, .memory_limit = 8 << 20};
        pannier_result *result = pannier_solve(&problem, &options);
        cr_assert_eq(result->status, PANNIER_OPTIMAL);
        cr_assert_eq(result->value, 3403360 * factor);
        pannier_result_free(result);
    }
}
