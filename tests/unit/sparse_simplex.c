/* A program's relaxation: the inverse of its basis, the sparse simplex method, and the integer
 * bound. */
#include "presolve/cost_fixing.h"
#include "presolve/subprogram.h"
#include "support/require.h"
#include "support/small_programs.h"

#include <string.h>

static small_program small;
static pn_scaled_program scaled;
static pn_sparse_simplex simplex;
static pn_program_bound bound;

static void begin_case(uint64_t *seed, program_shape shape) {
    make_small_program(seed, shape, &small);
    require(pn_scale_program(&small.program, &scaled) &&
                pn_sparse_simplex_begin(&scaled, &simplex) &&
                pn_program_bound_begin(&scaled, &bound),
            "no memory");
}

static void end_case(void) {
    pn_program_bound_end(&bound);
    pn_sparse_simplex_end(&simplex);
    pn_scaled_program_end(&scaled);
    end_small_program(&small);
}

/* With numbers that floating point holds well. */
static program_shape larger_shape(uint64_t *seed) {
    program_shape shape = {.value_bits = 16, .amount_bits = 4};
    shape.items = (size_t)draw(seed, 2, PROGRAM_ITEMS);
    shape.rules = (size_t)draw(seed, 1, (int64_t)shape.items);
    shape.copies = draw(seed, 0, 1);
    return shape;
}

/* Of the scaled matrix, with the slacks' columns. */
static double cell(size_t i, size_t j) {
    const size_t *starts = small.program.variable_starts;
    if (j >= small.program.n)
        return j - small.program.n == i;
    for (size_t k = starts[j]; k < starts[j + 1]; k++)
        if (scaled.by_variable[k].index == i)
            return scaled.by_variable[k].amount;
    return 0;
}

/* B (B^-1 x) = x, or (x B^-1) B = x. */
static void check_solve(uint64_t *seed, bool transposed) {
    pn_sparse_vector *x = &simplex.column;
    double given[PROGRAM_RULES] = {0};
    double size = 1;
    for (uint32_t i = 0; i < simplex.m; i++)
        if (draw(seed, 0, 3) == 0)
            pn_add_at(x, i, given[i] = (double)draw(seed, 1, 9));
    (transposed ? pn_btran : pn_ftran)(&simplex.inverse, x);
    for (size_t k = 0; k < x->count; k++)
        size += fabs(x->values[x->places[k]]);
    for (size_t i = 0; i < simplex.m; i++) {
        double product = 0;
        for (size_t k = 0; k < x->count; k++) {
            size_t at = x->places[k];
            product += x->values[at] *
                       (transposed ? cell(at, simplex.basics[i]) : cell(i, simplex.basics[at]));
        }
        require(fabs(product - given[i]) < 1e-8 * size, "a solve does not invert the basis");
    }
    pn_clear_vector(x);
}

/* Returns whether it has made a pivot, on the largest cell of some column. */
static bool pivot_any(uint64_t *seed) {
    pn_sparse_vector *column = &simplex.column;
    uint32_t entering = (uint32_t)draw(seed, 0, (int64_t)(simplex.n + simplex.m) - 1);
    uint32_t place = 0;
    for (uint32_t i = 0; i < simplex.m; i++)
        if (cell(i, entering) != 0)
            pn_add_at(column, i, cell(i, entering));
    pn_ftran(&simplex.inverse, column);
    for (uint32_t i = 0; i < simplex.m; i++)
        place = fabs(column->values[i]) > fabs(column->values[place]) ? i : place;
    bool made = simplex.m > 0 && fabs(column->values[place]) > 0.1 &&
                pn_add_pivot(&simplex.inverse, place, column);
    if (made)
        simplex.basics[place] = entering;
    pn_clear_vector(column);
    return made;
}

/* Returns whether the basis that it drew was singular. */
static bool factorise_any(uint64_t *seed) {
    uint8_t drawn[PROGRAM_ITEMS + PROGRAM_RULES] = {0};
    size_t all = simplex.n + simplex.m;
    size_t basic = 0;
    for (size_t j = 0, wanted = simplex.m; j < all; wanted -= drawn[j++])
        drawn[j] = (size_t)draw(seed, 1, (int64_t)(all - j)) <= wanted;
    memcpy(simplex.is_basic, drawn, all);
    pn_reinvert(&simplex.inverse, simplex.is_basic, simplex.basics);
    for (size_t j = 0; j < all; j++)
        basic += simplex.is_basic[j];
    require(basic == simplex.m, "the basis has the wrong size");
    for (size_t place = 0; place < simplex.m; place++)
        require(simplex.is_basic[simplex.basics[place]], "a nonbasic variable has a place");
    return memcmp(drawn, simplex.is_basic, all) != 0;
}

Test(sparse_simplex, the_factors_and_the_etas_invert_any_basis) {
    enum { CASES = 600 };
    int singular = 0;
    int pivots = 0;
    uint64_t seed = 1;
    for (int round = 0; round < CASES; round++) {
        begin_case(&seed, larger_shape(&seed));
        singular += factorise_any(&seed);
        for (int step = 0; step < 6; step++) {
            check_solve(&seed, false);
            check_solve(&seed, true);
            pivots += pivot_any(&seed);
        }
        end_case();
    }
    cr_expect(singular > 20 && singular < CASES - 20 && pivots > CASES);
}

static void check_feasible(const pn_sparse_simplex *own, const pn_domain *domain) {
    const double tolerance = 1e-5;
    for (size_t j = 0; j < own->n; j++)
        require(pn_simplex_level(own, j) > (double)domain->low[j] - tolerance &&
                    pn_simplex_level(own, j) < (double)domain->high[j] + tolerance,
                "a level is out of bounds");
    for (size_t i = 0; i < small.rules.count; i++) {
        double total = 0;
        for (size_t k = small.rule_starts[i]; k < small.rule_starts[i + 1]; k++)
            total += (double)small.terms[k].amount * pn_simplex_level(own, small.terms[k].item);
        require(total > (double)small.low[i] - tolerance &&
                    total < (double)small.high[i] + tolerance,
                "the relaxation's point breaks a rule");
    }
}

/* By duality, a feasible point that is worth a true bound is optimal. False if there is none. */
static bool solve_and_check(pn_sparse_simplex *own, const pn_domain *domain) {
    pn_set_simplex_bounds(own, domain->low, domain->high);
    pn_simplex_status status =
        pn_run_sparse_simplex(own, -INFINITY, pn_simplex_work(own) + 10000000);
    bool ray = status == PN_SIMPLEX_INFEASIBLE;
    pn_propose_multipliers(own, ray, bound.proposed);
    pn_evaluate_program_bound(&bound, ray, domain->low, domain->high);
    if (ray) {
        require(bound.bound < 0, "a ray proves nothing");
        return false;
    }
    require(status == PN_SIMPLEX_OPTIMAL, "the method does not finish");
    check_feasible(own, domain);
    double value = 0;
    for (size_t j = 0; j < own->n; j++)
        value += (double)small.values[j] * pn_simplex_level(own, j);
    require(fabs((double)bound.bound / (double)bound.scale - value) < 1e-3 &&
                fabs(pn_simplex_value(own) - value) < 1e-3,
            "the bound does not meet the value");
    return true;
}

static void narrow_any(uint64_t *seed, pn_domain *domain) {
    size_t j = (size_t)draw(seed, 0, (int64_t)domain->program->n - 1);
    int side = (int)draw(seed, PN_BELOW, PN_ABOVE);
    pn_keep_near(domain, j, side, (domain->high[j] - domain->low[j]) / 2);
}

Test(sparse_simplex, it_reaches_the_optimum_or_a_ray_after_new_bounds_and_copies) {
    int counts[2] = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 1500; round++) {
        pn_sparse_simplex other;
        pn_sparse_simplex *both[] = {&simplex, &other};
        pn_domain domain;
        lower_thresholds(&seed);
        pn_tuning.perturbation = pn_default_tuning.perturbation;
        begin_case(&seed, larger_shape(&seed));
        require(pn_sparse_simplex_begin(&scaled, &other), "no memory");
        require(pn_domain_begin(&small.program, &domain), "no memory");
        for (int step = 0; step < 12; step++) {
            bool feasible = solve_and_check(both[step % 2], &domain);
            counts[feasible]++;
            if (!feasible)
                pn_undo(&domain, 0);
            narrow_any(&seed, &domain);
            if (draw(&seed, 0, 1))
                pn_copy_sparse_simplex(both[1 - step % 2], both[step % 2]);
        }
        pn_domain_end(&domain);
        pn_sparse_simplex_end(&other);
        end_case();
    }
    cr_expect(counts[false] > 1000 && counts[true] > 1000);
}

/* The method's own multipliers, of which some are spoilt a little, or are anything at all. */
static void propose_any(uint64_t *seed, bool ray) {
    const double oddities[] = {NAN, INFINITY, -INFINITY, 1e300, 1e-300, 0};
    int64_t spoiling = draw(seed, 0, 3);
    pn_simplex_status status = pn_run_sparse_simplex(&simplex, -INFINITY, 100000);
    pn_propose_multipliers(&simplex, ray && status == PN_SIMPLEX_INFEASIBLE, bound.proposed);
    for (size_t i = 0; i < simplex.m; i++) {
        double factor = (double)draw(seed, -1000, 1000) / 1000;
        if (spoiling == 1)
            bound.proposed[i] *= 1 + factor / 8;
        if (spoiling == 2)
            bound.proposed[i] = ldexp(factor, (int)draw(seed, -70, 125));
        if (spoiling == 3 && factor > 0.5)
            bound.proposed[i] = oddities[draw(seed, 0, 5)];
    }
}

static size_t count_reaching(const point_list *list, int64_t cutoff) {
    size_t count = 0;
    while (count < list->count && list->points[count].value >= cutoff)
        count++;
    return count;
}

/* Returns whether fixing has dropped any lesser point. */
static bool fix_and_check(pn_domain *domain, const point_list *all, int64_t cutoff) {
    static point_list left;
    pn_program core;
    pn_wide gap = pn_program_gap(&bound, pn_round_cutoff(&scaled, cutoff));
    pn_fix_by_reduced_costs(domain, &bound, gap);
    pn_fix_slacks(domain, &bound, gap);
    require(pn_make_subprogram(domain, (pn_subprogram_options){0}, &core) == PN_FOUND,
            "fixing leaves nothing");
    list_points(&core, &left);
    require(count_reaching(&left, cutoff) == count_reaching(all, cutoff),
            "fixing loses a point that reaches the cutoff");
    pn_program_end(&core);
    return left.count < all->count;
}

Test(sparse_simplex, the_bound_and_fixing_are_true_at_any_multipliers) {
    static point_list all;
    int fixed = 0;
    uint64_t seed = 3;
    for (int round = 0; round < 8000; round++) {
        bool ray = round % 4 == 0;
        pn_domain domain;
        begin_case(&seed, listable_shape(&seed));
        list_points(&small.program, &all);
        require(pn_domain_begin(&small.program, &domain), "no memory");
        propose_any(&seed, ray);
        pn_evaluate_program_bound(&bound, ray, domain.low, domain.high);
        if (ray) {
            require(bound.bound >= 0 || all.count == 0, "a ray refutes a feasible program");
        } else if (all.count > 0) {
            int64_t rank = draw(&seed, 0, pn_min((int64_t)all.count - 1, 3));
            require(pn_bound_on_value(&bound) >= all.points->value, "the bound is too low");
            fixed += fix_and_check(&domain, &all, all.points[rank].value);
        }
        pn_domain_end(&domain);
        end_case();
    }
    cr_expect_gt(fixed, 500);
}
