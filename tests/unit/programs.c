/* Propagation, subprograms, dual reductions and grouping, compared with enumeration. */
#include "presolve/chains.h"
#include "presolve/grouping.h"
#include "presolve/program_presolve.h"
#include "presolve/subprogram.h"
#include "search/search.h"
#include "support/linear_calls.h"
#include "support/require.h"
#include "support/small_programs.h"

#include <string.h>

enum { CASES = 4000 };

static small_program small;
static point_list all, left;

static void next_program(uint64_t *seed) {
    make_small_program(seed, listable_shape(seed), &small);
    list_points(&small.program, &all);
}

static bool has_point(const pn_domain *domain, const listed_point *point) {
    return is_within(point->levels, domain->low, domain->high, domain->program->n);
}

static size_t points_within(const pn_domain *domain) {
    size_t count = 0;
    for (size_t k = 0; k < all.count; k++)
        count += has_point(domain, &all.points[k]);
    return count;
}

static void narrow_any(uint64_t *seed, pn_domain *domain) {
    size_t j = (size_t)draw(seed, 0, (int64_t)domain->program->n - 1);
    int side = (int)draw(seed, PN_BELOW, PN_ABOVE);
    pn_keep_near(domain, j, side, draw(seed, 0, (domain->high[j] - domain->low[j]) / 2));
}

/* Returns how many changes it made. */
static size_t propagate_and_check(pn_domain *domain) {
    size_t count = points_within(domain);
    size_t trail_length = domain->trail_length;
    bool open = pn_propagate(domain);
    size_t n = domain->program->n;
    require(count == (open ? points_within(domain) : 0), "a feasible point is lost");
    if (open && memcmp(domain->low, domain->high, n * sizeof *domain->low) == 0)
        require(count == 1, "a domain of one infeasible point is not empty");
    return domain->trail_length - trail_length;
}

Test(programs, propagation_keeps_every_feasible_point_and_can_be_undone) {
    size_t changes = 0;
    uint64_t seed = 1;
    for (int round = 0; round < CASES; round++) {
        pn_domain domain;
        pn_domain root;
        next_program(&seed);
        require(pn_domain_begin(&small.program, &domain) && pn_domain_begin(&small.program, &root),
                "no memory");
        changes += propagate_and_check(&domain);
        pn_copy_domain(&root, &domain);
        for (int descent = 0; descent < 3 && !root.empty; descent++) {
            for (int depth = 0; depth < 12 && !domain.empty; depth++) {
                narrow_any(&seed, &domain);
                changes += propagate_and_check(&domain);
            }
            pn_undo(&domain, root.trail_length);
            require(!domain.empty &&
                        !memcmp(domain.low, root.low, small.program.n * sizeof *root.low) &&
                        !memcmp(domain.high, root.high, small.program.n * sizeof *root.high) &&
                        !memcmp(domain.rooms, root.rooms, small.program.m * sizeof *root.rooms),
                    "undoing does not restore the domain");
        }
        pn_domain_end(&root);
        pn_domain_end(&domain);
        end_small_program(&small);
    }
    cr_expect_gt(changes, CASES);
}

static bool same_selection(const listed_point *a, const listed_point *b) {
    return a->value == b->value && memcmp(a->copies, b->copies, sizeof a->copies) == 0;
}

Test(programs, a_subprogram_has_the_points_of_its_domain) {
    size_t aggregated = 0;
    uint64_t seed = 2;
    for (int round = 0; round < CASES; round++) {
        pn_domain domain;
        pn_program part;
        size_t count = 0;
        next_program(&seed);
        require(pn_domain_begin(&small.program, &domain), "no memory");
        for (int64_t k = draw(&seed, 0, 2); k > 0; k--)
            narrow_any(&seed, &domain);
        for (size_t k = 0; k < all.count; k++)
            if (has_point(&domain, &all.points[k]))
                all.points[count++] = all.points[k];
        left.count = 0;
        if (pn_make_subprogram(&domain, (pn_subprogram_options){0}, &part) == PN_FOUND) {
            list_points(&part, &left);
            aggregated += part.link_count > part.n;
        }
        require(left.count == count, "the number of points differs");
        for (size_t k = 0; k < count; k++)
            require(same_selection(&left.points[k], &all.points[k]), "a point differs");
        pn_program_end(&part);
        pn_domain_end(&domain);
        end_small_program(&small);
    }
    cr_expect_gt(aggregated, 0);
}

/* Returns whether it has dropped any point. */
static bool reduce_and_check(bool dual) {
    left.count = 0;
    if (pn_reduce_program(&small.program, dual) == PN_OPEN)
        list_points(&small.program, &left);
    require(all.count == 0 || (left.count > 0 && left.points->value == all.points->value),
            "the optimum is lost");
    for (size_t k = 0, at = 0; k < left.count; k++, at++) {
        while (at < all.count && !same_selection(&left.points[k], &all.points[at]))
            at++;
        require(at < all.count, "a point is new");
    }
    return left.count < all.count;
}

Test(programs, only_dual_reductions_drop_points_and_they_keep_the_optimum) {
    size_t dropped = 0;
    uint64_t seed = 3;
    for (int round = 0; round < 3 * CASES; round++) {
        bool dual = round % 4 > 0;
        next_program(&seed);
        bool has_dropped = reduce_and_check(dual);
        require(dual || !has_dropped, "a runner-up is lost");
        dropped += has_dropped;
        end_small_program(&small);
    }
    cr_expect_gt(dropped, CASES / 20);
}

/* Three items that all fit. */
static pannier_result *solve_three(const int64_t *values, pannier_rules rules) {
    return solve(3, values, LIST(1, 1, 1), NULL, 3, rules);
}

static void expect_runner_up(pannier_result *result, int64_t value) {
    cr_assert_eq(result->selection_count, 2);
    cr_expect_eq(result->others[0]->value, value);
    pannier_result_free(result);
}

Test(programs, presolve_fixes_no_item_that_a_rank_wants_otherwise) {
    expect_value(solve_three(LIST(9, -2, 4), RULES(NEEDS({0, 1}))), 11);
    expect_value(solve_three(LIST(1, -5, 4), RULES(NEEDS({0, 1}))), 4);
    /* No rule is against taking item 2, but the runner-up leaves it out. */
    expect_runner_up(solve_three(LIST(9, -2, 1), RULES(NEEDS({0, 1}), .best = 2)), 7);
}

Test(programs, dual_aggregation_heeds_locks_and_runners_up) {
    /* Item 1 has two dependants, and the best selection takes only one of them. */
    expect_value(solve_three(LIST(9, -2, 5), RULES(NEEDS({0, 1}, {2, 1}), CONFLICTS({0, 2}))), 7);
    expect_value(solve_three(LIST(5, -2, 9), RULES(NEEDS({0, 1}, {2, 1}), CONFLICTS({0, 2}))), 7);
    /* The runner-up takes item 1 without its only dependant. */
    expect_runner_up(
        solve_three(LIST(5, -1, 9), RULES(NEEDS({0, 1}), CONFLICTS({0, 2}), .best = 2)), 8);
}

static void expect_selections_to_be_points(const pn_grouping *grouping) {
    pn_pool pool = pn_pool_of_ranks(&grouping->model, LISTED_POINTS, -PN_INFINITY, false);
    bool seen[LISTED_POINTS] = {false};
    require(pn_search_model(&grouping->model, &pool) == PN_NONE, "the search fails");
    require(pool.count == all.count, "the number of selections differs");
    for (size_t rank = 0; rank < pool.count; rank++) {
        listed_point point = {.value = pool.ranks.heap[rank]->value};
        size_t k = 0;
        pn_ungroup(grouping, &pool, pool.ranks.heap[rank], point.copies);
        while (k < all.count && !same_selection(&point, &all.points[k]))
            k++;
        require(k < all.count && !seen[k], "a selection is no point, or one that came before");
        seen[k] = true;
    }
    pn_pool_end(&pool);
}

Test(programs, the_selections_of_a_grouping_are_the_points) {
    size_t members[PN_IN_CHAIN + 1] = {0};
    uint64_t seed = 4;
    for (int round = 0; round < CASES / 2; round++) {
        pn_components components;
        pn_grouping grouping = {0};
        uint32_t dense[PROGRAM_RULES];
        size_t count = 0;
        pn_tuning.group_options = round % 4 ? (size_t)draw(&seed, 2, 8) : PN_MOST_OPTIONS;
        next_program(&seed);
        require(pn_components_begin(&small.program, &components), "no memory");
        pn_absorb_chains(&components);
        for (uint32_t i = 0; i < small.program.m; i++)
            if (!pn_absorb(&components, i))
                dense[count++] = i;
        if (components.infeasible) {
            require(all.count == 0, "a feasible program has a component with no option");
        } else if (pn_group_program(&components, dense, count, &grouping) == PN_FOUND) {
            expect_selections_to_be_points(&grouping);
            for (size_t j = 0; j < small.program.n; j++)
                members[components.memberships[j].kind]++;
        }
        pn_grouping_end(&grouping);
        pn_components_end(&components);
        end_small_program(&small);
    }
    for (int kind = PN_ALONE; kind <= PN_IN_CHAIN; kind++)
        cr_expect_gt(members[kind], 50, "too few members of kind %d", kind);
}
