/* An answer's totals as text. Where the library had to round, they are added up again from the
 * file's own numbers, so that they have every digit. */
#include "cli/write/answer.h"

/* The selection's numbers in a column, times `sign`, and the limit times its opposite. */
static const char *add_up(const answer *a, size_t rank, const column *numbers, int sign,
                          pannier_decimal limit, total_text *room) {
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(pannier_decimal));
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(int64_t));
    g_array_append_val(terms, limit);
    g_array_append_vals(copies, &(int64_t){-sign}, 1);
    pannier_change taken;
    for (selection_cursor c = answer_selection(a, rank); selection_next(&c, &taken);) {
        pannier_decimal number = column_at(numbers, taken.item);
        g_array_append_val(terms, number);
        g_array_append_vals(copies, &(int64_t){sign * taken.count}, 1);
    }
    pannier_decimal_total((pannier_decimal *)terms->data, (int64_t *)copies->data, terms->len,
                          room->text);
    return room->text;
}

const char *answer_value(const answer *a, size_t rank, total_text *room) {
    const pannier_result *r = a->result;
    return r->value_unit.rounded
               ? add_up(a, rank, &a->in->values, 1, (pannier_decimal){0}, room)
               : numeral_write(room->text, rank > 0 ? r->others[rank - 1]->value : r->value,
                               r->value_unit.exponent);
}

const char *answer_weight(const answer *a, size_t rank, total_text *room) {
    const pannier_result *r = a->result;
    return r->weight_unit.rounded
               ? add_up(a, rank, &a->in->weights, 1, (pannier_decimal){0}, room)
               : numeral_write(room->text, rank > 0 ? r->others[rank - 1]->weight : r->weight,
                               r->weight_unit.exponent);
}

/* The best selection's weight less a limit, or with a negative sign the other way round. */
static const char *weight_beyond(const answer *a, size_t capacity, int sign, pannier_decimal limit,
                                 total_text *room) {
    const pannier_result *r = a->result;
    pannier_unit unit = capacity > 0 ? r->uses[capacity].unit : r->weight_unit;
    pannier_decimal weight = {.digits = capacity > 0 ? r->uses[capacity].weight : r->weight,
                              .exponent = unit.exponent};
    if (unit.rounded ||
        pannier_decimal_total((pannier_decimal[]){weight, limit}, (int64_t[]){sign, -sign}, 2,
                              room->text) != PANNIER_OK)
        add_up(a, 0, instance_weights(a->in, capacity), sign, limit, room);
    return room->text;
}

const char *answer_use(const answer *a, size_t capacity, total_text *room) {
    return weight_beyond(a, capacity, 1, (pannier_decimal){0}, room);
}

const char *answer_unused(const answer *a, size_t capacity, total_text *room) {
    return weight_beyond(a, capacity, -1, instance_capacity(a->in, capacity), room);
}

const char *answer_above_floor(const answer *a, total_text *room) {
    return weight_beyond(a, 0, 1, a->in->rules.min_weight, room);
}

bool answer_attains_bound(const answer *a) {
    const pannier_result *r = a->result;
    return r->selection_count > 0 && r->bound == r->value &&
           (!r->value_unit.rounded || r->real_bound == r->real_value);
}

const char *answer_bound(const answer *a, total_text *room) {
    return answer_attains_bound(a)
               ? answer_value(a, 0, room)
               : numeral_write(room->text, a->result->bound, a->result->value_unit.exponent);
}

frontier_point answer_point(const answer *a, size_t i) {
    const pannier_result *r = a->result;
    pannier_fine_point own = r->fine_points
                                 ? r->fine_points[i]
                                 : (pannier_fine_point){.weight = r->points[i].weight,
                                                        .value = r->points[i].value,
                                                        .weight_exponent = r->weight_unit.exponent,
                                                        .value_exponent = r->value_unit.exponent};
    return (frontier_point){.weight = {.digits = own.weight, .exponent = own.weight_exponent},
                            .value = {.digits = own.value, .exponent = own.value_exponent}};
}
