#include "api/model.h"

#include "problem/pieces.h"

#include <math.h>

enum { MOST_PIECES = INT32_MAX, MOST_EXPONENT = 4000 };

static const pn_fault SOUND = {PANNIER_OK, "", SIZE_MAX};

static pn_fault fault(pannier_error error, const char *cause, size_t item) {
    return (pn_fault){error, cause, item};
}

static int64_t count_of(const pn_model *model, size_t i) {
    return model->counts ? model->counts[i] : 1;
}

static bool wanted(const pn_model *model, size_t i) {
    return pn_column_number(&model->values, i).digits > 0 && count_of(model, i) > 0;
}

/* Sets the entry's weight and copies, which need only the weight unit. */
static pn_entry weigh(const pn_model *model, size_t i) {
    pn_wide weight =
        pn_number_units(pn_column_number(&model->weights, i), model->weight_unit, true);
    if (weight > model->capacity || !wanted(model, i))
        return (pn_entry){0, 0, 0};
    int64_t copies = count_of(model, i);
    if (copies > 1 && weight > 0)
        copies = pn_min(copies, model->capacity / (int64_t)weight);
    return (pn_entry){(int64_t)weight, 0, copies};
}

static pn_wide value_of(const pn_model *model, size_t i) {
    return pn_number_units(pn_column_number(&model->values, i), model->value_unit, true);
}

pn_entry pn_model_convert(const pn_model *model, size_t i) {
    pn_entry entry = weigh(model, i);
    if (entry.copies > 0)
        entry.value = (int64_t)value_of(model, i);
    return entry;
}

static bool wild(const pn_column *column, size_t i) {
    return column->decimal && pn_abs(column->decimal[i].exponent) > MOST_EXPONENT;
}

static pn_fault check_item(const pn_model *model, size_t i) {
    double value = model->values.real ? model->values.real[i] : 0;
    double weight = model->weights.real ? model->weights.real[i] : 0;
    if (!isfinite(value))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(value) ? "the value is NaN" : "the value is infinite", i);
    if (!isfinite(weight))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(weight) ? "the weight is NaN" : "the weight is infinite", i);
    if (wild(&model->values, i) || wild(&model->weights, i))
        return fault(PANNIER_ERROR_ARGUMENT, "an exponent is beyond 4000", i);
    int64_t digits = pn_column_number(&model->weights, i).digits;
    if (digits < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the weight is negative", i);
    if (count_of(model, i) < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the count is negative", i);
    if (digits == 0 && count_of(model, i) == PANNIER_UNLIMITED && wanted(model, i))
        return fault(PANNIER_ERROR_UNBOUNDED, "it weighs nothing and has no limit on its count", i);
    return SOUND;
}

/* The exponent of the finest unit in which `size` stays clear of INT64_MAX, with room to round. */
static int32_t finest_exponent(long double size, int radix) {
    return (int32_t)ceill(log2l(size * 0x1p-62L * (1 + 0x1p-20L)) / log2l(radix));
}

/* The unit is that of the finest weight, if the capacity can be counted in it. A larger capacity is
 * cut down to the weights' total, and failing that the unit is made coarser. */
static void choose_weight_unit(pn_model *model, pn_number capacity) {
    pannier_unit *unit = &model->weight_unit;
    int32_t finest = INT32_MAX;
    for (size_t i = 0; i < model->n; i++) {
        pn_number weight = pn_column_number(&model->weights, i);
        if (weight.digits > 0 && wanted(model, i)) {
            finest = (int32_t)pn_min(finest, weight.exponent);
            unit->rounded |= weight.truncated != 0;
        }
    }
    unit->exponent = finest == INT32_MAX ? 0
                     : unit->radix == 2  ? finest
                                         : (int32_t)pn_min(finest, 0);
    pn_wide units = pn_number_units(capacity, *unit, false);
    if (units == PN_TOO_LARGE) {
        long double total = 0;
        for (size_t i = 0; i < model->n; i++)
            if (wanted(model, i))
                total += pn_number_size(pn_column_number(&model->weights, i), unit->radix) *
                         (long double)count_of(model, i);
        long double size = fminl(total, pn_number_size(capacity, unit->radix));
        int32_t coarser = size > 0 ? finest_exponent(size, unit->radix) : unit->exponent;
        unit->rounded |= coarser > finest;
        unit->exponent = (int32_t)pn_max(coarser, unit->exponent);
        units = pn_number_units(capacity, *unit, false);
    }
    model->capacity = pn_clamp(units, 0, INT64_MAX);
}

/* Counts the pieces and totals the values. Returns the item at which they overflow, or n. */
static size_t take_stock(pn_model *model) {
    pn_wide total = 0;
    model->pieces = model->freebies = 0;
    model->fixed_value = 0;
    for (size_t i = 0; i < model->n; i++) {
        pn_entry entry = weigh(model, i);
        if (entry.copies == 0)
            continue;
        pn_wide value = value_of(model, i) * entry.copies;
        if ((total += value) > INT64_MAX)
            return i;
        model->pieces += entry.weight > 0 ? pn_piece_count(entry.copies) : 0;
        model->freebies += entry.weight == 0;
        model->fixed_value += entry.weight == 0 ? (int64_t)value : 0;
    }
    return model->n;
}

/* Like take_stock. Whole numbers are never rounded; other values get the finest unit that fits. */
static size_t choose_value_unit(pn_model *model) {
    pannier_unit *unit = &model->value_unit;
    int32_t finest = INT32_MAX;
    bool whole = !model->values.real;
    for (size_t i = 0; i < model->n && !model->values.whole; i++) {
        pn_number value = pn_column_number(&model->values, i);
        if (weigh(model, i).copies > 0) {
            finest = (int32_t)pn_min(finest, value.exponent);
            whole = whole && value.exponent == 0;
            unit->rounded |= value.truncated != 0;
        }
    }
    unit->exponent = finest == INT32_MAX ? 0
                     : unit->radix == 2  ? finest
                                         : (int32_t)pn_min(finest, 0);
    size_t stock = take_stock(model);
    if (stock == model->n || whole)
        return stock;
    long double total = 0;
    for (size_t i = 0; i < model->n; i++) {
        int64_t copies = weigh(model, i).copies;
        if (copies > 0)
            total += pn_number_size(pn_column_number(&model->values, i), unit->radix) *
                     (long double)copies;
    }
    unit->exponent = finest_exponent(total, unit->radix);
    unit->rounded |= unit->exponent > finest;
    return take_stock(model);
}

/* The common case in one pass with no branches. False if something needs a closer look. */
static bool read_plain(pn_model *model) {
    pn_uwide total = 0;
    size_t pieces = 0;
    int64_t lightest = 1;
    for (size_t i = 0; i < model->n; i++) {
        pn_entry entry = pn_model_entry(model, i);
        lightest = pn_min(lightest, entry.weight);
        total += (uint64_t)(entry.value & -entry.copies);
        pieces += (size_t)entry.copies;
    }
    model->pieces = pieces;
    return lightest > 0 && total <= INT64_MAX;
}

static pn_fault read_items(pn_model *model, pn_number capacity) {
    for (size_t i = 0; i < model->n; i++) {
        pn_fault found = check_item(model, i);
        if (found.error != PANNIER_OK)
            return found;
    }
    if (!model->weights.whole)
        choose_weight_unit(model, capacity);
    size_t stock = choose_value_unit(model);
    if (stock < model->n)
        return fault(PANNIER_ERROR_OVERFLOW, "the total of the values overflows 2^63 - 1", stock);
    return SOUND;
}

static int arrays_in(const pn_column *column) {
    return !!column->whole + !!column->real + !!column->decimal;
}

static pn_fault read_capacity(const pannier_problem *problem, const pn_model *model,
                              pn_number *capacity) {
    double real = problem->real_capacity;
    if (!isfinite(real))
        return fault(PANNIER_ERROR_NOT_FINITE,
                     isnan(real) ? "the capacity is NaN" : "the capacity is infinite", SIZE_MAX);
    if (problem->capacity < 0 || real < 0 || problem->decimal_capacity.digits < 0)
        return fault(PANNIER_ERROR_NEGATIVE, "the capacity is negative", SIZE_MAX);
    if (model->n > 0 &&
        ((problem->capacity != 0 && !model->weights.whole) || (real != 0 && !model->weights.real) ||
         (problem->decimal_capacity.digits != 0 && !model->weights.decimal)))
        return fault(PANNIER_ERROR_ARGUMENT, "the capacity and the weights differ in type",
                     SIZE_MAX);
    if (pn_abs(problem->decimal_capacity.exponent) > MOST_EXPONENT)
        return fault(PANNIER_ERROR_ARGUMENT, "the capacity's exponent is beyond 4000", SIZE_MAX);
    *capacity = model->weights.real      ? pn_number_from_real(real)
                : model->weights.decimal ? problem->decimal_capacity
                                         : (pn_number){problem->capacity, 0, 0};
    return SOUND;
}

pn_fault pn_model_read(const pannier_problem *problem, pn_model *model) {
    *model = (pn_model){
        .n = problem->n,
        .values = {problem->values, problem->real_values, problem->decimal_values},
        .weights = {problem->weights, problem->real_weights, problem->decimal_weights},
        .counts = problem->counts,
        .capacity = problem->capacity,
        .value_unit = {.radix = problem->real_values ? 2 : 10},
        .weight_unit = {.radix = problem->real_weights ? 2 : 10},
        .plain = problem->values && problem->weights && !problem->counts,
    };
    if (model->n > 0 && (arrays_in(&model->values) != 1 || arrays_in(&model->weights) != 1))
        return fault(PANNIER_ERROR_ARGUMENT, "give exactly one array of values and one of weights",
                     SIZE_MAX);
    pn_number capacity;
    pn_fault found = read_capacity(problem, model, &capacity);
    if (found.error == PANNIER_OK && model->n <= MOST_PIECES &&
        !(model->plain && read_plain(model)))
        found = read_items(model, capacity);
    if (model->n > MOST_PIECES || model->pieces > MOST_PIECES)
        return fault(PANNIER_ERROR_OVERFLOW, "there are more than 2^31 - 1 items", SIZE_MAX);
    return found;
}
