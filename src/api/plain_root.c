/* Checks a problem with no rules, and finds the units of its values and weights. */
#include "api/plain_root.h"

#include "api/units.h"
#include "model/pieces.h"

#include <math.h>

enum { MOST_PIECES = INT32_MAX };

static const pn_error TOO_MANY = {PANNIER_ERROR_OVERFLOW, "there are more than 2^31 - 1 items",
                                  SIZE_MAX};

static pn_error error(pannier_error code, const char *cause, size_t item) {
    return (pn_error){code, cause, item};
}

pn_plain_item pn_weigh_item(const pn_plain_root *root, size_t i) {
    pn_wide weight =
        pn_number_units(pn_column_number(&root->weights, i), root->weight_unit, root->inward);
    if (weight > root->capacity || !pn_is_wanted(root, i))
        return (pn_plain_item){0, 0, 0};
    int64_t copies = pn_count_of(root, i);
    if (copies > 1 && weight > 0)
        copies = pn_min(copies, root->capacity / (int64_t)weight);
    return (pn_plain_item){(int64_t)weight, 0, copies};
}

static pn_wide value_of(const pn_plain_root *root, size_t i) {
    return pn_number_units(pn_column_number(&root->values, i), root->value_unit, true);
}

pn_plain_item pn_convert_item(const pn_plain_root *root, size_t i) {
    pn_plain_item entry = pn_weigh_item(root, i);
    if (entry.copies > 0)
        entry.value = (int64_t)value_of(root, i);
    return entry;
}

static bool wild(const pn_column *column, size_t i) {
    return column->decimal && pn_abs(column->decimal[i].exponent) > PN_MOST_EXPONENT;
}

pn_error pn_check_item(const pn_column *values, const pn_column *weights, const int64_t *counts,
                       size_t i, bool allow_negative) {
    double value = values->real ? values->real[i] : 0;
    double weight = weights->real ? weights->real[i] : 0;
    if (!isfinite(value))
        return error(PANNIER_ERROR_NOT_FINITE,
                     isnan(value) ? "the value is NaN" : "the value is infinite", i);
    if (!isfinite(weight))
        return error(PANNIER_ERROR_NOT_FINITE,
                     isnan(weight) ? "the weight is NaN" : "the weight is infinite", i);
    if (wild(values, i) || wild(weights, i))
        return error(PANNIER_ERROR_ARGUMENT, "an exponent is beyond 4000", i);
    if (!allow_negative && pn_column_number(weights, i).digits < 0)
        return error(PANNIER_ERROR_NEGATIVE, "the weight is negative" PN_NEGATIVE_HINT, i);
    if (counts && counts[i] < 0)
        return error(PANNIER_ERROR_NEGATIVE, "the count is negative", i);
    return PN_NO_ERROR;
}

static pn_error check_item(const pn_plain_root *root, size_t i) {
    pn_error found = pn_check_item(&root->values, &root->weights, root->counts, i, false);
    if (found.code == PANNIER_OK && pn_count_of(root, i) == PANNIER_UNLIMITED &&
        pn_column_number(&root->weights, i).digits == 0 && pn_is_wanted(root, i))
        return error(PANNIER_ERROR_UNBOUNDED, "it weighs nothing and has no limit on its count", i);
    return found;
}

typedef struct checking {
    const pn_plain_root *root;
    pn_error first;
} checking;

static void check_block(void *context, pn_block block) {
    checking *c = context;
    pn_error found = PN_NO_ERROR;
    for (size_t i = block.from; i < block.to && found.code == PANNIER_OK; i++)
        found = check_item(c->root, i);
    pn_lock(c->root->run);
    if (found.item < c->first.item)
        c->first = found;
    pn_unlock(c->root->run);
}

typedef struct stock {
    pn_plain_root *root;
    pn_wide value, fixed_value;
    size_t pieces, freebies;
    bool odd; /* some plain weight is not positive */
} stock;

static void add_stock(stock *all, const stock *own, size_t block) {
    all->root->firsts[block] = (uint32_t)own->pieces;
    pn_lock(all->root->run);
    all->value += own->value;
    all->fixed_value += own->fixed_value;
    all->pieces += own->pieces;
    all->freebies += own->freebies;
    all->odd |= own->odd;
    pn_unlock(all->root->run);
}

/* Of all the copies; PN_TOO_LARGE past INT64_MAX, or for endless copies that round to no weight. */
static pn_wide worth(const pn_plain_root *root, size_t i, pn_plain_item entry) {
    pn_wide value = entry.copies > 0 ? value_of(root, i) * entry.copies : 0;
    return value > INT64_MAX || (entry.copies == PANNIER_UNLIMITED && entry.weight == 0)
               ? PN_TOO_LARGE
               : value;
}

static void stock_block(void *context, pn_block block) {
    const pn_plain_root *root = ((stock *)context)->root;
    stock own = {0};
    for (size_t i = block.from; i < block.to; i++) {
        pn_plain_item entry = pn_weigh_item(root, i);
        pn_wide value = worth(root, i, entry);
        own.value += value;
        own.pieces += entry.weight > 0 ? pn_piece_count(entry.copies) : 0;
        own.freebies += entry.weight == 0 && entry.copies > 0;
        own.fixed_value += entry.weight == 0 ? value : 0;
    }
    add_stock(context, &own, block.index);
}

/* The common case, with no branches. */
static void stock_plain_block(void *context, pn_block block) {
    const pn_plain_root *root = ((stock *)context)->root;
    stock own = {0};
    int64_t lightest = 1;
    for (size_t i = block.from; i < block.to; i++) {
        int64_t weight = root->weights.whole[i];
        int64_t value = root->values.whole[i];
        int64_t copies = (value > 0) & (weight <= root->capacity);
        lightest = pn_min(lightest, weight);
        own.value += (uint64_t)(value & -copies);
        own.pieces += (size_t)copies;
    }
    own.odd = lightest <= 0;
    add_stock(context, &own, block.index);
}

static inline bool take_stock_by(pn_plain_root *root, pn_block_task *task) {
    stock all = {root};
    if (!pn_pass(root->run, root->n, task, &all) || all.odd || all.value > INT64_MAX)
        return false;
    root->pieces = all.pieces;
    root->freebies = all.freebies;
    root->fixed_value = (int64_t)all.fixed_value;
    root->total_value = (int64_t)all.value;
    for (uint32_t i = 0, first = 0, blocks = (uint32_t)pn_block_count(root->n); i < blocks; i++) {
        first += root->firsts[i];
        root->firsts[i] = first - root->firsts[i];
    }
    return true;
}

bool pn_take_stock(pn_plain_root *root) { return take_stock_by(root, stock_block); }

static pn_error find_overflow(const pn_plain_root *root) {
    size_t i = 0;
    for (pn_wide total = 0; (total += worth(root, i, pn_weigh_item(root, i))) <= INT64_MAX;)
        i++;
    return error(PANNIER_ERROR_OVERFLOW, "the total of the values overflows 2^63 - 1", i);
}

static pn_error read_items(pn_plain_root *root) {
    checking c = {root, PN_NO_ERROR};
    if (!pn_pass(root->run, root->n, check_block, &c) || c.first.code != PANNIER_OK)
        return c.first;
    if (!root->weights.whole)
        pn_choose_weight_unit(root);
    return pn_choose_value_unit(root) || root->run->halted ? PN_NO_ERROR : find_overflow(root);
}

static int arrays_in(const pn_column *column) {
    return !!column->whole + !!column->real + !!column->decimal;
}

pn_error pn_check_arrays(const pn_column *values, const pn_column *weights, size_t n) {
    if (n > 0 && (arrays_in(values) != 1 || arrays_in(weights) != 1))
        return error(PANNIER_ERROR_ARGUMENT, "give exactly one array of values and one of weights",
                     SIZE_MAX);
    return n > MOST_PIECES ? TOO_MANY : PN_NO_ERROR;
}

static pn_error read_capacity(const pannier_problem *problem, pn_plain_root *root) {
    double real = problem->real_capacity;
    if (!isfinite(real))
        return error(PANNIER_ERROR_NOT_FINITE,
                     isnan(real) ? "the capacity is NaN" : "the capacity is infinite", SIZE_MAX);
    if (problem->capacity < 0 || real < 0 || problem->decimal_capacity.digits < 0)
        return error(PANNIER_ERROR_NEGATIVE, "the capacity is negative" PN_NEGATIVE_HINT, SIZE_MAX);
    if (root->n > 0 &&
        ((problem->capacity != 0 && !root->weights.whole) || (real != 0 && !root->weights.real) ||
         (problem->decimal_capacity.digits != 0 && !root->weights.decimal)))
        return error(PANNIER_ERROR_ARGUMENT, "the capacity and the weights differ in type",
                     SIZE_MAX);
    if (pn_abs(problem->decimal_capacity.exponent) > PN_MOST_EXPONENT)
        return error(PANNIER_ERROR_ARGUMENT, "the capacity's exponent is beyond 4000", SIZE_MAX);
    root->given_capacity = root->weights.real      ? pn_number_from_real(real)
                           : root->weights.decimal ? problem->decimal_capacity
                                                   : (pn_number){problem->capacity, 0, 0};
    return PN_NO_ERROR;
}

pn_error pn_plain_root_read(const pn_request *request, uint32_t *firsts, pn_plain_root *root) {
    const pannier_problem *problem = &request->problem;
    *root = (pn_plain_root){
        .run = request->run,
        .n = problem->n,
        .values = request->values,
        .weights = request->weights,
        .counts = problem->counts,
        .capacity = problem->capacity,
        .value_unit = {.radix = problem->real_values ? 2 : 10},
        .weight_unit = {.radix = problem->real_weights ? 2 : 10},
        .plain = problem->values && problem->weights && !problem->counts,
    };
    root->firsts = firsts;
    pn_error found = pn_check_arrays(&root->values, &root->weights, root->n);
    if (found.code == PANNIER_OK)
        found = read_capacity(problem, root);
    if (found.code == PANNIER_OK && !(root->plain && take_stock_by(root, stock_plain_block)))
        found = read_items(root);
    return root->pieces > MOST_PIECES ? TOO_MANY : found;
}
