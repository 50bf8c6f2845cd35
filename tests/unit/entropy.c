/* The multipliers of maximum entropy against enumeration, and the selections drawn from them. */
#include "bound/entropy.h"
#include "search/typical_selection.h"
#include "support/small_models.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static small_model small;

static bool has_counts(const pn_model *model) {
    bool counted = false;
    for (size_t j = 0; j < model->n; j++)
        counted |= pn_most(model, j) > 1;
    return counted;
}

Test(entropy, its_bound_is_true_and_its_bits_count_at_least_the_selections) {
    static listed_selection selections[LISTED_SELECTIONS];
    int counted = 0;
    for (uint64_t turn = 0, seed = 1; turn < 4000; turn++, pn_run_end(small.model.run)) {
        make_listable_model(&seed, 1000, &small);
        size_t count = list_selections(&small.model, true, selections);
        if (count == 0 || solve_relaxation(&small) != PN_OPEN)
            continue;
        size_t rank = (size_t)draw(&seed, 0, (int64_t)count - 1);
        pn_entropy entropy;
        double work = 0;
        cr_assert(pn_maximise_entropy(&small.model, &small.lagrangian, selections[rank].value,
                                      &entropy, &work));
        cr_assert(entropy.lagrangian.bound >= entropy.lagrangian.scale * selections[0].value,
                  "case %lu", turn);
        /* Doubles hold the exponents of smaller numbers to well within a bit. */
        if (!has_counts(&small.model) && small.model.value_span.size < INT64_C(1) << 40) {
            cr_assert_geq(entropy.bits, log2((double)rank + 1) - 0.1, "case %lu", turn);
            counted++;
        }
        pn_entropy_end(&entropy);
    }
    cr_assert_gt(counted, 300);
}

enum { ITEMS = 200, TAKEN = 80 };

/* Values equal to the weights, an exact count, and a capacity that is `excess` above the lightest
 * such selection. Every reduced cost is 0. */
static void make_tied_model(uint64_t *seed, int64_t excess) {
    pn_model *model = &small.model;
    memset(&small, 0, sizeof small);
    small.basis.keys = small.keys;
    int64_t capacity = excess;
    for (uint32_t j = 0; j < ITEMS; j++) {
        small.values[j] = small.amounts[0][j] = 10000 * (int64_t)j + draw(seed, 1, 9999);
        small.starts[j + 1] = j + 1;
        capacity += j < TAKEN ? small.values[j] : 0;
    }
    *model = (pn_model){
        .run = test_run(),
        .n = ITEMS,
        .groups = ITEMS,
        .values = small.values,
        .starts = small.starts,
        .exactly_one = small.exactly_one,
        .capacities = 1,
        .constraint_count = 2,
        .constraints = {{.amounts = small.amounts[0], .low = -PN_INFINITY, .high = capacity},
                        {.low = TAKEN, .high = TAKEN}}};
    cr_assert(pn_find_span(model, model->values, &model->value_span) &&
              pn_find_span(model, small.amounts[0], &model->constraints[0].span) &&
              pn_find_span(model, NULL, &model->constraints[1].span));
    cr_assert_eq(solve_relaxation(&small), PN_OPEN);
}

static size_t count_free(const pn_lagrangian *lagrangian, pn_wide cutoff) {
    size_t count = 0;
    for (size_t j = 0; j < ITEMS; j++)
        count += lagrangian->least_costs[j] / 2 <=
                 pn_grade(lagrangian->bound - lagrangian->scale * cutoff);
    return count;
}

/* Only items within 20 places of the 80th can be exchanged. */
Test(entropy, it_fixes_items_where_all_reduced_costs_tie) {
    uint64_t seed = 1;
    make_tied_model(&seed, 200000);
    pn_wide cutoff = small.model.constraints[0].high;
    pn_entropy entropy;
    double work = 0;
    cr_assert(pn_maximise_entropy(&small.model, &small.lagrangian, cutoff, &entropy, &work));
    cr_assert_eq(count_free(&small.lagrangian, cutoff), ITEMS);
    cr_assert_lt(count_free(&entropy.lagrangian, cutoff), 70);
    cr_assert_lt(entropy.bits, 25);
    pn_entropy_end(&entropy);
    pn_run_end(small.model.run);
}

/* Independent draws would miss the count by about 6, and the weight by about 7 million. */
Test(entropy, a_typical_selection_is_close_to_the_limits) {
    double errors[2] = {0, 0};
    for (uint64_t turn = 0, seed = 2; turn < 50; turn++) {
        make_tied_model(&seed, draw(&seed, 5000000, 80000000));
        const pn_model *model = &small.model;
        pn_assignment selection[ITEMS];
        pn_entropy entropy;
        double work = 0;
        memcpy(selection, small.base, sizeof selection);
        cr_assert(pn_maximise_entropy(model, &small.lagrangian, model->constraints[0].high,
                                      &entropy, &work) &&
                  pn_draw_typical_selection(&entropy, turn, selection));
        for (size_t i = 0; i < 2; i++)
            errors[i] += (double)pn_abs(total_in(model, selection, model->constraints[i].amounts) -
                                        model->constraints[i].high) /
                         50;
        pn_entropy_end(&entropy);
        pn_run_end(small.model.run);
    }
    cr_assert(errors[0] < 1e6 && errors[1] < 1, "%g, %g", errors[0], errors[1]);
}
