/* Converts a model's columns, checks their totals, and sets its constraints from the limits. */
#include "api/model_columns.h"

#include "api/units.h"
#include "runtime/workspace.h"

/* Even with max_items of 0 an item counts, so that its weight is exact when a cause is named. */
static int64_t allowed_copies(const void *context, size_t item) {
    const pn_index_map *map = context;
    return pn_min(pn_most(&map->model, item), pn_max(map->input->rules.max_items, 1));
}

static bool choose_unit(const pn_index_map *map, pn_scaled *scaled) {
    return pn_choose_unit(map->input, scaled,
                          (pn_candidates){.n = map->model.n,
                                          .positions = map->positions,
                                          .copies = allowed_copies,
                                          .context = map});
}

bool pn_choose_weight_units(pn_index_map *map) {
    for (size_t i = 0; i < map->input->capacities; i++)
        if (!choose_unit(map, &map->input->weights[i]))
            return false;
    return true;
}

typedef struct conversion {
    const pn_index_map *map;
    const pn_scaled *scaled;
    pn_model_column *column;
    bool up;
} conversion;

/* A number that is too large becomes the largest there is. */
static void convert_block(void *context, pn_block block) {
    const conversion job = *(const conversion *)context;
    int64_t *amounts = job.column->owned[job.up];
    if (job.scaled->column.whole && job.scaled->sign > 0) {
        for (size_t j = block.from; j < block.to; j++)
            amounts[j] = job.scaled->column.whole[pn_position(job.map, j)];
        return;
    }
    for (size_t j = block.from; j < block.to; j++) {
        size_t position = pn_position(job.map, j);
        pn_wide amount = pn_scaled_at(job.scaled, position, job.up);
        amounts[j] = pn_clamp(amount, INT64_MIN + !job.scaled->column.whole, INT64_MAX);
        if (amount == amounts[j])
            continue;
        pn_lock(job.map->model.run);
        job.column->overflow = pn_min_size(job.column->overflow, position);
        pn_unlock(job.map->model.run);
    }
}

static bool convert(pn_index_map *map, const pn_scaled *scaled, pn_model_column *column) {
    pn_run *run = map->model.run;
    column->overflow = SIZE_MAX;
    for (int up = 0; up <= (scaled->unit.rounded != 0); up++) {
        column->amounts[up] = scaled->column.whole;
        if (!scaled->column.whole || map->positions || scaled->sign < 0) {
            conversion job = {.map = map, .scaled = scaled, .column = column, .up = up};
            column->room = column->owned[0] ? column->room : map->model.n;
            if ((!column->owned[up] && !PN_NEW(run, column->owned[up], column->room)) ||
                !pn_pass(run, map->model.n, convert_block, &job))
                return false;
            column->amounts[up] = column->owned[up];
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
    for (size_t i = 0; i < map->input->capacities; i++)
        if (!convert(map, &map->input->weights[i], &map->weights[i]))
            return false;
    return !is_counted(&map->input->rules) || pn_find_span(&map->model, NULL, &map->count_span);
}

bool pn_is_rounded(const pn_input *input) {
    bool rounded = input->value.unit.rounded && input->value.has[PN_LOW];
    for (size_t i = 0; i < input->capacities; i++)
        rounded |= input->weights[i].unit.rounded != 0;
    return rounded;
}

/* These are the limits of model/model.h. */
static bool check_totals(const pn_index_map *map) {
    pn_input *input = map->input;
    const pannier_rules *rules = &input->rules;
    pn_span values = map->value.spans[1];
    if (map->value.overflow != SIZE_MAX || values.size > INT64_MAX ||
        values.greatest - values.least > INT64_MAX)
        return pn_refuse(input, PANNIER_ERROR_OVERFLOW, PN_VALUES_OVERFLOW, map->value.overflow);
    for (size_t i = 0; i < input->capacities; i++) {
        const pn_model_column *weights = &map->weights[i];
        pn_wide size = pn_max_wide(weights->spans[0].size, weights->spans[1].size);
        if (weights->overflow != SIZE_MAX || pn_bit_length(size) > PN_WEIGHT_BITS)
            return pn_refuse(input, PANNIER_ERROR_OVERFLOW, "the total of the weights overflows",
                             weights->overflow);
    }
    bool binding = rules->min_items > map->count_span.least ||
                   (rules->max_items < map->count_span.greatest && is_counted(rules));
    return !binding || pn_bit_length(map->count_span.size) <= PN_COUNT_BITS ||
           pn_refuse_rules(
               input, PANNIER_ERROR_OVERFLOW,
               PN_CAUSE("", "min_items", " and ", "max_items", " can count at most 2^44 copies"));
}

bool pn_convert_values(pn_index_map *map) {
    pn_input *input = map->input;
    return choose_unit(map, &input->value) && convert(map, &input->value, &map->value) &&
           (!pn_is_rounded(input) || pn_find_span(&map->model, NULL, &map->count_span)) &&
           check_totals(map);
}

static void add_constraint(pn_model *model, pn_constraint constraint) {
    pn_tighten_constraint(&constraint, pn_find_stride(model, constraint.amounts));
    model->constraints[model->constraint_count++] = constraint;
}

/* A constraint has one column, which is rounded the right way for its high side, if it has one. For
 * its low side each copy may then be out by a unit, so that side moves by the most copies there can
 * be. The same holds for the cutoff, since values always round up. */
pn_wide pn_set_constraints(pn_index_map *map, bool inward) {
    const pn_input *input = map->input;
    const pannier_rules *rules = &input->rules;
    pn_model *model = &map->model;
    pn_wide most_copies = pn_min_wide(map->count_span.greatest, rules->max_items);
    model->values = map->value.amounts[1];
    model->value_span = map->value.spans[1];
    model->capacities = input->capacities;
    model->constraint_count = 0;
    for (size_t i = 0; i < input->capacities; i++) {
        const pn_scaled *weight = &input->weights[i];
        bool up = weight->has[PN_HIGH] == inward;
        pn_constraint constraint = {.amounts = map->weights[i].amounts[up],
                                    .low = pn_scaled_limit(weight, PN_LOW, inward),
                                    .high = pn_scaled_limit(weight, PN_HIGH, inward),
                                    .span = map->weights[i].spans[up],
                                    .origin = i};
        if (weight->unit.rounded && weight->has[PN_LOW] && weight->has[PN_HIGH])
            constraint.low += inward ? most_copies : -most_copies;
        add_constraint(model, constraint);
    }
    pn_drop_idle_capacities(model);
    if (is_counted(rules)) {
        pn_wide high = rules->max_items < PANNIER_UNLIMITED ? rules->max_items : PN_INFINITY;
        add_constraint(
            model, (pn_constraint){.low = rules->min_items, .high = high, .span = map->count_span});
        model->constraint_count -= pn_is_idle(&model->constraints[model->capacities]);
    }
    return pn_scaled_limit(&input->value, PN_LOW, inward) +
           (inward && input->value.unit.rounded && input->value.has[PN_LOW] ? most_copies : 0);
}
