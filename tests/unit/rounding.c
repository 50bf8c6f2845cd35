/* Weights with more digits than 64 bits hold: results are true for the caller's own numbers. */
#include "api/exact.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <math.h>

#define PROBLEM(...) ((pannier_problem){.size = sizeof(pannier_problem), __VA_ARGS__})

Test(rounding, dust_that_fits_is_taken) {
    enum { N = 1001 };
    static int64_t values[N];
    static pannier_decimal decimals[N];
    static double reals[N];
    for (size_t i = 0; i < N; i++) {
        values[i] = i > 0 ? 1 : 1000000;
        decimals[i] = i > 0 ? (pannier_decimal){1, -20} : (pannier_decimal){99999999999999998, -17};
        reals[i] = i > 0 ? 1e-20 : nextafter(1, 0);
    }
    pannier_problem problems[] = {
        PROBLEM(N, values, .decimal_weights = decimals, .decimal_capacity = {1}),
        PROBLEM(N, values, .real_weights = reals, .real_capacity = 1)};
    for (size_t i = 0; i < 2; i++) {
        pannier_result *r = pannier_solve(&problems[i], NULL);
        cr_assert(r->status == PANNIER_OPTIMAL && r->value == 1001000 && r->bound == 1001000);
        cr_assert(r->weight_unit.rounded && r->weight <= r->capacity && r->real_weight <= 1);
        pannier_result_free(r);
    }
}

Test(rounding, dust_that_does_not_fit_leaves_a_gap) {
    pannier_problem problem =
        PROBLEM(2, (int64_t[]){5, 1}, .real_weights = (double[]){1, 1e-300}, .real_capacity = 1);
    for (int frontier = 0; frontier < 2; frontier++) {
        pannier_result *r = (frontier ? pannier_frontier : pannier_solve)(&problem, NULL);
        cr_assert(r->status == PANNIER_GAP_LIMIT && r->value == 5 && r->bound >= 5);
        pannier_result_free(r);
    }
    problem.counts = (int64_t[]){1, PANNIER_UNLIMITED};
    pannier_result *r = pannier_solve(&problem, NULL);
    cr_assert(r->error == PANNIER_ERROR_OVERFLOW && r->error_item == 1);
    pannier_result_free(r);
}

enum { ITEMS = 9, DIGITS = 30, BITS = 100 };

/* The numbers exactly, in units of 10^-DIGITS or 2^-BITS. */
typedef struct fine_case {
    int64_t values[ITEMS], counts[ITEMS];
    pn_wide weights[ITEMS], capacity;
    pannier_decimal decimals[ITEMS];
    double reals[ITEMS];
} fine_case;

static pn_wide power(int radix, int64_t exponent) {
    return exponent == 0 ? 1 : radix * power(radix, exponent - 1);
}

/* Eighths, just short of eighths, and dust of about that size. */
static fine_case make_fine_case(uint64_t *seed, int radix) {
    int places = radix == 2 ? BITS : DIGITS;
    int kept = radix == 2 ? 50 : 17;
    fine_case c = {.capacity = power(radix, places)};
    for (size_t i = 0; i < ITEMS; i++) {
        bool dust = draw(seed, 0, 1);
        int64_t exponent = dust ? draw(seed, kept, draw(seed, kept, places)) : kept;
        int64_t digits =
            dust ? draw(seed, 1, 99)
                 : (int64_t)power(radix, kept) / 8 * draw(seed, 1, 8) - draw(seed, 0, 1);
        c.values[i] = draw(seed, 1, dust ? 3 : 30);
        c.counts[i] = draw(seed, 1, 2);
        c.weights[i] = digits * power(radix, places - exponent);
        c.decimals[i] = (pannier_decimal){digits, (int32_t)-exponent};
        c.reals[i] = ldexp((double)digits, (int)-exponent);
    }
    return c;
}

static int64_t optimum_of(const fine_case *c, size_t from, pn_wide room) {
    int64_t best = 0;
    for (int64_t k = 0; from < ITEMS && k <= c->counts[from] && k * c->weights[from] <= room; k++)
        best = pn_max(best,
                      k * c->values[from] + optimum_of(c, from + 1, room - k * c->weights[from]));
    return best;
}

Test(rounding, selections_fit_and_bounds_hold) {
    int statuses[2] = {0, 0};
    for (uint64_t i = 0, seed = 1; i < 4000; i++) {
        lower_thresholds(&seed);
        fine_case c = make_fine_case(&seed, i % 2 ? 2 : 10);
        pannier_problem problem =
            i % 2
                ? PROBLEM(ITEMS, c.values, .real_weights = c.reals, .real_capacity = 1)
                : PROBLEM(ITEMS, c.values, .decimal_weights = c.decimals, .decimal_capacity = {1});
        problem.counts = c.counts;
        pannier_result *r = pannier_solve(&problem, NULL);
        pn_wide weight = 0;
        for (size_t j = 0; j < r->item_count; j++)
            weight += c.weights[r->items[j]] * r->counts[j];
        int64_t optimum = optimum_of(&c, 0, c.capacity);
        cr_assert(r->status <= PANNIER_GAP_LIMIT && weight <= c.capacity, "case %lu", i);
        cr_assert(r->bound >= optimum && (r->status == PANNIER_GAP_LIMIT) == (r->value < r->bound));
        statuses[r->status] += r->weight_unit.rounded;
        pannier_result_free(r);
    }
    cr_assert(statuses[PANNIER_OPTIMAL] > 1000 && statuses[PANNIER_GAP_LIMIT] > 100);
}

Test(rounding, decimal_totals_have_every_digit) {
    char text[PANNIER_TOTAL_BYTES];
    pannier_decimal numbers[] = {{1, 20}, {3, -1}, {-25, -12}, {1, 4000}, {1, -4000}};
    static const struct {
        int64_t copies[3];
        const char *total;
    } sums[] = {{{1, 1, 0}, "100000000000000000000.3"},
                {{-1, 1, 0}, "-99999999999999999999.7"},
                {{0, 0, 4}, "-0.0000000001"},
                {{0, INT64_MAX, 0}, "2767011611056432742.1"},
                {{0, 0, 0}, "0"}};
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++) {
        cr_assert_eq(pannier_decimal_total(numbers, sums[i].copies, 3, text), PANNIER_OK);
        cr_assert_str_eq(text, sums[i].total);
    }
    cr_assert(pannier_decimal_total(numbers, NULL, 5, text) == PANNIER_OK && strlen(text) == 8002);
    numbers[3].exponent++;
    cr_assert_eq(pannier_decimal_total(numbers, NULL, 5, text), PANNIER_ERROR_ARGUMENT);
}

Test(rounding, the_long_accumulator_agrees_with_128_bits) {
    static pn_exact_sum sum;
    for (uint64_t i = 0, seed = 2; i < 20000; i++) {
        int radix = i % 2 ? 2 : 10;
        int32_t lowest = (int32_t)draw(&seed, -1000, 900);
        pn_wide total = 0;
        pn_exact_begin(&sum, radix);
        for (int64_t terms = draw(&seed, 0, 5); terms > 0; terms--) {
            int64_t digits = draw(&seed, -(INT64_C(1) << 40), INT64_C(1) << 40);
            int64_t shift = draw(&seed, 0, radix == 2 ? 60 : 18);
            int64_t times = draw(&seed, 0, 1) ? draw(&seed, -1, 1) : draw(&seed, -999999, 999999);
            pn_exact_add(&sum, (pn_number){digits, lowest + (int32_t)shift}, times);
            total += digits * power(radix, shift) * times;
        }
        pn_number read = pn_exact_number(&sum);
        cr_assert_eq(pn_exact_sign(&sum), total < 0 ? -1 : total > 0);
        for (; read.exponent < lowest && read.digits != 0; read.exponent++)
            read.digits /= radix;
        pn_wide unit = total == 0 ? 1 : power(radix, read.exponent - lowest);
        cr_assert(read.digits == total / unit && !read.truncated == (total % unit == 0));
        cr_assert(!read.truncated || pn_abs(read.digits) >= INT64_MAX / radix);
    }
}

/* Rounded down, the dust lets {0, 1} pass for the best. */
Test(rounding, ranks_are_listed_against_the_best_that_passes) {
    const int64_t values[] = {9, 4, 3, 1};
    const double weights[] = {1, 0x1p-100, 0.5, 0.5};
    pannier_rules rules = {.size = sizeof rules, .flags = PANNIER_EXACT, .best = 2};
    pannier_result *r = pannier_solve(
        &PROBLEM(4, values, .real_weights = weights, .real_capacity = 1, .rules = &rules), NULL);
    cr_assert(r->selection_count == 2 && r->value == 9 && r->item_count == 1 && r->items[0] == 0);
    const pannier_other *second = r->others[0];
    cr_assert(second->value == 4 && second->real_weight == 1 && second->change_count == 3);
    for (size_t i = 0; i < 3; i++)
        cr_assert(second->changes[i].item == i + (i > 0) && second->changes[i].count == (i > 0));
    pannier_result_free(r);
}

Test(rounding, units_are_exact_up_to_63_bits_with_rules_or_without) {
    const double values[] = {0x1.8p62, 1};
    pannier_rules rules = {.size = sizeof rules};
    for (rules.best = 1; rules.best <= 2; rules.best++) {
        pannier_result *r =
            pannier_solve(&PROBLEM(2, .real_values = values, .weights = (int64_t[]){1, 1},
                                   .capacity = 2, .rules = &rules),
                          NULL);
        cr_assert(r->status == PANNIER_OPTIMAL && r->item_count == 2 && r->bound == r->value);
        cr_assert(r->value == (INT64_C(3) << 61) + 1 && !r->value_unit.rounded);
        pannier_result_free(r);
    }
}

Test(rounding, a_stopped_frontier_has_a_true_bound) {
    pannier_result *r =
        pannier_frontier(&PROBLEM(2, (int64_t[]){5, 1}, (int64_t[]){1, 2}, 2),
                         &(pannier_options){.size = sizeof(pannier_options), .memory_limit = 1});
    cr_assert(r->status == PANNIER_MEMORY_LIMIT && r->point_count == 0 && r->bound >= 5);
    pannier_result_free(r);
}
