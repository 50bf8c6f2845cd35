/* Each bound alone, against brute force. A bound must also be seen to bite. */
#include "bound/cardinality.h"
#include "bound/completion.h"
#include "bound/lattice.h"
#include "dp/sparse_filter.h"
#include "leaf/expanding_core.h"
#include "runtime/lifetime.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { SEEDS = 6000 };

typedef struct trial {
    size_t n;
    int64_t capacity, optimum, target;
    pn_item items[CASE_ITEMS];
    pn_break found;
    pn_relaxation relaxed;
    pn_count_case which;
    pn_lattice_limits limits;
    bool sound;
} trial;

static void begin(trial *t, uint64_t *seed) {
    size_t n = (size_t)draw(seed, 2, 12);
    test_case c = make_open_case(seed, n, any_range(seed, n));
    *t = (trial){.n = n, .capacity = c.capacity, .sound = true};
    to_items(&c, t->items);
    pn_find_break(test_run(), t->items, n, pn_total_of(t->items, n), c.capacity, &t->found);
    t->optimum = brute_force(t->items, n, c.capacity);
    t->target = pn_max(t->optimum - draw(seed, -1, 3), 1);
    t->relaxed = pn_linear_relaxation(&t->found);
}

/* Every subset that reaches the target, within the count if there is a limit, keeps the limits. */
static void check_subset(void *context, uint32_t subset, int64_t weight, int64_t value) {
    trial *t = context;
    const pn_multipliers *prices = &t->relaxed.multipliers;
    int count = __builtin_popcount(subset);
    (void)weight;
    if (value < t->target ||
        (prices->per_item != 0 &&
         (t->which == PN_AT_MOST ? count > prices->count : count < prices->count)))
        return;
    pn_wide cost = 0;
    for (size_t i = 0; i < t->n; i++) {
        pn_wide profit = pn_reduced_cost(prices, &t->items[i]);
        pn_wide loss = subset >> i & 1 ? -profit : profit;
        cost += loss > 0 ? loss : 0;
    }
    t->sound = t->sound && value <= t->limits.bound && cost <= t->limits.cost;
}

static bool holds(trial *t, pn_lattice_limits limits) {
    t->limits = limits;
    each_subset(t->items, t->n, t->capacity, check_subset, t);
    return t->sound;
}

Test(bounds, linear_and_lattice) {
    static trial t;
    int lower = 0;
    int cheaper = 0;
    for (uint64_t i = 0, seed = 2; i < SEEDS; i++) {
        begin(&t, &seed);
        pn_lattice_limits linear = {pn_linear_bound(&t.found), pn_linear_gap(&t.found, t.target)};
        pn_lattice_limits lattice =
            pn_find_lattice_limits(test_run(), t.items, t.n, &t.relaxed, t.target);
        cr_assert(holds(&t, linear) && holds(&t, lattice) && lattice.bound <= linear.bound,
                  "case %lu", i);
        lower += lattice.bound < linear.bound;
        cheaper += lattice.cost < linear.cost;
    }
    cr_assert(lower > SEEDS / 10 && cheaper > SEEDS / 10);
}

Test(bounds, cardinality) {
    static trial t;
    int lower = 0;
    for (uint64_t i = 0, seed = 3; i < SEEDS; i++) {
        begin(&t, &seed);
        t.which = i % 2 ? PN_AT_LEAST : PN_AT_MOST;
        int64_t beyond = draw(&seed, 0, 3) / 3;
        size_t count = (size_t)pn_max((int64_t)t.found.count + (i % 2 ? 1 + beyond : -beyond), 1);
        pn_multipliers prices;
        if (!pn_find_count_multipliers(test_run(),
                                       &(pn_count_problem){t.items, t.n, t.capacity, &t.found},
                                       t.which, count, &prices)) {
            pn_sort_by_weight(test_run(), t.items, t.n);
            cr_assert(t.which == PN_AT_LEAST &&
                      (count > t.n || pn_total_of(t.items, count).weight > t.capacity));
        } else if (pn_relax(&(pn_subproblem){test_run(), t.items, t.n, .capacity = t.capacity},
                            &prices, &t.relaxed)) {
            cr_assert(holds(&t, (pn_lattice_limits){pn_relaxed_bound(&t.relaxed),
                                                    pn_gap(&t.relaxed, t.target)}),
                      "case %lu", i);
            cr_assert(
                holds(&t, pn_find_lattice_limits(test_run(), t.items, t.n, &t.relaxed, t.target)),
                "case %lu", i);
            lower += pn_relaxed_bound(&t.relaxed) < pn_linear_bound(&t.found);
        }
    }
    cr_assert(lower > SEEDS / 4);
}

Test(bounds, the_probe_gives_a_selection_and_a_bound) {
    static trial t;
    int closed = 0;
    for (uint64_t i = 0, seed = 4; i < SEEDS; i++) {
        lower_thresholds(&seed);
        begin(&t, &seed);
        uint8_t best[CASE_ITEMS] = {0};
        pn_pool pool = {.run = test_run(),
                        .wanted = 1,
                        .flags = {.best = best, .ids = t.n},
                        .value = -1,
                        .bound = pn_linear_bound(&t.found)};
        pn_set_flags(pool.run, t.items, t.found.count, NULL, best);
        pn_improve(&pool, t.found.value);
        pn_expand_core(&(pn_subproblem){pool.run, t.items, t.n}, &pool, &t.found);
        pn_run_end(pool.run);
        int64_t weight = 0;
        int64_t value = 0;
        for (size_t j = 0; j < t.n; j++) {
            weight += best[t.items[j].id] * t.items[j].weight;
            value += best[t.items[j].id] * t.items[j].value;
        }
        cr_assert(weight <= t.capacity && value == pool.value && pn_leaf_bound(&pool) >= t.optimum,
                  "case %lu", i);
        closed += pn_is_proved(&pool);
    }
    cr_assert(closed > SEEDS / 4);
}

/* Takes some of the lightest items into a row. A state near the best may be dropped only if no
 * subset of the rest brings it to the target. Returns whether it was. */
static bool drops_a_state(trial *t, uint64_t *seed, bool counting) {
    pn_run *run = test_run();
    pn_item by_ratio[CASE_ITEMS];
    pn_sort_by_weight(run, t->items, t->n);
    for (uint32_t i = 0; i < t->n; i++) {
        t->items[i].id = i;
        by_ratio[i] = t->items[i];
    }
    pn_sort_by_ratio(run, by_ratio, t->n);
    pn_completion completion;
    cr_assert(pn_completion_begin(run, &completion, by_ratio, t->n, t->capacity, t->target));
    if (counting)
        pn_completion_tune(run, &completion, t->items, (pn_block){0, 0, t->n}, &(pn_state){0, 0},
                           1);
    size_t inside = (size_t)draw(seed, 0, (int64_t)t->n / 2);
    for (size_t i = 0; i < inside; i++)
        pn_completion_remove(&completion, &t->items[i], i);
    pn_state state = {draw(seed, 0, t->capacity / 2), 0};
    int64_t rest = brute_force(t->items + inside, t->n - inside, t->capacity - state.weight);
    state.value =
        pn_max(t->target - rest - draw(seed, 0, 1) * draw(seed, 1, t->target / 16 + 1), 0);
    pn_scan scan = pn_scan_of(&completion);
    bool dropped =
        pn_completion_filter(&completion, &scan, &(pn_state){state.weight, state.value}, 1) == 0;
    cr_assert((!dropped || state.value + rest < t->target) && scan.reachable <= state.value + rest);
    pn_completion_end(run, &completion);
    return dropped;
}

Test(bounds, the_completion_bound_drops_only_hopeless_states) {
    static trial t;
    int dropped[2] = {0, 0};
    for (uint64_t i = 0, seed = 5; i < SEEDS; i++) {
        begin(&t, &seed);
        for (int counting = 0; counting < 2; counting++)
            dropped[counting] += drops_a_state(&t, &(uint64_t){seed}, counting);
    }
    cr_assert(dropped[0] > SEEDS / 50 && dropped[1] > dropped[0]);
}
