#include "api/model_columns.h"

#include "api/units.h"
#include "runtime/workspace.h"

typedef struct survey {
    const pn_index_map *map;
    const pn_scaled *scaled;
    long double reach; /* if positive, no item is taken far beyond this total */
    int32_t finest;
    bool truncated, shifted;
    long double sizes[PN_MOST_BLOCKS]; /* of each block, so that they add up in one order */
} survey;

static void survey_block(void *context, pn_block block) {
    survey *s = context;
    const pannier_rules *rules = &s->map->input->rules;
    long double spare = (long double)rules->min_items + (long double)rules->best;
    long double total = 0;
    int32_t finest = INT32_MAX;
    bool truncated = false;
    bool shifted = false;
    for (size_t i = block.from; i < block.to; i++) {
        size_t position = pn_position(s->map, i);
        pn_number number = pn_column_number(&s->scaled->column, position);
        if (number.digits == 0 && !number.truncated)
            continue;
        finest = (int32_t)pn_min(finest, number.exponent);
        truncated |= number.truncated != 0;
        shifted |= number.exponent != 0;
        long double size = pn_scaled_size(s->scaled, position);
        int64_t copies = pn_min(pn_most(&s->map->model, i), rules->max_items);
        total += copies == PANNIER_UNLIMITED ? s->reach + size * spare : size * (long double)copies;
    }
    s->sizes[block.index] = total;
    pn_lock(s->map->model.run);
    s->finest = (int32_t)pn_min(s->finest, finest);
    s->truncated |= truncated;
    s->shifted |= shifted;
    pn_unlock(s->map->model.run);
}

static long double limit_size(const pn_scaled *scaled, int side) {
    return scaled->has[side] ? fabsl(pn_number_size(scaled->limits[side], scaled->unit.radix)) : 0;
}

/* The unit is exact unless the total would pass `most` of it. Whole values are never rounded. */
static bool choose_unit(const pn_index_map *map, pn_scaled *scaled, long double most) {
    if (scaled->column.whole || map->input->n == 0)
        return true;
    bool valued = scaled == &map->input->value;
    survey s = {map, scaled, valued ? 0 : limit_size(scaled, PN_LOW) + limit_size(scaled, PN_HIGH),
                INT32_MAX};
    if (!pn_pass(map->model.run, map->model.n, survey_block, &s))
        return false;
    long double size = 0;
    for (size_t i = 0; i < pn_block_count(map->model.n); i++)
        size += s.sizes[i];
    if (scaled->has[PN_HIGH] && !scaled->negative)
        size = fminl(size, limit_size(scaled, PN_HIGH));
    pn_set_exact_unit(&scaled->unit, s.finest, s.truncated);
    if (size > most * pn_number_size((pn_number){1, scaled->unit.exponent}, scaled->unit.radix) &&
        (!valued || s.shifted || scaled->column.real))
        pn_coarsen(&scaled->unit, size, s.finest);
    for (int side = PN_LOW; side <= PN_HIGH; side++)
        scaled->unit.rounded |=
            pn_scaled_limit(scaled, side, false) != pn_scaled_limit(scaled, side, true);
    return true;
}

bool pn_choose_weight_units(pn_index_map *map) {
    for (size_t r = 0; r < map->input->capacities; r++)
        if (!choose_unit(map, &map->input->weights[r], 0x1.fcp62L))
            return false;
    return true;
}

typedef struct conversion {
    const pn_index_map *map;
    const pn_scaled *scaled;
    int64_t *amounts;
    bool up;
    size_t overflow; /* the first item that does, or SIZE_MAX */
} conversion;

static void convert_block(void *context, pn_block block) {
    conversion *c = context;
    for (size_t i = block.from; i < block.to; i++) {
        pn_wide amount = pn_scaled_at(c->scaled, pn_position(c->map, i), c->up);
        c->amounts[i] = pn_clamp(amount, INT64_MIN + !c->scaled->column.whole, INT64_MAX);
        if (amount == c->amounts[i])
            continue;
        pn_lock(c->map->model.run);
        c->overflow = pn_min_size(c->overflow, pn_position(c->map, i));
        pn_unlock(c->map->model.run);
    }
}

/* A number that is too large becomes the largest there is. */
static bool convert(pn_index_map *map, const pn_scaled *scaled, pn_rounded *column) {
    pn_run *run = map->model.run;
    column->overflow = SIZE_MAX;
    for (int up = 0; up <= (scaled->unit.rounded != 0); up++) {
        column->amounts[up] = scaled->column.whole;
        if (!scaled->column.whole || map->positions || scaled->sign < 0) {
            if (!column->owned[up] && !PN_NEW(run, column->owned[up], map->input->n))
                return false;
            conversion c = {map, scaled, column->owned[up], up, column->overflow};
            if (!pn_pass(run, map->model.n, convert_block, &c))
                return false;
            column->amounts[up] = c.amounts;
            column->overflow = c.overflow;
        }
        if (!pn_find_span(&map->model, column->amounts[up], &column->spans[up]))
            return false;
        column->amounts[1] = column->amounts[up];
        column->spans[1] = column->spans[up];
    }
    return true;
}

static bool is_counted(const pannier_rules *rules) {
    return rules->min_items > 0 || rules->max_items < PANNIER_UNLIMITED;
}

bool pn_convert_weights(pn_index_map *map) {
    for (size_t r = 0; r < map->input->capacities; r++)
        if (!convert(map, &map->input->weights[r], &map->weights[r]))
            return false;
    return !is_counted(&map->input->rules) || pn_find_span(&map->model, NULL, &map->count_span);
}

bool pn_is_rounded(const pn_input *input) {
    bool rounded = input->value.unit.rounded && input->value.has[PN_LOW];
    for (size_t r = 0; r < input->capacities; r++)
        rounded |= input->weights[r].unit.rounded != 0;
    return rounded;
}

static bool overflow(pn_index_map *map, const char *cause, size_t item) {
    return pn_refuse(map->setback, PANNIER_ERROR_OVERFLOW, cause, item);
}

bool pn_convert_values(pn_index_map *map) {
    pn_input *input = map->input;
    if (!choose_unit(map, &input->value, 0x1p62L) || !convert(map, &input->value, &map->value) ||
        (pn_is_rounded(input) && !pn_find_span(&map->model, NULL, &map->count_span)))
        return false;
    pn_span span = map->value.spans[1];
    if (map->value.overflow != SIZE_MAX || span.size > INT64_MAX ||
        span.greatest - span.least > INT64_MAX)
        return overflow(map, "the total of the values overflows 2^63 - 1", map->value.overflow);
    for (size_t r = 0; r < input->capacities; r++) {
        const pn_rounded *own = &map->weights[r];
        if (own->overflow != SIZE_MAX ||
            pn_bit_length(pn_max_wide(own->spans[0].size, own->spans[1].size)) > PN_WEIGHT_BITS)
            return overflow(map, "the total of the weights overflows", own->overflow);
    }
    bool binding = input->rules.min_items > map->count_span.least ||
                   (input->rules.max_items < map->count_span.greatest && is_counted(&input->rules));
    return !binding || pn_bit_length(map->count_span.size) <= PN_COUNT_BITS ||
           overflow(map, "min_items and max_items can count at most 2^44 copies", SIZE_MAX);
}

static void add_constraint(pn_model *c, pn_constraint own) {
    pn_tighten_constraint(&own, pn_find_stride(c, own.amounts));
    c->constraints[c->constraint_count++] = own;
}

/* A column is rounded the right way for its high side, if it has one. For its low side, each copy
 * may then be out by a unit. */
pn_wide pn_set_constraints(pn_index_map *map, bool inward) {
    const pn_input *input = map->input;
    pn_model *c = &map->model;
    pn_wide doubt = pn_min_wide(map->count_span.greatest, input->rules.max_items);
    c->values = map->value.amounts[1];
    c->value_span = map->value.spans[1];
    c->capacities = input->capacities;
    c->constraint_count = 0;
    for (size_t r = 0; r < input->capacities; r++) {
        const pn_scaled *scaled = &input->weights[r];
        bool up = scaled->has[PN_HIGH] == inward;
        pn_constraint own = {map->weights[r].amounts[up], pn_scaled_limit(scaled, PN_LOW, inward),
                             pn_scaled_limit(scaled, PN_HIGH, inward), map->weights[r].spans[up],
                             r};
        if (scaled->unit.rounded && scaled->has[PN_LOW] && scaled->has[PN_HIGH])
            own.low += inward ? doubt : -doubt;
        add_constraint(c, own);
    }
    pn_drop_idle_capacities(c);
    if (is_counted(&input->rules)) {
        pn_wide high =
            input->rules.max_items < PANNIER_UNLIMITED ? input->rules.max_items : PN_INFINITY;
        add_constraint(c, (pn_constraint){NULL, input->rules.min_items, high, map->count_span});
        c->constraint_count -= pn_is_idle(&c->constraints[c->capacities]);
    }
    return pn_scaled_limit(&input->value, PN_LOW, inward) +
           (inward && input->value.unit.rounded && input->value.has[PN_LOW] ? doubt : 0);
}
