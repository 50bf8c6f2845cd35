/* Compares results with brute force and the textbook table. */
#include "support/checks.h"

#include "runtime/stats.h"
#include "support/cases.h"

#include <string.h>

extern const pn_kernel wide_kernel;

enum { CELLS = 160 };

const pn_kernel *const *all_kernels(void) {
    static const char *const names[] = {"sse2", "avx2", "avx512", "neon"};
    static const pn_kernel *kernels[6];
    size_t count = 0;
    for (size_t i = 0; i < 4; i++)
        if ((kernels[count] = pn_kernel_named(names[i])))
            count++;
    kernels[count] = &wide_kernel;
    return kernels;
}

static bool shifts_bits(const pn_kernel *kernel, uint64_t *seed) {
    enum { WORDS = 40 };
    uint64_t before[WORDS + 1] = {0};
    uint64_t after[WORDS + 1] = {0};
    int64_t weight = draw(seed, 1, INT64_C(12) * 64);
    int64_t from = draw(seed, weight / 64, WORDS);
    int64_t to = draw(seed, from, WORDS);
    for (size_t i = 1; i <= WORDS; i++)
        before[i] = after[i] = pn_mix(*seed + i) & pn_mix(*seed - i);
    kernel->shift(after + 1, (size_t)from, (size_t)to, weight);
    for (int64_t bit = 64 * to - 1; bit >= pn_max(64 * from, weight); bit--)
        before[1 + bit / 64] |= (before[1 + (bit - weight) / 64] >> (bit - weight) % 64 & 1)
                                << bit % 64;
    return memcmp(before, after, sizeof before) == 0;
}

static bool is_within_bounds(const pn_activity_table *t, const int32_t *residual,
                             const int32_t *amounts, size_t prefix, int32_t gap) {
    const int32_t *least =
        t->bounds + (prefix * t->levels + (size_t)(gap >> t->level_shift)) * 2 * t->surrogates;
    bool within = true;
    for (size_t i = 0; i < t->surrogates; i++) {
        int32_t rest = residual[i] - (amounts ? amounts[i] : 0);
        within &= rest >= least[i] && rest <= least[t->surrogates + i];
    }
    return within;
}

/* Each vector of bounds is tight in one lane. */
static bool scans_binaries(const pn_kernel *kernel, uint64_t *seed) {
    enum { BINARIES = 4, LEVELS = 2, MOST = 3 * PN_SURROGATE_BLOCK };
    int32_t costs[BINARIES];
    int32_t amounts[BINARIES * MOST];
    int32_t bounds[BINARIES * LEVELS * 2 * MOST];
    int32_t residual[2 * MOST];
    size_t lanes = PN_SURROGATE_BLOCK * (size_t)draw(seed, 1, 3);
    pn_activity_table table = {.surrogates = lanes,
                               .levels = LEVELS,
                               .level_shift = 2,
                               .costs = costs,
                               .amounts = amounts,
                               .bounds = bounds};
    for (size_t i = 0; i < BINARIES * lanes; i++)
        residual[i % lanes] = amounts[i] = costs[i % BINARIES] = (int32_t)draw(seed, 0, 7);
    for (size_t vector = 0; vector < (size_t)BINARIES * LEVELS * 2; vector++) {
        for (size_t i = 0; i < lanes; i++)
            bounds[vector * lanes + i] = vector % 2 ? 7 : -7;
        bounds[vector * lanes + (size_t)draw(seed, 0, (int64_t)lanes - 1)] =
            (int32_t)(vector % 2 ? draw(seed, 0, 4) : draw(seed, -3, 1));
    }
    int32_t gap = (int32_t)draw(seed, 0, 7);
    size_t first = 0;
    while (first < BINARIES &&
           (costs[first] > gap || !is_within_bounds(&table, residual, amounts + first * lanes,
                                                    first, gap - costs[first])))
        first++;
    return kernel->next_binary(&table, residual, gap, 0, BINARIES) == first &&
           kernel->slack_suffices(&table, residual, gap) ==
               is_within_bounds(&table, residual, NULL, 0, gap);
}

/* Small whole numbers, so that nothing is rounded. */
static bool handles_matrices(const pn_kernel *kernel, uint64_t *seed) {
    enum { PANELS = 3, COLUMNS = PANELS * PN_PANEL, MOST = 5 };
    size_t height = (size_t)draw(seed, 2, MOST);
    size_t p = (size_t)draw(seed, 0, (int64_t)height - 2);
    double side = draw(seed, 0, 1) ? 1 : -1;
    int64_t wholes[COLUMNS * MOST];
    double cells[COLUMNS * MOST];
    int64_t weights[MOST];
    double factors[MOST];
    uint8_t bits[PANELS];
    for (size_t i = 0; i < COLUMNS * height; i++) {
        wholes[i] = i / PN_PANEL % height == height - 1 ? draw(seed, 1, 90) : draw(seed, -90, 9);
        cells[i] = (double)wholes[i];
        factors[i % height] = (double)(weights[i % height] = draw(seed, -(1 << 30), 1 << 30));
        bits[i % PANELS] = (uint8_t)(draw(seed, 0, 2) ? draw(seed, 0, 255) : 0);
    }
    int64_t sums[COLUMNS];
    int64_t negatives = kernel->combine(wholes, PANELS, height, weights, bits, sums);
    size_t entering = kernel->choose_entering(cells, PANELS, height, p, side);
    kernel->eliminate(cells, PANELS, height, p, factors, 2);
    double rates[COLUMNS];
    double greatest = 0;
    bool same = true;
    for (size_t k = 0; k < COLUMNS; k++) {
        int64_t pivot = wholes[pn_panel_cell(height, p, k)];
        int64_t sum = 0;
        for (size_t i = 0; i < height; i++) {
            size_t at = pn_panel_cell(height, i, k);
            sum += weights[i] * wholes[at];
            same &= cells[at] == (double)(i == p ? 2 * pivot : wholes[at] - weights[i] * pivot);
        }
        bool weighed = bits[k / PN_PANEL] >> k % PN_PANEL & 1;
        same &= !weighed || sums[k] == sum;
        negatives -= weighed ? pn_min(sum, 0) : 0;
        rates[k] = side * (double)pivot / (double)wholes[pn_panel_cell(height, height - 1, k)];
        greatest = rates[k] > greatest ? rates[k] : greatest;
    }
    return same && negatives == 0 &&
           (greatest > 0 ? entering < COLUMNS && rates[entering] == greatest
                         : entering == SIZE_MAX);
}

const char *check_kernel(const pn_kernel *kernel, uint64_t seed) {
    if (!handles_matrices(kernel, &seed))
        return "a matrix differs from the scalar loop's";
    if (!scans_binaries(kernel, &seed))
        return "a binary variable differs from the scalar loop's";
    if (!shifts_bits(kernel, &seed))
        return "a row of bits differs from the scalar loop's";
    int lanes = 2 << draw(&seed, 0, 2);
    const pn_cell_loops *loops = pn_kernel_loops(kernel, lanes);
    int64_t most = lanes == 2 ? UINT16_MAX : lanes == 4 ? UINT32_MAX : INT64_MAX / 2;
    int64_t value = draw(&seed, 1, most);
    int64_t weight = draw(&seed, 1, 70);
    int64_t from = draw(&seed, weight, CELLS);
    int64_t to = draw(&seed, from, CELLS);
    int64_t cells[CELLS];
    int64_t expected[CELLS];
    for (int64_t c = 0; c < CELLS; c++) {
        expected[c] = draw(&seed, 0, 3) ? draw(&seed, 0, most - value) : most - value;
        loops->fill(cells, c, CELLS, expected[c]);
    }
    loops->add(cells, from, to, weight, value);
    int64_t best = 0;
    for (int64_t c = to - 1; c >= from; c--)
        expected[c] = pn_max(expected[c], expected[c - weight] + value);
    for (int64_t c = 0; c < CELLS; c++)
        if (pn_cell(cells, lanes, c) != expected[c])
            return "a cell differs from the scalar loop's";
    for (int64_t c = from; c < to; c++)
        best = pn_max(best, expected[c] + expected[CELLS - 1 - c]);
    return loops->join(cells, cells, CELLS - 1, from, to) == best
               ? NULL
               : "the join differs from the scalar loop's";
}

const pn_kernel *any_kernel(uint64_t *seed) {
    const pn_kernel *const *kernels = all_kernels();
    int64_t count = 0;
    while (kernels[count])
        count++;
    return kernels[draw(seed, 0, count - 1)];
}

static bool effective[PN_TECHNIQUES];

/* Time and cells are what a technique costs. Only reading and restoring have nothing else to show.
 */
void note_effects(const pannier_result *result) {
    for (size_t i = 0; i < result->counter_count; i++) {
        const pannier_counter *counter = &result->counters[i];
        bool cost = strcmp(counter->measure, "runs") == 0 ||
                    strcmp(counter->measure, "cells") == 0 || strstr(counter->measure, "seconds");
        for (int t = 0; t < PN_TECHNIQUES; t++)
            if (counter->technique == pn_technique_names[t] && counter->amount > 0)
                effective[t] |= !cost || t == PN_READING || t == PN_RESTORING;
    }
}

const char *idle_technique(void) {
    for (int t = 0; t < PN_TECHNIQUES; t++)
        if (!effective[t])
            return pn_technique_names[t];
    return NULL;
}

static const char *check_method(uint64_t *seed, const test_case *c, int64_t optimum,
                                pannier_options options) {
    pannier_problem problem = to_problem(c);
    pn_kernel_choose(any_kernel(seed));
    pannier_result *result = pannier_solve(&problem, &options);
    const char *fault = NULL;
    note_effects(result);
    if (!is_consistent(&problem, result))
        fault = result->error ? "the solver failed" : "the result does not add up";
    else if (options.gap == 0 ? result->status != PANNIER_OPTIMAL || result->value != optimum
                              : result->status > PANNIER_GAP_LIMIT)
        fault = "the value is not the optimum";
    else if (result->bound < optimum || result->value < greedy_value(&problem) ||
             (long double)(result->bound - result->value) >
                 options.gap * (long double)result->bound)
        fault = "the gap or the bound is wrong";
    if (!fault && options.threads > 1) {
        options.threads = 1;
        pn_kernel_choose(any_kernel(seed));
        pannier_result *alone = pannier_solve(&problem, &options);
        fault =
            same_items(result, alone) ? NULL : "the selection depends on the threads or the kernel";
        pannier_result_free(alone);
    }
    pannier_result_free(result);
    return fault;
}

/* A limit may change the selection, and one this tight may still stop the search. */
static const char *check_cramped(uint64_t *seed, const test_case *c, int64_t optimum,
                                 pannier_options options) {
    pannier_problem problem = to_problem(c);
    pn_thresholds before = pn_tuning;
    pn_tuning.branching_bytes = 0;
    options.memory_limit = (size_t)draw(seed, 1500, 4000);
    pannier_result *result = pannier_solve(&problem, &options);
    bool sound = is_consistent(&problem, result) && result->bound >= optimum &&
                 result->peak_bytes <= options.memory_limit;
    note_effects(result);
    pannier_result_free(result);
    pn_tuning = before;
    return sound ? NULL : "a memory limit makes the result wrong";
}

const char *check_seed(uint64_t seed, int threads) {
    seed = pn_mix(seed);
    lower_thresholds(&seed);
    bool tiny = draw(&seed, 0, 2) == 0;
    size_t n = (size_t)(tiny ? draw(&seed, 0, 15) : draw(&seed, 8, draw(&seed, 0, 7) ? 48 : 160));
    test_case c = make_case(&seed, n, tiny ? any_range(&seed, n) : INT64_C(1) << draw(&seed, 2, 9));
    if (!tiny) { /* values on each side of the lanes' limits */
        int64_t factor = draw(&seed, 0, 3) ? 1 : INT64_C(1) << draw(&seed, 1, 30);
        for (size_t i = 0; i < n && factor > 1; i++)
            c.values[i] = c.values[i] * factor + draw(&seed, 0, 1);
    }
    if (draw(&seed, 0, 3) == 0)
        add_oddities(&seed, &c);
    int64_t optimum = tiny ? brute_force_case(&c) : table_optimum(&c);
    pannier_options options = {.size = sizeof options, .threads = threads, .stats = seed % 4 == 0};
    const char *fault = check_method(&seed, &c, optimum, options);
    options.method = PANNIER_METHOD_DENSE;
    if (!fault && c.capacity < 1 << 20)
        fault = check_method(&seed, &c, optimum, options);
    options.method = PANNIER_METHOD_AUTO;
    if (!fault && tiny)
        fault = check_cramped(&seed, &c, optimum, options);
    options.gap = 0.5 / (double)(1 << draw(&seed, 0, 12));
    return fault ? fault : check_method(&seed, &c, optimum, options);
}
