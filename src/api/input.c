/* Every check of a caller's arrays, rules, limits and items, with its message. */
#include "api/input.h"

#include <math.h>

static const uint64_t KNOWN_FLAGS = 2 * PANNIER_CUTOFF - 1;

static bool refuse_argument(pn_input *input, const char *cause) {
    return pn_refuse(input, PANNIER_ERROR_ARGUMENT, cause, SIZE_MAX);
}

static bool refuse_rules(pn_input *input, pn_cause cause) {
    return pn_refuse_rules(input, PANNIER_ERROR_ARGUMENT, cause);
}

/* The refusal of a negative weight, or of a negative limit on the weight. */
static pn_error not_allowed_negative(pn_cause cause, size_t item) {
    return (pn_error){
        .code = PANNIER_ERROR_NEGATIVE, .cause = cause, .remedy = "allow_negative", .item = item};
}

static bool is_set(pannier_number number) {
    return number.whole != 0 || number.real != 0 || number.decimal.digits != 0;
}

static bool has_rules(const pannier_rules *rules) {
    return rules->flags || rules->min_items || rules->groups || rules->required_count ||
           rules->excluded_count || rules->best > 1 || rules->capacity_count || rules->max_items ||
           is_set(rules->min_weight) || is_set(rules->cutoff) || rules->constraint_count ||
           rules->need_count || rules->conflict_count;
}

const char *pn_unswept_rule(const pannier_rules *rules) {
    return rules->flags & PANNIER_EXACT            ? "exact"
           : rules->flags & PANNIER_MIN_WEIGHT     ? "min_weight"
           : rules->min_items > 0                  ? "min_items"
           : rules->flags & PANNIER_MAX_ITEMS      ? "max_items"
           : rules->flags & PANNIER_ALLOW_NEGATIVE ? "allow_negative"
           : rules->flags & PANNIER_CUTOFF         ? "cutoff"
           : rules->constraint_count > 0           ? "constraints"
           : rules->need_count > 0                 ? "needs"
           : rules->conflict_count > 0             ? "conflicts"
           : rules->capacity_count > 0             ? "capacities"
                                                   : NULL;
}

static bool check_frontier_rules(pn_input *input) {
    const pannier_rules *rules = &input->rules;
    const char *rule = pn_unswept_rule(rules);
    if (rules->differ_by > 0 || rules->best > 1)
        return refuse_rules(
            input, PN_CAUSE("a frontier cannot take ", rules->differ_by ? "differ_by" : "best"));
    if (!rule)
        return true;
    refuse_rules(input, strcmp(rule, "capacities") == 0
                            ? PN_CAUSE("a frontier cannot take several capacities")
                            : PN_CAUSE("a frontier cannot take ", rule));
    input->error.remedy = "points";
    return false;
}

static bool are_positions(const size_t *positions, size_t count, size_t n) {
    for (size_t i = 0; i < count; i++)
        if (!positions || positions[i] >= n)
            return false;
    return true;
}

static bool check_rules(pn_input *input) {
    const pannier_rules *rules = &input->rules;
    if (rules->flags & ~KNOWN_FLAGS)
        return refuse_argument(input, "rules.flags has a flag from a later release");
    if ((rules->max_items && !(rules->flags & PANNIER_MAX_ITEMS)) ||
        (is_set(rules->min_weight) && !(rules->flags & PANNIER_MIN_WEIGHT)) ||
        (is_set(rules->cutoff) && !(rules->flags & PANNIER_CUTOFF)))
        return refuse_rules(input, PN_CAUSE("", "max_items", ", ", "min_weight",
                                            " or cutoff is set without its flag"));
    if (rules->flags & PANNIER_EXACT && rules->flags & PANNIER_NO_CAPACITY)
        return refuse_argument(input, "exact needs a capacity");
    if (rules->flags & PANNIER_ONE_PER_GROUP && !rules->groups && input->n > 0)
        return refuse_rules(input, PN_CAUSE("", "one_per_group", " needs groups"));
    if (rules->capacity_count >= PANNIER_MOST_CAPACITIES)
        return refuse_argument(input, "there are more capacities than the limit of 32");
    if (rules->capacity_count > 0 && !rules->capacities)
        return refuse_argument(input, "rules.capacities is NULL");
    if (rules->min_items < 0 || rules->max_items < 0)
        return pn_refuse_rules(input, PANNIER_ERROR_NEGATIVE,
                               PN_CAUSE("", "min_items", " or ", "max_items", " is negative"));
    if (!are_positions(rules->required, rules->required_count, input->n))
        return refuse_argument(input, "a position in required is not that of an item");
    if (!are_positions(rules->excluded, rules->excluded_count, input->n))
        return refuse_argument(input, "a position in excluded is not that of an item");
    return true;
}

bool pn_check_item_count(pn_input *input, size_t count) {
    return count <= INT32_MAX ||
           pn_refuse(input, PANNIER_ERROR_OVERFLOW, "there are more than 2^31 - 1 items", SIZE_MAX);
}

static bool read_column(pn_input *input, pn_column column, pn_scaled *scaled) {
    *scaled = (pn_scaled){.column = column, .unit.radix = pn_radix_of(&column), .sign = 1};
    return input->n == 0 || !!column.whole + !!column.real + !!column.decimal == 1 ||
           refuse_argument(input, "give exactly one array of values and one of weights");
}

/* What can be wrong with a limit, in the order of the checks. */
typedef struct limit_messages {
    pn_cause nan, infinite;
    pn_cause negative; /* empty if it may be */
    pn_cause mistyped, exponent;
} limit_messages;

static const limit_messages ONLY_CAPACITY = {
    .nan.pieces = {"the capacity is NaN"},
    .infinite.pieces = {"the capacity is infinite"},
    .negative.pieces = {"the capacity is negative"},
    .mistyped.pieces = {"the capacity and the weights differ in type"},
    .exponent.pieces = {"the capacity's exponent is beyond 4000"}};
static const limit_messages CAPACITY = {
    .nan.pieces = {"the capacity is NaN or infinite"},
    .infinite.pieces = {"the capacity is NaN or infinite"},
    .negative.pieces = {"the capacity is negative"},
    .mistyped.pieces = {"the capacity and the weights differ in type"},
    .exponent.pieces = {"a limit's exponent is beyond 4000"}};
static const limit_messages MIN_WEIGHT = {
    .nan.pieces = {"", "min_weight", " is NaN or infinite"},
    .infinite.pieces = {"", "min_weight", " is NaN or infinite"},
    .negative.pieces = {"", "min_weight", " is negative"},
    .mistyped.pieces = {"", "min_weight", " and the weights differ in type"},
    .exponent.pieces = {"a limit's exponent is beyond 4000"}};
static const limit_messages CUTOFF = {
    .nan.pieces = {"the cutoff is NaN or infinite"},
    .infinite.pieces = {"the cutoff is NaN or infinite"},
    .mistyped.pieces = {"the cutoff and the values differ in type"},
    .exponent.pieces = {"a limit's exponent is beyond 4000"}};

static bool read_limit(pn_input *input, const pannier_number *given, const limit_messages *messages,
                       pn_scaled *scaled, int side) {
    const pn_column *column = &scaled->column;
    if (!isfinite(given->real))
        return pn_refuse_rules(input, PANNIER_ERROR_NOT_FINITE,
                               isnan(given->real) ? messages->nan : messages->infinite);
    if ((given->whole < 0 || given->real < 0 || given->decimal.digits < 0) &&
        messages->negative.pieces[0] && !(input->rules.flags & PANNIER_ALLOW_NEGATIVE)) {
        input->error = not_allowed_negative(messages->negative, SIZE_MAX);
        return false;
    }
    if (input->n > 0 && ((given->whole && !column->whole) || (given->real != 0 && !column->real) ||
                         (given->decimal.digits && !column->decimal)))
        return refuse_rules(input, messages->mistyped);
    if (pn_abs(given->decimal.exponent) > PN_MOST_EXPONENT)
        return refuse_rules(input, messages->exponent);
    scaled->has[side] = true;
    if (given->whole) {
        scaled->limits[side].digits = given->whole;
    } else if (given->real != 0) {
        scaled->limits[side] = pn_number_from_real(given->real);
        scaled->unit.radix = 2; /* with no items there may be no array to say so */
    } else if (column->decimal || given->decimal.digits) {
        scaled->limits[side] = given->decimal;
    }
    return true;
}

/* The floor, the cutoff and the further capacities. */
static bool read_limits_of_rules(pn_input *input) {
    const pannier_rules *rules = &input->rules;
    if ((rules->flags & PANNIER_MIN_WEIGHT &&
         !read_limit(input, &rules->min_weight, &MIN_WEIGHT, input->weights, PN_LOW)) ||
        (rules->flags & PANNIER_CUTOFF &&
         !read_limit(input, &rules->cutoff, &CUTOFF, &input->value, PN_LOW)))
        return false;
    for (size_t i = 0; i < rules->capacity_count; i++) {
        const pannier_capacity *more = &rules->capacities[i];
        pn_scaled *weight = &input->weights[input->capacities++];
        if (!read_column(input,
                         pn_column_of(more->weights, more->real_weights, more->decimal_weights),
                         weight) ||
            !read_limit(input, &more->capacity, &CAPACITY, weight, PN_HIGH))
            return false;
    }
    input->value.strict = true;
    input->value.sign = rules->flags & PANNIER_MINIMIZE ? -1 : 1;
    return true;
}

bool pn_read_input(const pn_request *request, pn_input *input) {
    const pannier_problem *problem = &request->problem;
    pannier_rules *rules = &input->rules;
    pannier_number capacity = {.whole = problem->capacity,
                               .real = problem->real_capacity,
                               .decimal = problem->decimal_capacity};
    /* Field by field, since most of the columns are never used. */
    input->run = request->run;
    input->n = problem->n;
    input->counts = problem->counts;
    input->rules = request->rules;
    input->plain = !problem->rules || !has_rules(rules);
    input->frontier = request->frontier;
    input->stated = request->stated;
    input->error = PN_NO_ERROR;
    input->capacities = 1;
    input->entries = 0;
    input->units = NULL;
    input->rounds_constraints = false;
    bool sound = (!input->frontier || check_frontier_rules(input)) &&
                 read_column(input, request->values, &input->value) &&
                 read_column(input, request->weights, input->weights) &&
                 pn_check_item_count(input, input->n) && (input->plain || check_rules(input)) &&
                 (rules->flags & PANNIER_NO_CAPACITY ||
                  read_limit(input, &capacity, input->plain ? &ONLY_CAPACITY : &CAPACITY,
                             input->weights, PN_HIGH)) &&
                 (input->plain || read_limits_of_rules(input));
    rules->best = pn_max_size(rules->best, 1);
    rules->differ_by = pn_must_differ(request) ? rules->differ_by : 0;
    rules->max_items = rules->flags & PANNIER_MAX_ITEMS ? rules->max_items : PANNIER_UNLIMITED;
    return sound;
}

static bool has_wild_exponent(const pn_column *column, size_t j) {
    return column->decimal && pn_abs(column->decimal[j].exponent) > PN_MOST_EXPONENT;
}

static bool fault(pn_error *error, pannier_error code, const char *cause, size_t j) {
    *error = pn_refusal(code, cause, j);
    return false;
}

/* Returns false with an error if the item is unsound. Sets `negative` if the weight is. With rules,
 * only presolve can tell what is unbounded. */
static inline bool check_item(const pn_input *input, const pn_column *weights, size_t j,
                              bool *negative, pn_error *error) {
    const pn_column *values = &input->value.column;
    double value = values->real ? values->real[j] : 0;
    double weight = weights->real ? weights->real[j] : 0;
    if (!isfinite(value))
        return fault(error, PANNIER_ERROR_NOT_FINITE,
                     isnan(value) ? "the value is NaN" : "the value is infinite", j);
    if (!isfinite(weight))
        return fault(error, PANNIER_ERROR_NOT_FINITE,
                     isnan(weight) ? "the weight is NaN" : "the weight is infinite", j);
    if (has_wild_exponent(values, j) || has_wild_exponent(weights, j))
        return fault(error, PANNIER_ERROR_ARGUMENT, "an exponent is beyond 4000", j);
    int sign = pn_sign_at(weights, j);
    *negative |= sign < 0;
    if (sign < 0 && !(input->rules.flags & PANNIER_ALLOW_NEGATIVE)) {
        *error = not_allowed_negative(PN_CAUSE("the weight is negative"), j);
        return false;
    }
    if (pn_count_at(input, j) < 0)
        return fault(error, PANNIER_ERROR_NEGATIVE, "the count is negative", j);
    if (sign == 0 && input->plain && pn_count_at(input, j) == PANNIER_UNLIMITED &&
        pn_is_profitable(input, j))
        return fault(error, PANNIER_ERROR_UNBOUNDED,
                     "it weighs nothing and has no limit on its count", j);
    return true;
}

/* Whole numbers with no counts can be wrong only in a weight's sign. */
static bool is_surely_sound(const pn_input *input, const pn_column *weights, pn_block block) {
    int64_t signs = 0;
    if (!weights->whole || !input->value.column.whole || input->counts)
        return false;
    for (size_t j = block.from; j < block.to; j++)
        signs |= weights->whole[j];
    return signs >= 0;
}

typedef struct checking {
    pn_input *input;
    pn_scaled *weight;
} checking;

/* The error of the first item is the one that is kept. */
static void check_block(void *context, pn_block block) {
    pn_input *input = ((checking *)context)->input;
    pn_scaled *weight = ((checking *)context)->weight;
    pn_error error = PN_NO_ERROR;
    bool negative = false;
    if (!is_surely_sound(input, &weight->column, block))
        for (size_t j = block.from; j < block.to; j++)
            if (!check_item(input, &weight->column, j, &negative, &error))
                break;
    pn_lock(input->run);
    weight->negative |= negative;
    if (error.item < input->error.item)
        input->error = error;
    pn_unlock(input->run);
}

/* Only a sound problem can be infeasible, so the limits are compared last. */
bool pn_check_items(pn_input *input) {
    pn_scaled *weight = input->weights;
    for (size_t i = 0; i < input->capacities; i++)
        if (!pn_pass(input->run, input->n, check_block,
                     &(checking){.input = input, .weight = &input->weights[i]}) ||
            input->error.code != PANNIER_OK)
            return false;
    if (weight->has[PN_LOW] && weight->has[PN_HIGH] &&
        pn_is_below(weight->limits[PN_HIGH], weight->limits[PN_LOW], weight->unit.radix))
        return pn_rule_out(input, PN_CAUSE("", "min_weight", " is above the capacity"), SIZE_MAX,
                           false);
    if (input->rules.min_items > input->rules.max_items)
        return pn_rule_out(input, PN_CAUSE("", "min_items", " is above ", "max_items"), SIZE_MAX,
                           false);
    if (input->rules.flags & PANNIER_EXACT) {
        weight->has[PN_LOW] = true;
        weight->limits[PN_LOW] = weight->limits[PN_HIGH];
    }
    return true;
}
