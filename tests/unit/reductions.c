/* Each reduction alone: it keeps the optimum, and it does reduce. */
#include "bound/greedy.h"
#include "presolve/divisor.h"
#include "presolve/dominance.h"
#include "presolve/equal_weights.h"
#include "presolve/merge.h"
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
        uint8_t taken[CASE_ITEMS];
        int64_t optimum = brute_force_case(&c);
        lower_thresholds(&seed);
        pn_subproblem sub = to_subproblem(&c, items, taken, pn_max(optimum - draw(&seed, 0, 2), 1));
        pn_break found;
        pn_find_break(sub.run, items, n, sub.total, c.capacity, &found);
        pn_multipliers prices = pn_multipliers_at(&found.item);
        pn_wide margin = pn_linear_gap(&found, sub.target);
        pn_outcome outcome = which == COSTLY      ? pn_fix_by_reduced_cost(&sub, &prices, margin)
                             : which == ALIKE     ? pn_fix_equal_weights(&sub, &prices, margin)
                             : which == DOMINATED ? pn_fix_dominated(&sub, &prices, margin)
                                                  : pn_divide(&sub);
        cr_assert(outcome == PN_OPEN && sub.total.value == pn_total_of(items, sub.n).value,
                  "case %lu", i);
        cr_assert_eq(pn_whole_value(&sub, brute_force(items, sub.n, sub.capacity)), optimum,
                     "case %lu", i);
        reduced += sub.n < n || sub.weight_unit > 1 || sub.value_unit > 1;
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
        uint8_t flags[3][CASE_ITEMS];
        lower_thresholds(&seed);
        to_items(&c, given);
        pn_subproblem sub = to_subproblem(&c, pieces, flags[0], 0);
        pn_pool some = {.run = sub.run, .flags = {flags[1], flags[2], n}};
        pn_total before = pick_some(&seed, given, n, c.capacity, some.flags.best);
        cr_assert(pn_merge(&sub, c.capacity, n, &some) == PN_OPEN && sub.merged);
        cr_assert(equal(before, total_taken(pieces, sub.n, some.flags.best)), "case %lu", i);
        cr_assert_eq(brute_force(pieces, sub.n, c.capacity), brute_force(given, n, c.capacity));
        before = pick_some(&seed, pieces, sub.n, INT64_MAX, some.flags.best);
        pn_unmerge(&sub, some.flags.best);
        cr_assert(equal(before, total_taken(given, n, some.flags.best)), "case %lu", i);
        reduced += sub.n < n;
    }
    cr_assert(reduced > SEEDS / 10);
}
