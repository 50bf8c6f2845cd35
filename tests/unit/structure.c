/* Each technique that uses structure, alone, against brute force. The structure that it is told of
 * is often false, since it must be sound for any. */
#include "leaf/leaf.h"
#include "leaf/nested_core.h"
#include "model/pieces.h"
#include "presolve/reduced_costs.h"
#include "runtime/lifetime.h"
#include "structure/beam_search.h"
#include "structure/count_list.h"
#include "structure/counts.h"
#include "structure/fill.h"
#include "structure/fixed_counts.h"
#include "structure/kinds.h"
#include "structure/near_divisor.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SEEDS = 6000, MOST = 13 };

/* Its first item may become the pieces of a few copies. */
static test_case make_case_in_pieces(uint64_t *seed, int64_t *copies) {
    size_t n = (size_t)draw(seed, 6, MOST);
    test_case c = make_open_case(seed, n, any_range(seed, 8 * n));
    int64_t kind = draw(seed, 0, 3);
    for (size_t i = 0; i < n && kind < 2; i++) { /* two clusters, with ties or without */
        c.weights[i] = (i % 2 ? 1000 : 3700) + draw(seed, 0, 20);
        c.values[i] = c.weights[i] + kind * draw(seed, 0, 20);
        c.capacity = draw(seed, 4000, 20000);
    }
    int64_t units = kind < 2 ? 1 : draw(seed, 1, 7);
    const pn_state unit = {.weight = c.weights[0], .value = c.values[0]};
    int64_t total = 0;
    for (size_t i = 0; i < n; i++) {
        bool piece = i < pn_piece_count(units);
        copies[i] = piece ? pn_piece(units, i) : 1;
        c.weights[i] = piece ? unit.weight * copies[i] : c.weights[i];
        c.values[i] = piece ? unit.value * copies[i] : c.values[i];
        c.capacity = pn_max(c.capacity, c.weights[i]);
        total += c.weights[i];
    }
    c.capacity = pn_min(c.capacity, total - 1);
    return c;
}

/* A pool whose incumbent takes nothing. */
static pn_pool empty_selection(const pn_subproblem *sub, uint8_t *best, uint8_t *draft) {
    return (pn_pool){.run = sub->run,
                     .wanted = 1,
                     .count = 1,
                     .bound = sub->total.value,
                     .cutoff = 1,
                     .flags = {.best = best, .draft = draft, .ids = sub->ids}};
}

/* Returns in how many cases of a hundred it found the optimum, or with `proving` proved it. */
static int check_technique(void (*apply)(pn_attempt *attempt), bool proving) {
    int successes = 0;
    for (uint64_t i = 0, seed = 1; i < SEEDS; i++) {
        int64_t copies[CASE_ITEMS];
        pn_item items[CASE_ITEMS];
        uint8_t flags[3][CASE_ITEMS] = {0};
        lower_thresholds(&seed);
        pn_tuning.divisor_delay = 0;
        test_case c = make_case_in_pieces(&seed, copies);
        int64_t optimum = brute_force_case(&c);
        pn_subproblem sub = to_subproblem(&c, items, flags[0], 1);
        sub.copies = copies;
        pn_pool best = empty_selection(&sub, flags[1], flags[2]);
        pn_reducer r = {.sub = &sub, .pool = &best, .whole_capacity = c.capacity};
        int64_t divisor = pn_max(
            i % 2 ? pn_gcd(c.weights[3], c.weights[4]) : c.weights[5] / draw(&seed, 1, 4), 2);
        pn_attempt attempt = {
            .reducer = &r,
            .solve_leaf = pn_solve_leaf,
            .structure = {.modulus = divisor, .near_divisor = divisor, .tied = i % 3 > 0},
            .work_limit = (double)(1 << draw(&seed, 8, 22))};
        attempt.most_work = attempt.work_limit;
        if (pn_fix_by_ratio(&r) == PN_OPEN && !pn_all_fit(&sub))
            apply(&attempt);
        pn_total taken = {0};
        for (size_t j = 0; j < c.n; j++)
            taken =
                pn_plus(taken, pn_total_of(&(pn_item){.weight = c.weights[j], .value = c.values[j]},
                                           best.flags.best[j] != 0));
        cr_assert(taken.weight <= c.capacity && taken.value == best.value && best.bound >= optimum,
                  "case %lu", i);
        successes += best.value == optimum && (!proving || best.bound == optimum);
        pn_run_end(sub.run);
    }
    return 100 * successes / SEEDS;
}

Test(structure, filling) { cr_assert_geq(check_technique(pn_fill_exactly, false), 5); }
Test(structure, a_nested_core) { cr_assert_geq(check_technique(pn_solve_nested_core, false), 20); }
Test(structure, beam_search) { cr_assert_geq(check_technique(pn_beam_search, false), 80); }
Test(structure, a_near_divisor) { cr_assert_geq(check_technique(pn_round_to_divisor, true), 25); }
Test(structure, remainders) { cr_assert_geq(check_technique(pn_count_remainders, true), 50); }
Test(structure, clusters) { cr_assert_geq(check_technique(pn_count_clusters, true), 20); }
Test(structure, kinds) { cr_assert_geq(check_technique(pn_search_kinds, true), 25); }

/* Each light item's bonus would be worth as much as a heavy item, and their total 2^64. */
Test(structure, fixed_counts_whose_rewritten_values_would_overflow) {
    enum { HEAVY = 2, TAKEN = 100 };
    const int64_t modulus = INT64_C(1) << 40;
    const int64_t heavy_value = INT64_C(1) << 56;
    static pn_classes classes;
    test_case c = {.n = CASE_ITEMS, .capacity = modulus + modulus / 2};
    int64_t optimum = heavy_value;
    for (size_t j = 0; j < c.n; j++) {
        c.weights[j] = j < HEAVY ? modulus : 1;
        c.values[j] = j < HEAVY ? heavy_value : (int64_t)j;
        optimum += j >= c.n - TAKEN ? c.values[j] : 0;
    }
    pn_item items[2][CASE_ITEMS];
    uint8_t flags[3][CASE_ITEMS] = {0};
    pn_subproblem sub = to_subproblem(&c, items[0], flags[0], 1);
    pn_pool pool = empty_selection(&sub, flags[1], flags[2]);
    pn_reducer r = {.sub = &sub, .pool = &pool, .whole_capacity = c.capacity};
    pn_attempt attempt = {.reducer = &r, .solve_leaf = pn_solve_leaf, .work_limit = 1e6};
    pn_counts counts = {.bound = sub.total.value, .counts = (uint32_t[]){0, TAKEN}};
    to_items(&c, items[1]);
    cr_assert(pn_classify_by_remainder(sub.run, items[1], c.n, modulus, &classes));
    int64_t bound = pn_solve_fixed_counts(&attempt, &classes, &counts, &(double){0});
    cr_assert_geq(pn_max(bound, pool.value), optimum);
    pn_run_end(sub.run);
}

typedef struct listing {
    const pn_classes *classes;
    const pn_count_list *list;
    const pn_enumeration *enumeration;
    int64_t bound;
    int checked;
} listing;

static void expect_listed(void *context, uint32_t subset, int64_t weight, int64_t value) {
    listing *l = context;
    uint32_t counts[MOST + 1] = {0};
    (void)weight;
    if (value < l->list->cutoff)
        return;
    for (size_t k = 1; k < l->classes->count; k++)
        for (size_t i = 0; i < l->classes->list[k].n; i++)
            counts[k] += subset >> l->classes->list[k].items[i].id & 1;
    bool listed = false;
    for (const pn_counts *entry = l->list->entries; entry < l->list->entries + l->list->n; entry++)
        listed |= entry->bound >= value &&
                  memcmp(entry->counts, counts, l->classes->count * sizeof *counts) == 0;
    cr_assert(listed && value <= l->bound && pn_enumeration_allows(l->enumeration, counts, value));
    l->checked++;
}

Test(structure, hulls_bound_every_selection_by_its_counts) {
    enum { ROOM = 16 };
    static pn_classes classes;
    listing l = {.classes = &classes};
    for (uint64_t i = 0, seed = 2; i < (uint64_t)4 * SEEDS; i++) {
        lower_thresholds(&seed);
        test_case c = make_open_case(&seed, MOST, any_range(&seed, MOST));
        pn_item items[2][MOST];
        uint8_t taken[MOST];
        pn_subproblem sub = to_subproblem(&c, items[0], taken, 0);
        to_items(&c, items[1]);
        pn_enumeration enumeration = {.sub = &sub, .classes = &classes};
        pn_real_multipliers ratios;
        for (size_t j = 0; j < PN_HULL_MULTIPLIERS; j++)
            ratios.each[j] = (double)c.values[j] / (double)c.weights[j];
        l.enumeration = &enumeration;
        if ((i % 2 ? pn_classify_by_cluster(sub.run, items[1], MOST, &classes)
                   : pn_classify_by_remainder(sub.run, items[1], MOST, draw(&seed, 2, 6),
                                              &classes)) &&
            pn_enumeration_begin(&enumeration, &sub, &classes, &ratios)) {
            uint32_t counts[ROOM][MOST + 1];
            pn_counts entries[ROOM];
            for (size_t j = 0; j < ROOM; j++)
                entries[j].counts = counts[j];
            int64_t optimum = brute_force_case(&c);
            pn_count_list list = {.entries = entries,
                                  .n = 0,
                                  .most = ROOM / 2,
                                  .ceiling = INT64_MAX,
                                  .cutoff = optimum - draw(&seed, 0, optimum / 16)};
            pn_enumeration_prepare(&enumeration, list.cutoff,
                                   &(double){(double)(1 << draw(&seed, 6, 20))});
            l.bound = pn_enumeration_bound(&enumeration, list.cutoff);
            pn_list_counts(&enumeration, &list, &(double){1e9});
            l.list = &list;
            cr_assert(list.complete);
            each_subset(items[0], MOST, c.capacity, expect_listed, &l);
        }
        pn_enumeration_end(&enumeration);
        pn_run_end(sub.run);
    }
    cr_assert_gt(l.checked, SEEDS);
}
