/* Compares the API with brute force, on whatever numbers the fuzzer makes. */
#include "support/clashes.h"
#include "support/linear_cases.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER = 3, ITEM_BYTES = 16, MOST_ITEMS = 12 };

static int64_t number_at(const uint8_t *data, int shift) {
    int64_t number = 0;
    memcpy(&number, data, sizeof number);
    return number >> shift;
}

/* Any bits as doubles: a refusal, or a selection that fits. */
static void check_doubles(const test_case *c) {
    double values[MOST_ITEMS];
    double weights[MOST_ITEMS];
    pannier_problem problem = {sizeof problem, c->n, .real_values = values,
                               .real_weights = weights};
    memcpy(values, c->values, sizeof values);
    memcpy(weights, c->weights, sizeof weights);
    memcpy(&problem.real_capacity, &c->capacity, sizeof c->capacity);
    pannier_result *r = pannier_solve(&problem, NULL);
    long double weight = 0;
    for (size_t i = 0; i < r->item_count; i++)
        weight += weights[r->items[i]];
    if (r->error ? r->error != PANNIER_ERROR_NEGATIVE && r->error != PANNIER_ERROR_NOT_FINITE
                 : weight > problem.real_capacity)
        abort();
    pannier_result_free(r);
}

/* The same numbers, made small enough to add up, under rules that the input's hash picks. */
static void check_rules(const test_case *c, uint64_t seed) {
    static rule_case r;
    r.c = *c;
    r.c.n = pn_min_size(c->n, 8);
    r.tiny = true;
    for (size_t i = 0; i < r.c.n; i++) {
        r.c.weights[i] /=
            c->weights[i] / 2 > INT64_MAX / 64 || c->weights[i] < -INT64_MAX / 32 ? 32 : 1;
        r.c.values[i] /= c->values[i] > INT64_MAX / 32 ? 32 : 1;
        seed = pn_mix(seed + (uint64_t)c->weights[i]);
    }
    add_rules(&seed, &r);
    if (seed % 2)
        add_linear_rules(&seed, &r);
    podium expected = best_selections(&r);
    pannier_result *result =
        pannier_solve(&r.problem, &(pannier_options){sizeof(pannier_options), .threads = 1});
    if (check_ruled_result(&r, &expected, result, 0) ||
        (result->status != PANNIER_OPTIMAL && result->status != PANNIER_INFEASIBLE && !r.rounded))
        abort();
    if (result->status == PANNIER_INFEASIBLE &&
        check_infeasible_rules(&r, result->infeasible_rules))
        abort();
    pannier_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER + 8)
        return 0;
    lower_thresholds(&(uint64_t){data[0]});
    test_case c = {pn_min_size((size - HEADER - 8) / ITEM_BYTES, MOST_ITEMS),
                   number_at(data + HEADER, data[1] % 64)};
    bool negative = c.capacity < 0;
    pn_wide total = 0;
    for (size_t i = 0; i < c.n; i++) {
        const uint8_t *item = data + HEADER + 8 + i * ITEM_BYTES;
        c.weights[i] = number_at(item, data[1] % 64);
        c.values[i] = pn_max(number_at(item + 8, data[2] % 64), -1);
        negative = negative || c.weights[i] < 0;
        total += c.weights[i] <= c.capacity ? pn_max(c.values[i], 0) : 0;
    }
    pannier_problem problem = to_problem(&c);
    pannier_result *r =
        pannier_solve(&problem, &(pannier_options){sizeof(pannier_options),
                                                   c.capacity < 5000 && data[1] > 127, 1});
    pannier_error expected = negative            ? PANNIER_ERROR_NEGATIVE
                             : total > INT64_MAX ? PANNIER_ERROR_OVERFLOW
                                                 : PANNIER_OK;
    if (r->error != expected ||
        (!expected &&
         (!is_consistent(&problem, r) || r->bound != r->value || r->value != brute_force_case(&c))))
        abort();
    pannier_result_free(r);
    check_doubles(&c);
    if (data[0] % 2)
        check_rules(&c, (uint64_t)c.capacity);
    return 0;
}
