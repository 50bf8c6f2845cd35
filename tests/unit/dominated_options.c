/* Groups with many options, most of them dominated, against the textbook's table. */
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "support/cases.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MOST_GROUPS = 6, MOST_OPTIONS = 150, MOST = MOST_GROUPS * MOST_OPTIONS, HEAVIEST = 60 };

#define NO_SELECTION INT64_MIN

/* It points into itself, so it is never copied. */
typedef struct option_case {
    int64_t values[MOST], weights[MOST], labels[MOST];
    int64_t groups, weight_unit;
    size_t excluded;
    pannier_rules rules;
    pannier_problem problem;
} option_case;

/* Some groups rise steeply, so that they crowd a window. The numbers may be too long for its lanes,
 * and differ only in their last bits. */
static void make_options(uint64_t *seed, option_case *c) {
    c->groups = draw(seed, 1, MOST_GROUPS);
    c->weight_unit = INT64_C(1) << draw(seed, 0, 1) * draw(seed, 0, 50);
    int64_t value_unit = INT64_C(1) << draw(seed, 0, 1) * draw(seed, 0, 50);
    int64_t least_value = draw(seed, -1, 0) * 100;
    int64_t sign = draw(seed, 0, 2) ? 1 : -1;
    size_t n = 0;
    for (int64_t group = 0; group < c->groups; group++) {
        bool rising = draw(seed, 0, 4) == 0;
        for (int64_t left = draw(seed, 1, draw(seed, 0, 1) ? 20 : MOST_OPTIONS); left > 0; left--) {
            int64_t weight = draw(seed, 0, HEAVIEST);
            int64_t value =
                least_value + (rising ? 3 * weight + draw(seed, 0, 9) : draw(seed, 0, 200));
            c->weights[n] = weight * c->weight_unit;
            c->values[n] = sign * (value * value_unit + draw(seed, 0, 3));
            c->labels[n++] = group;
        }
    }
    for (int64_t strays = draw(seed, 0, 1) * 3; strays > 0; strays--)
        c->labels[draw(seed, 0, (int64_t)n - 1)] = draw(seed, 0, c->groups - 1);
    c->excluded = (size_t)draw(seed, 0, (int64_t)n - 1);
    c->rules = (pannier_rules){.size = sizeof c->rules,
                               .flags = (sign < 0 ? PANNIER_MINIMIZE : 0) |
                                        (draw(seed, 0, 1) ? PANNIER_ONE_PER_GROUP : 0),
                               .groups = c->labels,
                               .excluded = &c->excluded,
                               .excluded_count = (size_t)draw(seed, 0, 1)};
    c->problem = (pannier_problem){.size = sizeof c->problem,
                                   .n = n,
                                   .values = c->values,
                                   .weights = c->weights,
                                   .capacity = draw(seed, 0, 12 * c->groups) * c->weight_unit,
                                   .rules = &c->rules};
}

static int64_t sign_of(const option_case *c) { return c->rules.flags & PANNIER_MINIMIZE ? -1 : 1; }

/* The greatest value, or if it is minimised that negated. */
static int64_t best_profit(const option_case *c) {
    int64_t row[MOST_GROUPS * HEAVIEST + 1] = {0};
    int64_t capacity = c->problem.capacity / c->weight_unit;
    for (int64_t group = 0; group < c->groups; group++) {
        for (int64_t room = capacity; room >= 0; room--) {
            bool must_take = false;
            int64_t best = NO_SELECTION;
            for (size_t j = 0; j < c->problem.n; j++) {
                int64_t left = room - c->weights[j] / c->weight_unit;
                must_take |= c->labels[j] == group && c->rules.flags & PANNIER_ONE_PER_GROUP;
                if (c->labels[j] == group && left >= 0 && row[left] != NO_SELECTION &&
                    (j != c->excluded || c->rules.excluded_count == 0))
                    best = pn_max(best, row[left] + sign_of(c) * c->values[j]);
            }
            row[room] = must_take ? best : pn_max(best, row[room]);
        }
    }
    return row[capacity];
}

static bool is_optimal(const option_case *c, const pannier_result *r, int64_t profit) {
    if (profit == NO_SELECTION)
        return r->status == PANNIER_INFEASIBLE;
    return r->status == PANNIER_OPTIMAL && sign_of(c) * r->value == profit;
}

static uint64_t removed_by_dominance(const pannier_result *r) {
    for (const pannier_counter *own = r->counters; own < r->counters + r->counter_count; own++)
        if (strcmp(own->technique, "dominance") == 0 && strcmp(own->measure, "fixed") == 0)
            return own->amount;
    return 0;
}

Test(dominated_options, removing_dominated_ones_keeps_the_optimum_on_any_threads) {
    static option_case c;
    uint64_t items = 0;
    uint64_t removed = 0;
    for (uint64_t i = 0, seed = 1; i < 1500; i++) {
        lower_thresholds(&seed);
        make_options(&seed, &c);
        pannier_options options = {.size = sizeof options, .threads = 1, .stats = 1};
        pannier_result *alone = pannier_solve(&c.problem, &options);
        cr_assert(is_optimal(&c, alone, best_profit(&c)), "case %lu: %s", i, alone->message);
        options.threads = i % 8 ? 1 : 3;
        pannier_result *shared = pannier_solve(&c.problem, &options);
        cr_assert(same_items(alone, shared), "case %lu", i);
        items += c.problem.n;
        removed += removed_by_dominance(alone);
        pannier_result_free(alone);
        pannier_result_free(shared);
    }
    cr_assert_gt(removed, items / 2);
}

Test(dominated_options, each_allocation_can_fail) {
    static option_case c;
    int failures = 0;
    for (uint64_t i = 0, seed = 2; i < 40; i++) {
        lower_thresholds(&seed);
        make_options(&seed, &c);
        int64_t profit = best_profit(&c);
        for (long k = 1; k < 20; k++) {
            pn_allocations_until_failure = k;
            pannier_result *r = pannier_solve(
                &c.problem, &(pannier_options){.size = sizeof(pannier_options), .threads = 1});
            bool failed = r->status == PANNIER_MEMORY_LIMIT || r->error == PANNIER_ERROR_MEMORY;
            cr_assert(failed || is_optimal(&c, r, profit), "case %lu", i);
            failures += failed;
            pannier_result_free(r);
        }
    }
    cr_assert_gt(failures, 40);
}
