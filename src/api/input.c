/* Checks the rules, and gathers them with the problem. */
#include "api/input.h"

#include "api/plain_root.h"

static const uint64_t KNOWN_FLAGS = 2 * PANNIER_CUTOFF - 1;

static bool is_set(pannier_number number) {
    return number.whole != 0 || number.real != 0 || number.decimal.digits != 0;
}

bool pn_has_rules(const pannier_rules *r) {
    return r->flags || r->min_items || r->groups || r->required_count || r->excluded_count ||
           r->best > 1 || r->capacity_count || r->max_items || is_set(r->min_weight) ||
           is_set(r->cutoff);
}

static bool refuse_argument(pn_setback *setback, const char *cause) {
    return pn_refuse(setback, PANNIER_ERROR_ARGUMENT, cause, SIZE_MAX);
}

static bool check_positions(const size_t *positions, size_t count, size_t n) {
    for (size_t i = 0; i < count; i++)
        if (!positions || positions[i] >= n)
            return false;
    return true;
}

static bool check_rules(const pannier_rules *r, size_t n, pn_setback *setback) {
    if (r->flags & ~KNOWN_FLAGS)
        return refuse_argument(setback, "rules.flags has a flag from a later release");
    if ((r->max_items && !(r->flags & PANNIER_MAX_ITEMS)) ||
        (is_set(r->min_weight) && !(r->flags & PANNIER_MIN_WEIGHT)) ||
        (is_set(r->cutoff) && !(r->flags & PANNIER_CUTOFF)))
        return refuse_argument(setback, "max_items, min_weight or cutoff is set without its flag");
    if (r->flags & PANNIER_EXACT && r->flags & PANNIER_NO_CAPACITY)
        return refuse_argument(setback, "exact needs a capacity");
    if (r->flags & PANNIER_ONE_PER_GROUP && !r->groups && n > 0)
        return refuse_argument(setback, "one_per_group needs groups");
    if (r->capacity_count >= PANNIER_MOST_CAPACITIES)
        return refuse_argument(setback, "there are more capacities than the limit of 32");
    if (r->capacity_count > 0 && !r->capacities)
        return refuse_argument(setback, "rules.capacities is NULL");
    if (r->min_items < 0 || r->max_items < 0)
        return pn_refuse(setback, PANNIER_ERROR_NEGATIVE, "min_items or max_items is negative",
                         SIZE_MAX);
    if (!check_positions(r->required, r->required_count, n))
        return refuse_argument(setback, "a position in required is not that of an item");
    if (!check_positions(r->excluded, r->excluded_count, n))
        return refuse_argument(setback, "a position in excluded is not that of an item");
    return true;
}

/* What can be wrong with a limit, in the order of the checks. */
typedef struct complaints {
    const char *not_finite, *mistyped, *negative;
} complaints;

static const complaints CAPACITY = {"the capacity is NaN or infinite",
                                    "the capacity and the weights differ in type",
                                    "the capacity is negative" PN_NEGATIVE_HINT};
static const complaints MIN_WEIGHT = {"min_weight is NaN or infinite",
                                      "min_weight and the weights differ in type",
                                      "min_weight is negative" PN_NEGATIVE_HINT};
static const complaints CUTOFF = {"the cutoff is NaN or infinite",
                                  "the cutoff and the values differ in type"};

static bool read_limit(const pn_input *input, pannier_number given, const complaints *words,
                       pn_scaled *scaled, int side, pn_setback *setback) {
    const pn_column *column = &scaled->column;
    if (!isfinite(given.real))
        return pn_refuse(setback, PANNIER_ERROR_NOT_FINITE, words->not_finite, SIZE_MAX);
    if (input->n > 0 && ((given.whole && !column->whole) || (given.real != 0 && !column->real) ||
                         (given.decimal.digits && !column->decimal)))
        return refuse_argument(setback, words->mistyped);
    if (pn_abs(given.decimal.exponent) > PN_MOST_EXPONENT)
        return refuse_argument(setback, "a limit's exponent is beyond 4000");
    scaled->has[side] = true;
    scaled->limits[side] = given.whole       ? (pn_number){given.whole}
                           : given.real != 0 ? pn_number_from_real(given.real)
                           : column->decimal || given.decimal.digits ? given.decimal
                                                                     : (pn_number){0};
    scaled->unit.radix = given.real != 0 ? 2 : scaled->unit.radix;
    if (scaled->limits[side].digits < 0 && words->negative &&
        !(input->rules.flags & PANNIER_ALLOW_NEGATIVE))
        return pn_refuse(setback, PANNIER_ERROR_NEGATIVE, words->negative, SIZE_MAX);
    return true;
}

static pn_scaled scaled_from(pn_column column) {
    return (pn_scaled){column, {column.real ? 2 : 10}, 1};
}

static bool is_below(const pn_scaled *scaled, pn_number a, pn_number b) {
    pn_scaled finer = *scaled;
    finer.unit.exponent = (int32_t)pn_min(a.exponent, b.exponent);
    return pn_signed_units(&finer, a, false) < pn_signed_units(&finer, b, false);
}

static bool read_limits(const pannier_problem *problem, pn_input *input, pn_setback *setback) {
    const pannier_rules *r = &input->rules;
    pn_scaled *weight = input->weights;
    pannier_number capacity = {problem->capacity, problem->real_capacity,
                               problem->decimal_capacity};
    if ((!(r->flags & PANNIER_NO_CAPACITY) &&
         !read_limit(input, capacity, &CAPACITY, weight, PN_HIGH, setback)) ||
        (r->flags & PANNIER_MIN_WEIGHT &&
         !read_limit(input, r->min_weight, &MIN_WEIGHT, weight, PN_LOW, setback)) ||
        (r->flags & PANNIER_CUTOFF &&
         !read_limit(input, r->cutoff, &CUTOFF, &input->value, PN_LOW, setback)))
        return false;
    for (const pannier_capacity *more = r->capacities; input->capacities <= r->capacity_count;
         more++) {
        pn_scaled *own = &input->weights[input->capacities++];
        *own = scaled_from(pn_column_of(more->weights, more->real_weights, more->decimal_weights));
        setback->error = pn_check_arrays(&input->value.column, &own->column, input->n);
        if (setback->error.code ||
            !read_limit(input, more->capacity, &CAPACITY, own, PN_HIGH, setback))
            return false;
    }
    input->value.strict = true;
    input->value.sign = r->flags & PANNIER_MINIMIZE ? -1 : 1;
    return true;
}

/* Only a sound problem can be infeasible, so this comes last. */
static bool compare_limits(pn_input *input, pn_setback *setback) {
    pn_scaled *weight = input->weights;
    if (weight->has[PN_LOW] && weight->has[PN_HIGH] &&
        is_below(weight, weight->limits[PN_HIGH], weight->limits[PN_LOW]))
        return pn_rule_out(setback, "min_weight is above the capacity", SIZE_MAX, false);
    if (input->rules.min_items > input->rules.max_items)
        return pn_rule_out(setback, "min_items is above max_items", SIZE_MAX, false);
    if (input->rules.flags & PANNIER_EXACT) {
        weight->has[PN_LOW] = true;
        weight->limits[PN_LOW] = weight->limits[PN_HIGH];
    }
    return true;
}

typedef struct checking {
    pn_input *input;
    pn_scaled *weight;
    pn_error first;
} checking;

/* Ascending labels show that without any memory. */
static bool is_ordered(const int64_t *groups, pn_block block) {
    int64_t last = -1;
    bool ordered = true;
    for (size_t i = block.from; i-- > 0 && last < 0;)
        last = groups[i];
    for (size_t i = block.from; i < block.to; i++) {
        ordered &= groups[i] < 0 || groups[i] > last || groups[i] == groups[i - 1];
        last = pn_max(last, groups[i]);
    }
    return ordered;
}

static void check_block(void *context, pn_block block) {
    checking *c = context;
    pn_input *input = c->input;
    const pn_column *weights = &c->weight->column;
    bool allowed = input->rules.flags & PANNIER_ALLOW_NEGATIVE;
    int64_t signs = 0;
    for (size_t i = block.from; i < block.to; i++)
        signs |= pn_column_number(weights, i).digits;
    bool sound =
        weights->whole && input->value.column.whole && !input->counts && (allowed || signs >= 0);
    pn_error found = PN_NO_ERROR;
    for (size_t i = block.from; i < block.to && !sound && found.code == PANNIER_OK; i++)
        found = pn_check_item(&input->value.column, weights, input->counts, i, allowed);
    bool ordered = !input->rules.groups || c->weight != input->weights ||
                   is_ordered(input->rules.groups, block);
    pn_lock(input->run);
    c->weight->negative |= signs < 0;
    input->ordered &= ordered;
    if (found.item < c->first.item)
        c->first = found;
    pn_unlock(input->run);
}

bool pn_read_input(const pn_request *request, pn_input *input, pn_setback *setback) {
    const pannier_problem *problem = &request->problem;
    const pannier_rules *rules = &request->rules;
    input->run = request->run;
    input->n = problem->n;
    input->rules = *rules;
    input->counts = problem->counts;
    input->ordered = true;
    input->value = scaled_from(request->values);
    input->capacities = 1;
    input->weights[0] = scaled_from(request->weights);
    setback->error = pn_check_arrays(&input->value.column, &input->weights[0].column, input->n);
    if (setback->error.code || !check_rules(rules, input->n, setback) ||
        !read_limits(problem, input, setback))
        return false;
    input->rules.best = pn_max_size(rules->best, 1);
    input->rules.max_items =
        rules->flags & PANNIER_MAX_ITEMS ? rules->max_items : PANNIER_UNLIMITED;
    for (size_t r = 0; r < input->capacities; r++) {
        checking c = {input, &input->weights[r], PN_NO_ERROR};
        bool done = pn_pass(input->run, input->n, check_block, &c);
        setback->error = c.first;
        if (!done || c.first.code)
            return false;
    }
    return compare_limits(input, setback);
}

bool pn_check_frontier_rules(const pannier_rules *r, pn_setback *setback) {
    const char *cause = r->flags & PANNIER_EXACT        ? "a frontier cannot take exact"
                        : r->flags & PANNIER_MIN_WEIGHT ? "a frontier cannot take min_weight"
                        : r->min_items > 0              ? "a frontier cannot take min_items"
                        : r->flags & PANNIER_MAX_ITEMS  ? "a frontier cannot take max_items"
                        : r->flags & PANNIER_ALLOW_NEGATIVE
                            ? "a frontier cannot take allow_negative"
                        : r->flags & PANNIER_CUTOFF ? "a frontier cannot take cutoff"
                        : r->best > 1               ? "a frontier cannot take best"
                        : r->capacity_count > 0     ? "a frontier cannot take several capacities"
                                                    : NULL;
    return !cause || refuse_argument(setback, cause);
}
