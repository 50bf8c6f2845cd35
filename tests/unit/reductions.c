/* Each reduction alone: it keeps the optimum, and it does reduce. */
#include "bound/greedy.h"
#include "reduce/alike.h"
#include "reduce/dominance.h"
#include "reduce/merge.h"
#include "support/cases.h"

#include <criterion/criterion.h>

enum { SEEDS = 6000 };

typedef enum reduction { COSTLY, ALIKE, DOMINATED, DIVIDE } reduction;

static void check_reduction(reduction which) {
    int reduced = 0;
    for (uint64_t i = 0, seed = which; i < SEEDS; i++) {
        size_t n = (size_t)draw(&seed, 2, 12);
        test_case c = make_open_case(&seed, n, which == ALIKE && i % 2 ? 3 : any_range(&seed, n));
        pn_item items[CASE_ITEMS];
        uint8_t taken[CASE_ITEMS] = {0};
        to_items(&c, items);
        int64_t optimum = brute_force(items, n, c.capacity);
        int64_t target = pn_max(optimum - draw(&seed, 0, 2), 1);
        pn_break found;
        pn_find_break(test_run(), items, n, pn_total_of(items, n), c.capacity, &found);
        pn_prices prices = pn_prices_at(&found.item);
        pn_wide gap = pn_linear_margin(&found, target);
        pn_open open = {items, n, c.capacity, .weight_unit = 1, .value_unit = 1, .taken = taken};
        if (which == COSTLY)
            pn_fix_costly(&open, &prices, gap);
        else if (which == ALIKE)
            pn_fix_alike(test_run(), &open, &prices, gap);
        else if (which == DOMINATED)
            pn_fix_dominated(test_run(), &open, &prices, gap, target);
        else
            pn_divide(&open);
        cr_assert(open.capacity >= 0, "case %lu", i);
        cr_assert_eq(open.fixed_value +
                         open.value_unit * brute_force(items, open.n, (int64_t)open.capacity),
                     optimum, "case %lu", i);
        reduced += open.n < n || open.weight_unit > 1 || open.value_unit > 1;
    }
    cr_assert(reduced > SEEDS / 10);
}

Test(reductions, costly_items) { check_reduction(COSTLY); }
Test(reductions, items_of_equal_weight) { check_reduction(ALIKE); }
Test(reductions, dominance) { check_reduction(DOMINATED); }
Test(reductions, common_divisors) { check_reduction(DIVIDE); }

static pn_total total_taken(const pn_item *items, size_t n, const uint8_t *taken) {
    pn_total total = {0, 0};
    for (size_t i = 0; i < n; i++) {
        total.weight += taken[items[i].id] ? items[i].weight : 0;
        total.value += taken[items[i].id] ? items[i].value : 0;
    }
    return total;
}

static pn_total pick_some(uint64_t *seed, const pn_item *items, size_t n, int64_t room,
                          uint8_t *taken) {
    for (size_t i = 0; i < n; i++) {
        taken[items[i].id] = items[i].weight <= room && draw(seed, 0, 1);
        room -= taken[items[i].id] * items[i].weight;
    }
    return total_taken(items, n, taken);
}

static bool equal(pn_total a, pn_total b) { return a.weight == b.weight && a.value == b.value; }

Test(reductions, merging_keeps_every_selection_both_ways) {
    int reduced = 0;
    for (uint64_t i = 0, seed = 9; i < SEEDS; i++) {
        size_t n = (size_t)draw(&seed, 2, 12);
        test_case c = make_open_case(&seed, n, any_range(&seed, n));
        pn_item given[CASE_ITEMS];
        pn_item pieces[CASE_ITEMS];
        uint8_t taken[CASE_ITEMS];
        to_items(&c, given);
        to_items(&c, pieces);
        pn_run *run = test_run();
        pn_open open = {pieces, n, c.capacity, .weight_unit = 1, .value_unit = 1};
        pn_merged merged = {0};
        pn_total before = pick_some(&seed, given, n, c.capacity, taken);
        cr_assert(pn_merge(run, &open, c.capacity, n, taken, &merged));
        cr_assert(equal(before, total_taken(pieces, open.n, taken)), "case %lu", i);
        cr_assert_eq(brute_force(pieces, open.n, c.capacity), brute_force(given, n, c.capacity));
        before = pick_some(&seed, pieces, open.n, INT64_MAX, taken);
        pn_unmerge(run, &merged, taken);
        cr_assert(equal(before, total_taken(given, n, taken)), "case %lu", i);
        reduced += open.n < n;
    }
    cr_assert(reduced > SEEDS / 10);
}
