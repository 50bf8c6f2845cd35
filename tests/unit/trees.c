/* Dual proofs, each solver of cores with several capacities and the annealing, called directly and
 * compared with enumeration.
 */
#include "runtime/stats.h"
#include "search/annealing.h"
#include "support/checks.h"
#include "support/small_models.h"
#include "tree/tableau.h"
#include "tree/tree.h"
#include "tree/two_lists.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static small_model small;
static listed_selection selections[LISTED_SELECTIONS];
static size_t selection_count;

/* The next model that has a Lagrangian bound, which one time in four is at arbitrary multipliers.
 * It may have no feasible selection. */
static void next_model(uint64_t *seed, double most_selections) {
    for (;; pn_run_end(small.model.run)) {
        lower_thresholds(seed);
        pn_kernel_choose(any_kernel(seed));
        make_listable_model(seed, most_selections, &small);
        if (solve_relaxation(&small) == PN_OPEN &&
            (draw(seed, 0, 3) > 0 || spoil_relaxation(seed, &small) == PN_OPEN))
            break;
    }
    selection_count = list_selections(&small.model, true, selections);
}

/* The value of the best selection, or of any, or the least value of all. */
static int64_t draw_cutoff(uint64_t *seed) {
    if (selection_count == 0 || draw(seed, 0, 7) == 0)
        return (int64_t)small.model.value_span.least;
    return selections[draw(seed, 0, 1) * draw(seed, 0, (int64_t)selection_count - 1)].value;
}

enum { MOST_BINARIES = 11 };

/* Adds a set's variables to the base. False if it stands for no selection. */
static bool decode_set(const pn_binaries *binaries, uint64_t set, pn_assignment *assignments) {
    const pn_flip *flips[LISTED_GROUPS] = {NULL};
    memcpy(assignments, small.base, small.model.groups * sizeof *assignments);
    for (size_t k = 0; k < binaries->count; k++) {
        const pn_binary *binary = &binaries->list[k];
        pn_assignment first = binary->flip->assignment;
        if (!(set >> k & 1))
            continue;
        if ((binary->head != PN_NOTHING && !(set >> binary->head & 1)) ||
            (flips[first.group] && flips[first.group] != binary->flip))
            return false;
        flips[first.group] = binary->flip;
        int64_t copies = assignments[first.group].copies + binary->flip->direction * binary->times;
        assignments[first.group] =
            binary->times > 0 ? pn_assignment_of(first.group, first.item, copies) : first;
    }
    return true;
}

typedef struct proof_case {
    pn_binaries binaries;
    pn_scaled_system system;
    pn_tableau tableau;
    pn_fixings fixings;
    uint64_t sought[1 << MOST_BINARIES]; /* those that agree with the branchings so far */
    size_t count;
    int pruned, fixed; /* by proofs, in all cases */
} proof_case;

static void list_sought_sets(proof_case *c, int64_t cutoff) {
    c->count = 0;
    for (uint64_t set = 0; set >> c->binaries.count == 0; set++) {
        pn_assignment assignments[LISTED_GROUPS];
        if (decode_set(&c->binaries, set, assignments) && obeys_model(&small.model, assignments) &&
            total_in(&small.model, assignments, small.values) >= cutoff)
            c->sought[c->count++] = set;
    }
}

/* Returns whether the node is still open. */
static bool keeps_sought_sets(const proof_case *c, bool open) {
    cr_assert(open || c->count == 0, "a node with a sought set is pruned");
    for (size_t k = 0; k < c->count; k++)
        cr_assert_eq(c->sought[k] & ~*c->fixings.unfixed, *c->fixings.taken,
                     "a variable is fixed against a sought set");
    return open;
}

/* The tableau's factors and single constraints make the sharpest proofs. The rest are arbitrary. */
static void draw_factors(uint64_t *seed, proof_case *c, double *factors) {
    static const double odd[] = {0, 1e-320, 1e300, -1e300, INFINITY, -INFINITY, NAN};
    size_t height = c->system.height;
    int64_t kind = draw(seed, 0, 3);
    for (size_t i = 0; i < height; i++) {
        factors[i] = kind == 0 ? 0 : (double)draw(seed, -1000, 1000);
        factors[i] = kind == 1 && draw(seed, 0, 3) == 0 ? odd[draw(seed, 0, 6)] : factors[i];
    }
    if (kind == 0)
        factors[draw(seed, 0, (int64_t)height - 1)] = draw(seed, 0, 1) ? 1 : -1;
    if (kind != 3)
        return;
    pn_pivot_result result = PN_PIVOTED;
    pn_follow_fixings(&c->tableau, &c->fixings);
    for (int pivots = 0; pivots < 50 && result == PN_PIVOTED; pivots++)
        result = pn_pivot(&c->tableau, factors);
    if (result != PN_TABLEAU_CUT_OFF)
        pn_bounding_factors(&c->tableau, factors);
}

static bool apply_proof(uint64_t *seed, proof_case *c) {
    double factors[PN_MOST_HEIGHT];
    int64_t scratch[MOST_BINARIES + PN_PANEL];
    uint64_t before = *c->fixings.unfixed;
    draw_factors(seed, c, factors);
    bool open = pn_apply_dual_proof(&c->system, &c->fixings, factors, scratch);
    c->pruned += !open;
    c->fixed += open && c->count > 0 && *c->fixings.unfixed != before;
    return keeps_sought_sets(c, open);
}

/* It usually follows a sought set. */
static bool branch(uint64_t *seed, proof_case *c) {
    size_t k = (size_t)draw(seed, 0, (int64_t)c->binaries.count - 1);
    if (!pn_has(c->fixings.unfixed, k))
        return true;
    bool taken = c->count > 0 && draw(seed, 0, 7) ? pn_has(c->sought, k) : draw(seed, 0, 1);
    size_t kept = 0;
    for (size_t i = 0; i < c->count; i++)
        if ((c->sought[i] >> k & 1) == taken)
            c->sought[kept++] = c->sought[i];
    c->count = kept;
    return keeps_sought_sets(c, pn_fix_binary(&c->system, &c->fixings, k, taken));
}

static void follow_one_path(uint64_t *seed, proof_case *c, int64_t cutoff, int32_t gap) {
    static double cells[PN_MOST_HEIGHT * (MOST_BINARIES + PN_PANEL)];
    static uint32_t columns[MOST_BINARIES];
    static uint64_t sets[2];
    sets[0] = (UINT64_C(1) << c->binaries.count) - 1;
    sets[1] = 0;
    c->fixings = (pn_fixings){.unfixed = &sets[0], .taken = &sets[1]};
    c->tableau = (pn_tableau){.cells = cells, .columns = columns};
    list_sought_sets(c, cutoff);
    cr_assert(pn_scale_system(&c->binaries, &c->system));
    bool open = keeps_sought_sets(
        c, pn_set_system_cutoff(&c->system, (pn_wide)cutoff - small.lagrangian.value, gap));
    pn_start_tableau(&c->tableau, &c->system);
    for (int step = 0; step < 60 && open; step++)
        open = draw(seed, 0, 2) ? apply_proof(seed, c) : branch(seed, c);
    pn_scaled_system_end(&c->system);
}

Test(trees, no_dual_proof_loses_a_sought_set) {
    static proof_case c;
    for (uint64_t turn = 0, seed = 1; turn < 4000; turn++) {
        next_model(&seed, 200);
        int64_t cutoff = draw_cutoff(&seed);
        pn_core core;
        cr_assert(
            pn_list_core(&small.model, &small.lagrangian, cutoff, SIZE_MAX, INT64_MAX, &core));
        int32_t gap = pn_gap_for(&core, cutoff);
        cr_assert(pn_list_binaries(&core, gap, &c.binaries));
        if (c.binaries.count > 0 && c.binaries.count <= MOST_BINARIES)
            follow_one_path(&seed, &c, cutoff, gap);
        pn_binaries_end(&c.binaries);
        pn_core_end(&core);
        pn_run_end(small.model.run);
    }
    cr_assert(c.pruned > 500 && c.fixed > 1000, "%d pruned, %d fixed", c.pruned, c.fixed);
}

static pn_pool new_pool(size_t wanted) {
    pn_pool pool = pn_pool_of_ranks(&small.model, wanted, -PN_INFINITY, false);
    cr_assert(pn_set_base(&pool, small.base));
    return pool;
}

/* Checks that its selections are feasible, distinct and worth what it says, and ends it. Returns
 * for how many ranks, from the first on, it has the best value. */
static size_t check_pool(pn_pool *pool, uint64_t turn) {
    static listed_selection found[LISTED_SELECTIONS];
    size_t best = 0;
    pn_sort_pool(pool);
    cr_assert_leq(pool->count, selection_count, "case %lu", turn);
    for (size_t rank = 0; rank < pool->count; rank++) {
        const pn_pool_entry *entry = pool->ranks.heap[rank];
        pn_assignment *assignments = found[rank].assignments;
        for (size_t group = 0, next = 0; group < small.model.groups; group++)
            assignments[group] = pn_entry_assignment(pool, entry, group, &next);
        bool sound = obeys_model(&small.model, assignments) &&
                     total_in(&small.model, assignments, small.values) == entry->value;
        for (size_t earlier = 0; earlier < rank; earlier++)
            sound &= memcmp(found[earlier].assignments, assignments,
                            small.model.groups * sizeof *assignments) != 0;
        cr_assert(sound, "case %lu", turn);
        best += best == rank && entry->value == selections[rank].value;
    }
    pn_pool_end(pool);
    return best;
}

static pn_outcome search_with(pn_technique solver, pn_core_solve *solve) {
    pn_tuning.row_bytes = pn_default_tuning.row_bytes;
    if (solver == PN_TWO_LISTS)
        return pn_join_two_lists(solve);
    pn_tuning.without = UINT64_C(1)
                        << (solver == PN_LINEAR_TREE ? PN_ACTIVITY_TREE : PN_LINEAR_TREE);
    return pn_search_tree(solve, &small.basis);
}

/* With K above the number of selections, a solver must find every one that is worth the cutoff. */
static void check_solver(pn_technique solver, size_t most_wanted) {
    size_t total = 0;
    for (uint64_t turn = 0, seed = most_wanted; turn < 2000; turn++) {
        next_model(&seed, turn % 8 ? 300 : LISTED_SELECTIONS);
        size_t wanted = (size_t)draw(&seed, most_wanted > 1 ? 2 : 1, (int64_t)most_wanted);
        int64_t cutoff = draw_cutoff(&seed);
        pn_pool pool = new_pool(wanted);
        pn_core core;
        cr_assert(
            pn_list_core(&small.model, &small.lagrangian, cutoff, SIZE_MAX, INT64_MAX, &core));
        pn_core_solve solve = {.core = &core,
                               .pool = &pool,
                               .trial_cutoff = cutoff,
                               .bound = small.model.value_span.greatest,
                               .work_limit = INFINITY,
                               .expected_work = turn % 2 ? 0 : INFINITY,
                               .least_offered = cutoff};
        cr_assert_eq(search_with(solver, &solve), PN_NONE, "case %lu", turn);
        size_t expected = 0;
        while (expected < pn_min_size(wanted, selection_count) &&
               selections[expected].value >= cutoff)
            expected++;
        cr_assert_geq(check_pool(&pool, turn), expected, "case %lu", turn);
        total += expected;
        pn_core_end(&core);
        pn_run_end(small.model.run);
    }
    cr_assert_gt(total, most_wanted > 1 ? 8000 : 1400);
}

Test(trees, the_activity_tree_finds_the_best) { check_solver(PN_ACTIVITY_TREE, 1); }
Test(trees, the_activity_tree_finds_the_k_best) { check_solver(PN_ACTIVITY_TREE, 60); }
Test(trees, the_linear_tree_finds_the_best) { check_solver(PN_LINEAR_TREE, 1); }
Test(trees, the_linear_tree_finds_the_k_best) { check_solver(PN_LINEAR_TREE, 60); }
Test(trees, two_lists_find_the_best) { check_solver(PN_TWO_LISTS, 1); }
Test(trees, two_lists_find_the_k_best) { check_solver(PN_TWO_LISTS, 60); }

Test(trees, a_sample_of_two_lists_offers_only_feasible_selections_and_often_the_best) {
    size_t feasible = 0;
    size_t optimal = 0;
    for (uint64_t turn = 0, seed = 3; turn < 1000; turn++) {
        next_model(&seed, 1000);
        pn_pool pool = new_pool(1 + turn % 3);
        pn_core core;
        cr_assert(
            pn_list_core(&small.model, &small.lagrangian, pool.cutoff, SIZE_MAX, INT64_MAX, &core));
        pn_core_solve solve = {.core = &core,
                               .pool = &pool,
                               .trial_cutoff = pool.cutoff,
                               .bound = small.model.value_span.greatest,
                               .work_limit = INFINITY};
        cr_assert(pn_sample_two_lists(&solve, (double)draw(&seed, 2, 40)));
        feasible += selection_count > 0;
        optimal += check_pool(&pool, turn) > 0;
        pn_core_end(&core);
        pn_run_end(small.model.run);
    }
    cr_assert_gt(optimal, feasible / 2, "%zu of %zu", optimal, feasible);
}

/* A hash of the pool's selections, in their order of arrival. */
static uint64_t hash_pool(const pn_pool *pool) {
    uint64_t hash = 0;
    for (size_t i = 0; i < pool->count; i++)
        hash += pn_mix(pool->ranks.heap[i]->hash + pool->ranks.heap[i]->arrival);
    return hash;
}

/* One thread with long chunks, the same with short ones, and three threads. A limit on work ends
 * some of the joins. */
Test(trees, neither_chunks_nor_threads_change_what_two_lists_do) {
    size_t shared = 0;
    for (uint64_t turn = 0, next = 4; turn < 600; turn++) {
        uint64_t hashes[3];
        double work[3];
        uint64_t first = next;
        for (int way = 0; way < 3; way++) {
            next = first;
            next_model(&next, LISTED_SELECTIONS);
            pn_tuning.chunk_states = way == 0 ? LISTED_SELECTIONS : pn_tuning.chunk_states;
            small.model.run->options.threads = way == 2 ? 3 : 1;
            pn_pool pool = new_pool(1 + turn % 3);
            pn_core core;
            cr_assert(pn_list_core(&small.model, &small.lagrangian, pool.cutoff, SIZE_MAX,
                                   INT64_MAX, &core));
            pn_core_solve solve = {.core = &core,
                                   .pool = &pool,
                                   .trial_cutoff = pool.cutoff,
                                   .bound = small.model.value_span.greatest,
                                   .work_limit = turn % 4 ? INFINITY : 600};
            cr_assert(turn % 2 ? pn_join_two_lists(&solve) != PN_NO_MEMORY
                               : pn_sample_two_lists(&solve, 200));
            hashes[way] = hash_pool(&pool);
            work[way] = solve.work;
            shared += small.model.run->shared;
            check_pool(&pool, turn);
            pn_core_end(&core);
            pn_run_end(small.model.run);
        }
        cr_assert(hashes[1] == hashes[2] && work[1] == work[2], "case %lu", turn);
        cr_assert(hashes[0] == hashes[1] && work[0] == work[1], "case %lu", turn);
    }
    cr_assert_gt(shared, 200);
}

Test(trees, annealing_offers_only_feasible_selections_and_often_the_best) {
    size_t feasible = 0;
    size_t optimal = 0;
    for (uint64_t turn = 0, seed = 2; turn < 500; turn++) {
        next_model(&seed, 1000);
        pn_pool pool = new_pool(1 + turn % 3);
        cr_assert(pn_anneal(&small.model, &small.lagrangian, &pool, 8000, 4));
        feasible += selection_count > 0;
        optimal += check_pool(&pool, turn) > 0;
        pn_run_end(small.model.run);
    }
    cr_assert_gt(optimal, feasible / 2, "%zu of %zu", optimal, feasible);
}
