/* Checks a problem with no rules, and finds the units of its values and weights. */
#include "api/plain_input.h"

#include "api/units.h"
#include "model/pieces.h"

#include <math.h>

enum { MOST_PIECES = INT32_MAX };

static const pn_fault TOO_MANY = {PANNIER_ERROR_OVERFLOW, "there are more than 2^31 - 1 items",
                                  SIZE_MAX};

static pn_fault fault(pannier_error error, const char *cause, size_t item) {
    return (pn_fault){error, cause, item};
}

pn_entry pn_plain_input_weigh(const pn_plain_input *model, size_t i) {
    pn_wide weight =
        pn_number_units(pn_column_number(&model->weights, i), model->weight_unit, model->inward);
    if (weight > model->capacity || !pn_is_wanted(model, i))
        return (pn_entry){0, 0, 0};
    int64_t copies = pn_count_of(model, i);
    if (copies > 1 && weight > 0)
        copies = pn_min(copies, model->capacity / (int64_t)weight);
    return (pn_entry){(int64_t)weight, 0, copies};
}

static pn_wide value_of(const pn_plain_input *model, size_t i) {
    return pn_number_units(pn_column_number(&model->values, i), model->value_unit, true);
}

pn_entry pn_plain_input_convert(const pn_plain_input *model, size_t i) {
    pn_entry entry = pn_plain_input_weigh(model, i);
    if (entry.copies > 0)
        entry.value = (int64_t)value_of(model, i);
    return entry;
}

static bool wild(const pn_column *column, size_t i) {
    return column->decimal && pn_abs(column->decimal[i].exponent) > PN_MOST_EXPONENT;
}

pn_fault pn_check_item(const pn_column *values, const pn_column *weights, const int64_t *counts,
                       size_t i, bool allow_negative) {
    double value = values->real ? values->real[i] : 0;
    double weight = weights->real ? weights->real[i] : 0;
    if (!isfinite(value))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(value) ? "the value is NaN" : "the value is infinite", i);
    if (!isfinite(weight))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(weight) ? "the weight is NaN" : "the weight is infinite", i);
    if (wild(values, i) || wild(weights, i))
        return fault(PANNIER_ERROR_ARGUMENT, "an exponent is beyond 4000", i);
    if (!allow_negative && pn_column_number(weights, i).digits < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the weight is negative" PN_NEGATIVE_HINT, i);
    if (counts && counts[i] < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the count is negative", i);
    return PN_SOUND;
}

static pn_fault check_item(const pn_plain_input *model, size_t i) {
    pn_fault found = pn_check_item(&model->values, &model->weights, model->counts, i, false);
    if (found.error == PANNIER_OK && pn_count_of(model, i) == PANNIER_UNLIMITED &&
        pn_column_number(&model->weights, i).digits == 0 && pn_is_wanted(model, i))
        return fault(PANNIER_ERROR_UNBOUNDED, "it weighs nothing and has no limit on its count", i);
    return found;
}

typedef struct checking {
    const pn_plain_input *model;
    pn_fault first;
} checking;

static void check_block(void *context, pn_block block) {
    checking *c = context;
    pn_fault found = PN_SOUND;
    for (size_t i = block.from; i < block.to && found.error == PANNIER_OK; i++)
        found = check_item(c->model, i);
    pn_lock(c->model->run);
    if (found.item < c->first.item)
        c->first = found;
    pn_unlock(c->model->run);
}

typedef struct stock {
    pn_plain_input *model;
    pn_wide value, fixed_value;
    size_t pieces, freebies;
    bool odd; /* some plain weight is not positive */
} stock;

static void add_stock(stock *all, const stock *own, size_t block) {
    all->model->firsts[block] = (uint32_t)own->pieces;
    pn_lock(all->model->run);
    all->value += own->value;
    all->fixed_value += own->fixed_value;
    all->pieces += own->pieces;
    all->freebies += own->freebies;
    all->odd |= own->odd;
    pn_unlock(all->model->run);
}

/* Of all the copies; PN_TOO_LARGE past INT64_MAX, or for endless copies that round to no weight. */
static pn_wide worth(const pn_plain_input *model, size_t i, pn_entry entry) {
    pn_wide value = entry.copies > 0 ? value_of(model, i) * entry.copies : 0;
    return value > INT64_MAX || (entry.copies == PANNIER_UNLIMITED && entry.weight == 0)
               ? PN_TOO_LARGE
               : value;
}

static void stock_block(void *context, pn_block block) {
    const pn_plain_input *model = ((stock *)context)->model;
    stock own = {0};
    for (size_t i = block.from; i < block.to; i++) {
        pn_entry entry = pn_plain_input_weigh(model, i);
        pn_wide value = worth(model, i, entry);
        own.value += value;
        own.pieces += entry.weight > 0 ? pn_piece_count(entry.copies) : 0;
        own.freebies += entry.weight == 0 && entry.copies > 0;
        own.fixed_value += entry.weight == 0 ? value : 0;
    }
    add_stock(context, &own, block.index);
}

/* The common case, with no branches. */
static void stock_plain_block(void *context, pn_block block) {
    const pn_plain_input *model = ((stock *)context)->model;
    stock own = {0};
    int64_t lightest = 1;
    for (size_t i = block.from; i < block.to; i++) {
        int64_t weight = model->weights.whole[i];
        int64_t value = model->values.whole[i];
        int64_t copies = (value > 0) & (weight <= model->capacity);
        lightest = pn_min(lightest, weight);
        own.value += (uint64_t)(value & -copies);
        own.pieces += (size_t)copies;
    }
    own.odd = lightest <= 0;
    add_stock(context, &own, block.index);
}

static inline bool take_stock_by(pn_plain_input *model, pn_block_task *task) {
    stock all = {model};
    if (!pn_pass(model->run, model->n, task, &all) || all.odd || all.value > INT64_MAX)
        return false;
    model->pieces = all.pieces;
    model->freebies = all.freebies;
    model->fixed_value = (int64_t)all.fixed_value;
    model->total_value = (int64_t)all.value;
    for (uint32_t i = 0, first = 0, blocks = (uint32_t)pn_block_count(model->n); i < blocks; i++) {
        first += model->firsts[i];
        model->firsts[i] = first - model->firsts[i];
    }
    return true;
}

bool pn_take_stock(pn_plain_input *model) { return take_stock_by(model, stock_block); }

static pn_fault find_overflow(const pn_plain_input *model) {
    size_t i = 0;
    for (pn_wide total = 0;
         (total += worth(model, i, pn_plain_input_weigh(model, i))) <= INT64_MAX;)
        i++;
    return fault(PANNIER_ERROR_OVERFLOW, "the total of the values overflows 2^63 - 1", i);
}

static pn_fault read_items(pn_plain_input *model) {
    checking c = {model, PN_SOUND};
    if (!pn_pass(model->run, model->n, check_block, &c) || c.first.error != PANNIER_OK)
        return c.first;
    if (!model->weights.whole)
        pn_choose_weight_unit(model);
    return pn_choose_value_unit(model) || model->run->halted ? PN_SOUND : find_overflow(model);
}

static int arrays_in(const pn_column *column) {
    return !!column->whole + !!column->real + !!column->decimal;
}

pn_fault pn_check_arrays(const pn_column *values, const pn_column *weights, size_t n) {
    if (n > 0 && (arrays_in(values) != 1 || arrays_in(weights) != 1))
        return fault(PANNIER_ERROR_ARGUMENT, "give exactly one array of values and one of weights",
                     SIZE_MAX);
    return n > MOST_PIECES ? TOO_MANY : PN_SOUND;
}

static pn_fault read_capacity(const pannier_problem *problem, pn_plain_input *model) {
    double real = problem->real_capacity;
    if (!isfinite(real))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(real) ? "the capacity is NaN" : "the capacity is infinite", SIZE_MAX);
    if (problem->capacity < 0 || real < 0 || problem->decimal_capacity.digits < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the capacity is negative" PN_NEGATIVE_HINT, SIZE_MAX);
    if (model->n > 0 &&
        ((problem->capacity != 0 && !model->weights.whole) || (real != 0 && !model->weights.real) ||
         (problem->decimal_capacity.digits != 0 && !model->weights.decimal)))
        return fault(PANNIER_ERROR_ARGUMENT, "the capacity and the weights differ in type",
                     SIZE_MAX);
    if (pn_abs(problem->decimal_capacity.exponent) > PN_MOST_EXPONENT)
        return fault(PANNIER_ERROR_ARGUMENT, "the capacity's exponent is beyond 4000", SIZE_MAX);
    model->given_capacity = model->weights.real      ? pn_number_from_real(real)
                            : model->weights.decimal ? problem->decimal_capacity
                                                     : (pn_number){problem->capacity, 0, 0};
    return PN_SOUND;
}

pn_fault pn_plain_input_read(const pn_question *q, uint32_t *firsts, pn_plain_input *model) {
    const pannier_problem *problem = &q->problem;
    *model = (pn_plain_input){
        .run = q->run,
        .n = problem->n,
        .values = q->values,
        .weights = q->weights,
        .counts = problem->counts,
        .capacity = problem->capacity,
        .value_unit = {.radix = problem->real_values ? 2 : 10},
        .weight_unit = {.radix = problem->real_weights ? 2 : 10},
        .plain = problem->values && problem->weights && !problem->counts,
    };
    model->firsts = firsts;
    pn_fault found = pn_check_arrays(&model->values, &model->weights, model->n);
    if (found.error == PANNIER_OK)
        found = read_capacity(problem, model);
    if (found.error == PANNIER_OK && !(model->plain && take_stock_by(model, stock_plain_block)))
        found = read_items(model);
    return model->pieces > MOST_PIECES ? TOO_MANY : found;
}
