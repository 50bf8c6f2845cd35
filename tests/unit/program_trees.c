/* A program's two trees, and the bounds of the diagram's, compared with enumeration. */
#include "support/require.h"
#include "support/small_programs.h"
#include "tree/diagram_tree.h"
#include "tree/propagating_tree.h"
#include "tree/side_vectors.h"

#include <string.h>

enum { CASES = 3000 };

static small_program small;
static point_list all;

static program_shape counted_shape(uint64_t *seed) {
    program_shape shape = listable_shape(seed);
    shape.copies = false;
    shape.counted = true;
    shape.rules /= 2;
    shape.value_bits = (int)pn_min(shape.value_bits, 59);
    shape.amount_bits = (int)pn_min(shape.amount_bits, draw(seed, 56, 62));
    return shape;
}

static void next_program(uint64_t *seed, program_shape shape) {
    lower_thresholds(seed);
    make_small_program(seed, shape, &small);
    list_points(&small.program, &all);
}

static void check_path(const pn_diagram *diagram, const pn_side_vectors *sides,
                       const listed_point *point) {
    pn_sides totals[2][PROGRAM_RULES] = {0};
    uint32_t node = PN_FIRST_NODE;
    int64_t room = diagram->capacity;
    int64_t needed = point->value;
    size_t taken = 0;
    for (size_t k = 0; k < small.program.n; k++) {
        const pn_diagram_layer *layer = &diagram->layers[k];
        require(pn_may_complete(diagram, node, room, needed), "a completion beats its bound");
        if (point->levels[layer->variable] == 0) {
            node = diagram->nodes[node].omitted;
            continue;
        }
        require(pn_take_within_sides(sides, k, totals[taken % 2], totals[1 - taken % 2]),
                "the side vectors refuse a feasible set");
        node = diagram->nodes[node].taken;
        room -= layer->weight;
        needed -= layer->value;
        taken++;
    }
    require(pn_may_complete(diagram, node, room, 0) && taken <= diagram->most_taken,
            "a feasible set has no path");
}

Test(program_trees, the_diagram_and_the_side_vectors_allow_every_feasible_point) {
    int rounded = 0;
    uint64_t seed = 1;
    for (int round = 0; round < CASES; round++) {
        pn_diagram diagram;
        pn_side_vectors sides;
        next_program(&seed, counted_shape(&seed));
        if (pn_build_diagram(&small.program, &diagram) == PN_FOUND) {
            require(pn_find_side_vectors(&diagram, &sides), "no memory");
            for (size_t k = 0; k < all.count; k++)
                check_path(&diagram, &sides, &all.points[k]);
            rounded += diagram.weight_shift > 0 && diagram.value_shift > 0;
            pn_side_vectors_end(&sides);
        }
        pn_diagram_end(&diagram);
        end_small_program(&small);
    }
    cr_expect_gt(rounded, 20);
}

/* The greatest value on a path from a node of layer k, by trying them all. */
static int64_t best_completion(const pn_diagram *diagram, size_t k, uint32_t node, int64_t room) {
    if (node == PN_DEAD_NODE || room < 0)
        return INT32_MIN;
    if (k == small.program.n)
        return 0;
    const pn_diagram_layer *layer = &diagram->layers[k];
    return pn_max(best_completion(diagram, k + 1, diagram->nodes[node].omitted, room),
                  layer->value + best_completion(diagram, k + 1, diagram->nodes[node].taken,
                                                 room - layer->weight));
}

Test(program_trees, the_diagram_is_exact_where_nothing_is_rounded) {
    int weighted = 0;
    uint64_t seed = 2;
    for (int round = 0; round < CASES; round++) {
        program_shape shape = {.items = LISTED_VARIABLES,
                               .rules = (size_t)round % 2,
                               .counted = true,
                               .value_bits = 16,
                               .amount_bits = 5};
        pn_diagram diagram;
        make_small_program(&seed, shape, &small);
        if (pn_build_diagram(&small.program, &diagram) == PN_FOUND) {
            int64_t room = draw(&seed, 0, diagram.capacity);
            int64_t best = best_completion(&diagram, 0, PN_FIRST_NODE, room);
            bool exists = best > PN_LEAST_COMPLETION;
            require(pn_may_complete(&diagram, PN_FIRST_NODE, room, best) == exists &&
                        !pn_may_complete(&diagram, PN_FIRST_NODE, room, best + 1),
                    "the bound is not the best path's value");
            list_points(&small.program, &all);
            require(shape.rules > 0 || best == all.points->value, "the paths are not the points");
            weighted += diagram.capacity > 0;
        }
        pn_diagram_end(&diagram);
        end_small_program(&small);
    }
    cr_expect_gt(weighted, 50);
}

static void check_ranks(pn_pool *pool, pn_wide trial_cutoff) {
    pn_sort_pool(pool);
    for (size_t rank = 0; rank < pn_min_size(pool->wanted, all.count); rank++)
        if (all.points[rank].value >= trial_cutoff)
            require(rank < pool->count && pool->ranks.heap[rank]->value == all.points[rank].value,
                    "a rank is missing");
    for (size_t rank = 0; rank < pool->count; rank++) {
        pn_assignment selection[LISTED_VARIABLES] = {0};
        int64_t point[LISTED_VARIABLES];
        pn_read_entry(pool, pool->ranks.heap[rank], selection);
        for (size_t j = 0; j < small.program.n; j++)
            point[j] = selection[j].copies;
        require(pn_is_feasible_point(&small.program, point) &&
                    pn_value_at_point(&small.program, point) == pool->ranks.heap[rank]->value,
                "a rank is infeasible, or has the wrong value");
    }
}

static void check_tree(pn_outcome (*search)(pn_program_solve *),
                       program_shape (*shape)(uint64_t *)) {
    int suited = 0;
    uint64_t seed = 3;
    for (int round = 0; round < CASES; round++) {
        next_program(&seed, shape(&seed));
        size_t wanted = (size_t)draw(&seed, 1, round % 2 ? 2 : 40);
        pn_pool pool = pn_pool_of_ranks(&small.model, wanted, -PN_INFINITY, false);
        pn_wide trial_cutoff =
            all.count > 0 && round % 3 == 0 ? all.points[all.count / 4].value : pool.cutoff;
        pn_program_solve solve = {.program = &small.program,
                                  .pool = &pool,
                                  .trial_cutoff = trial_cutoff,
                                  .work_limit = INFINITY};
        pn_outcome outcome = search(&solve);
        require(outcome == (solve.unsuited ? PN_OPEN : PN_NONE), "the tree does not finish");
        if (!solve.unsuited)
            check_ranks(&pool, trial_cutoff);
        suited += !solve.unsuited;
        pn_pool_end(&pool);
        end_small_program(&small);
    }
    cr_expect_gt(suited, CASES / 4);
}

Test(program_trees, the_propagating_tree_lists_the_best_points) {
    check_tree(pn_search_program_tree, listable_shape);
}

Test(program_trees, the_diagram_tree_lists_the_best_points) {
    check_tree(pn_search_diagram_tree, counted_shape);
}
