/* The simplex method: against the exact optimum of small relaxations, and by duality on large ones.
 */
#include "bound/simplex.h"
#include "bound/sifting.h"
#include "runtime/stats.h"
#include "runtime/tuning.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <math.h>

enum { DIMENSIONS = 3, MOST_VERTICES = 7, MOST_PLANES = 128 };

/* The multipliers y = numerators / denominator. */
typedef struct point {
    pn_wide numerators[DIMENSIONS], denominator;
} point;

/* The y with normal y = offset. */
typedef struct plane {
    pn_wide normal[DIMENSIONS], offset;
} plane;

static size_t list_vertices(const pn_model *model, size_t group, pn_assignment *vertices) {
    size_t count = 0;
    if (!model->exactly_one[group])
        vertices[count++] = pn_assignment_of(group, 0, 0);
    for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
        vertices[count++] = pn_assignment_of(group, j, 1);
        if (pn_most(model, j) > 1)
            vertices[count++] = pn_assignment_of(group, j, pn_most(model, j));
    }
    return count;
}

/* L(y), with the values times `worth`. It is exact but for the last division. */
static long double dual_value(const pn_model *model, int worth, const point *y) {
    pn_wide total = 0;
    for (size_t i = 0; i < model->constraint_count; i++) {
        const pn_constraint *constraint = &model->constraints[i];
        pn_wide side = y->numerators[i] > 0 ? constraint->high : constraint->low;
        if (y->numerators[i] != 0 && pn_abs(side) == PN_INFINITY)
            return INFINITY;
        total += y->numerators[i] * side;
    }
    for (size_t group = 0; group < model->groups; group++) {
        pn_assignment vertices[MOST_VERTICES];
        pn_wide best = -PN_INFINITY;
        for (size_t k = list_vertices(model, group, vertices); k-- > 0;) {
            pn_wide reduced = worth * y->denominator * pn_amount_of(model->values, vertices[k]);
            for (size_t i = 0; i < model->constraint_count; i++)
                reduced -=
                    y->numerators[i] * pn_amount_of(model->constraints[i].amounts, vertices[k]);
            best = pn_max_wide(best, reduced);
        }
        total += best;
    }
    return (long double)total / (long double)y->denominator;
}

/* Of three planes' normals, with their offsets in place of one column, if that is below 3. */
static pn_wide determinant(const plane *const planes[DIMENSIONS], size_t replaced) {
    pn_wide a[DIMENSIONS][DIMENSIONS];
    for (size_t p = 0; p < DIMENSIONS; p++)
        for (size_t i = 0; i < DIMENSIONS; i++)
            a[p][i] = i == replaced ? planes[p]->offset : planes[p]->normal[i];
    return a[0][0] * (a[1][1] * a[2][2] - a[1][2] * a[2][1]) -
           a[0][1] * (a[1][0] * a[2][2] - a[1][2] * a[2][0]) +
           a[0][2] * (a[1][0] * a[2][1] - a[1][1] * a[2][0]);
}

/* Where L bends: at each y[i] = 0, and where two vertices of a group tie. With no values L is
 * linear along each ray, so y[i] = 1 and y[i] = -1 are added, to meet the rays. */
static size_t list_planes(const pn_model *model, int worth, plane *planes) {
    size_t count = 0;
    for (size_t i = 0; i < DIMENSIONS; i++)
        for (int offset = -!worth; offset <= !worth; offset++)
            planes[count++] = (plane){.normal = {i == 0, i == 1, i == 2}, .offset = offset};
    for (size_t group = 0; group < model->groups; group++) {
        pn_assignment vertices[MOST_VERTICES];
        for (size_t a = list_vertices(model, group, vertices); a-- > 0;) {
            for (size_t b = 0; b < a; b++, count++) {
                planes[count] =
                    (plane){.offset = worth * (pn_amount_of(model->values, vertices[a]) -
                                               pn_amount_of(model->values, vertices[b]))};
                for (size_t i = 0; i < model->constraint_count; i++)
                    planes[count].normal[i] =
                        pn_amount_of(model->constraints[i].amounts, vertices[a]) -
                        pn_amount_of(model->constraints[i].amounts, vertices[b]);
            }
        }
    }
    return count;
}

/* L is convex and piecewise linear, so if it has a minimum, that is where three planes meet. */
static long double least_dual_value(const pn_model *model, int worth) {
    plane planes[MOST_PLANES];
    const plane *end = planes + list_planes(model, worth, planes);
    const plane *three[DIMENSIONS];
    long double least = INFINITY;
    for (three[0] = planes; three[0] < end; three[0]++) {
        for (three[1] = three[0] + 1; three[1] < end; three[1]++) {
            for (three[2] = three[1] + 1; three[2] < end; three[2]++) {
                pn_wide whole = determinant(three, DIMENSIONS);
                point y = {.denominator = pn_abs(whole)};
                for (size_t i = 0; i < DIMENSIONS && whole != 0; i++)
                    y.numerators[i] = whole > 0 ? determinant(three, i) : -determinant(three, i);
                least = whole != 0 ? fminl(least, dual_value(model, worth, &y)) : least;
            }
        }
    }
    return least;
}

/* A column's total at the basis's own solution. */
static long double primal_total(const small_model *small, const int64_t *amounts) {
    const pn_model *model = &small->model;
    long double total = 0;
    for (size_t group = 0; group < model->groups; group++) {
        pn_wide key = pn_amount_of(amounts, pn_vertex_assignment(model, group, small->keys[group]));
        long double key_share = 1;
        for (size_t p = 0; p < small->basis.size; p++) {
            pn_basic edge = small->basis.basics[p];
            if (edge.group != group)
                continue;
            long double share = small->basis.shares[p];
            cr_assert(share > -1e-9 && (key_share -= share) > -1e-9);
            total += share * (long double)pn_amount_of(
                                 amounts, pn_vertex_assignment(model, group, edge.vertex));
        }
        total += key_share * (long double)key;
    }
    return total;
}

static long double bound_of(const small_model *small) {
    return (long double)small->lagrangian.bound / (long double)small->lagrangian.scale;
}

/* A feasible point that is worth a true bound proves both optimal. */
static bool is_optimal(const small_model *small) {
    const pn_model *model = &small->model;
    for (const pn_constraint *at = model->constraints;
         at < model->constraints + model->constraint_count; at++) {
        long double total = primal_total(small, at->amounts);
        long double error = 1e-9L * (long double)(at->span.size + 1);
        if (total < (long double)at->low - error || total > (long double)at->high + error)
            return false;
    }
    return fabsl(primal_total(small, model->values) - bound_of(small)) <=
           1e-9L * (long double)(model->value_span.size + 1);
}

/* Passes are cut into blocks, but the method takes all the steps that it needs. */
static void lower_other_thresholds(uint64_t *seed) {
    lower_thresholds(seed);
    pn_tuning.simplex_steps = pn_default_tuning.simplex_steps;
}

Test(simplex, finds_the_exact_optimum_or_proves_that_there_is_none) {
    static small_model small;
    int optima = 0;
    int contradictions = 0;
    for (uint64_t turn = 0, seed = 1; turn < 1500; turn++) {
        lower_other_thresholds(&seed);
        model_shape shape = {.items = 6, .selections = INFINITY, .capacities = 1 + turn % 3};
        shape.counted = shape.capacities < DIMENSIONS && draw(&seed, 0, 2) == 0;
        shape.value_range = INT64_C(1) << draw(&seed, 1, 12);
        shape.amount_range = INT64_C(1) << draw(&seed, 1, 12);
        make_small_model(&seed, shape, &small);
        bool feasible = least_dual_value(&small.model, 0) >= 0; /* Farkas's lemma */
        cr_assert_eq(solve_relaxation(&small), feasible ? PN_OPEN : PN_NONE, "case %lu", turn);
        if (feasible) {
            long double error = fabsl(bound_of(&small) - least_dual_value(&small.model, 1));
            cr_assert(error < 1e-9L * shape.value_range && is_optimal(&small), "case %lu", turn);
        }
        optima += feasible;
        contradictions += small.basis.infeasible;
        pn_run_end(small.model.run);
    }
    cr_assert(optima > 1000 && contradictions > 10, "%d and %d", optima, contradictions);
}

/* As a node's children do, it then starts again from that basis, with one constraint more. */
Test(simplex, solves_large_models_from_cold_and_warm_starts) {
    static small_model small;
    int optima = 0;
    for (uint64_t turn = 0, seed = 2; turn < 600; turn++) {
        lower_other_thresholds(&seed);
        model_shape shape = {.items = MODEL_ITEMS, .selections = INFINITY, .counted = true};
        shape.capacities = (size_t)draw(&seed, 1, turn % 20 ? 5 : PANNIER_MOST_CAPACITIES);
        shape.value_range = INT64_C(1) << draw(&seed, 1, 50);
        shape.amount_range = INT64_C(1) << draw(&seed, 1, 50);
        make_small_model(&seed, shape, &small);
        for (size_t count = shape.capacities; count <= shape.capacities + 1; count++) {
            small.model.constraint_count = count;
            pn_outcome outcome = solve_relaxation(&small);
            cr_assert(outcome == PN_NONE || (outcome == PN_OPEN && is_optimal(&small)),
                      "case %lu, with %zu constraints", turn, count);
            optima += outcome == PN_OPEN;
        }
        pn_run_end(small.model.run);
    }
    cr_assert_gt(optima, 1150);
}

/* Samples are so small that bands are often too narrow. An estimate must be a basis that gives a
 * true bound, and from which sifting goes on. */
Test(simplex, sifting_reaches_the_optimum_that_the_whole_model_gives) {
    static small_model small;
    static pn_stats stats;
    uint64_t sifted = 0;
    int estimates = 0;
    for (uint64_t turn = 0, seed = 3; turn < 1500; turn++) {
        lower_other_thresholds(&seed);
        pn_tuning.sample_entries = 0;
        model_shape shape = {.items = MODEL_ITEMS, .selections = INFINITY, .counted = true};
        shape.capacities = (size_t)draw(&seed, 1, 3);
        shape.value_range = INT64_C(1) << draw(&seed, 1, 50);
        shape.amount_range = INT64_C(1) << draw(&seed, 1, 50);
        make_small_model(&seed, shape, &small);
        pn_stats_begin(small.model.run, &stats);
        double work = 0;
        small.basis.keys = small.keys;
        small.lagrangian = (pn_lagrangian){.base = small.base, .least_costs = small.least_costs};
        long double estimate = INFINITY;
        if (turn % 2 &&
            pn_estimate_basis(&small.model, &small.basis, small.model.groups / 2, &work) &&
            pn_evaluate_lagrangian(&small.model, &small.basis, NULL, &small.lagrangian) == PN_OPEN)
            estimate = bound_of(&small);
        pn_outcome outcome = solve_relaxation(&small);
        long double error = 1e-9L * (long double)(small.model.value_span.size + 1);
        cr_assert(outcome == PN_NONE ||
                      (is_optimal(&small) && bound_of(&small) <= estimate + error),
                  "case %lu", turn);
        estimates += estimate < INFINITY;
        sifted += stats.counts[PN_SIFTING][PN_BOUNDS] > 0;
        pn_run_end(small.model.run);
    }
    cr_assert(sifted > 200 && estimates > 100, "%lu and %d", sifted, estimates);
}

/* The tolerances follow a typical group, so the rounding errors of far larger ones exceed them. */
Test(simplex, large_groups_with_counts_leave_no_singular_basis) {
    static small_model small;
    int optima = 0;
    for (uint64_t turn = 0, seed = 4; turn < 1000; turn++) {
        model_shape shape = {.items = MODEL_ITEMS,
                             .selections = INFINITY,
                             .capacities = (size_t)draw(&seed, 2, 8),
                             .value_range = 1 << 20,
                             .amount_range = 1 << 20};
        make_small_model(&seed, shape, &small);
        pn_model typical = small.model;
        for (size_t i = 0; i < typical.constraint_count; i++)
            typical.constraints[i].span.size >>= 16;
        double work = 0;
        pn_outcome outcome = pn_pivot_to_optimum(
            &(pn_linear_program){.model = &small.model, .whole = &typical}, &small.basis, &work);
        long double inverse[PN_MOST_CONSTRAINTS][PN_MOST_CONSTRAINTS];
        cr_assert(pn_invert_basis(&small.model, &small.basis, inverse), "case %lu", turn);
        cr_assert(outcome == PN_FOUND || small.basis.infeasible, "case %lu", turn);
        optima += outcome == PN_FOUND;
        pn_run_end(small.model.run);
    }
    cr_assert_gt(optima, 900);
}
