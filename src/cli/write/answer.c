/* Walks through an answer's selections, names their items, and writes their totals. Where the
 * library had to round, totals are added up again from the file's own numbers, so that they have
 * every digit. */
#include "cli/write/answer.h"

#include "cli/text/failure.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

selection_cursor answer_selection(const answer *a, size_t rank) {
    assert(rank < a->result->selection_count);
    return (selection_cursor){.result = a->result,
                              .other = rank > 0 ? a->result->others[rank - 1] : NULL};
}

bool selection_next(selection_cursor *c, pannier_change *next) {
    const pannier_result *r = c->result;
    for (;;) {
        bool own = c->chosen < r->item_count;
        const pannier_change *change =
            c->other && c->changed < c->other->change_count ? &c->other->changes[c->changed] : NULL;
        if (change && (!own || change->item <= r->items[c->chosen])) {
            c->chosen += own && change->item == r->items[c->chosen];
            c->changed++;
            *next = *change;
        } else if (own) {
            *next = (pannier_change){.item = r->items[c->chosen],
                                     .count = r->counts ? r->counts[c->chosen] : 1};
            c->chosen++;
        } else {
            return false;
        }
        if (next->count > 0)
            return true;
    }
}

int64_t *answer_copies(const answer *a) {
    int64_t *copies = g_new0(int64_t, instance_size(a->in) + 1);
    pannier_change taken;
    for (selection_cursor chosen = answer_selection(a, 0); selection_next(&chosen, &taken);)
        copies[taken.item] = taken.count;
    return copies;
}

const char *answer_item_name(const answer *a, size_t item, item_label *room) {
    const instance *in = a->in;
    const char *given = instance_item_name(in, item);
    if (*given && !in->names_repeat)
        return given;
    if (*given)
        g_snprintf(room->text, sizeof room->text, "%.*s (%s)", LONGEST_REPEATED_NAME, given,
                   instance_place(in, instance_line(in, item)).text);
    else if (in->sheet.present && in->sheet.places != PLACES_LINES)
        g_strlcpy(room->text, instance_place(in, instance_line(in, item)).text, sizeof room->text);
    else /* printf is too slow for a long table. */
        numeral_write(g_stpcpy(room->text, in->sheet.present ? "line " : ""),
                      in->sheet.present ? instance_line(in, item) : (int64_t)item, 0);
    return room->text;
}

const char *answer_item_noun(const answer *a, size_t item, item_label *room) {
    if (a->in->sheet.present || *instance_item_name(a->in, item))
        return answer_item_name(a, item, room);
    g_snprintf(room->text, sizeof room->text, "item %zu", item);
    return room->text;
}

/* Appends the option of the rule with this key, or the key if it has none. */
static void append_rule(GString *text, const char *key) {
    for (const rule_info *rule = RULE_TABLE; rule < RULE_TABLE + RULES; rule++)
        if (rule->option && strcmp(rule->key, key) == 0) {
            g_string_append_printf(text, "--%s", rule->option);
            return;
        }
    g_string_append(text, key);
}

char *cause_with_options(const pannier_result *r) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; r->cause[i]; i++)
        if (i % 2 == 0)
            g_string_append(text, r->cause[i]);
        else
            append_rule(text, r->cause[i]);
    if (r->remedy)
        append_rule(g_string_append(text, "; if that is meant, say "), r->remedy);
    return g_string_free(text, false);
}

char *answer_with_constraint(const answer *a, const char *cause) {
    size_t k = a->result->error_constraint;
    if (k == SIZE_MAX)
        return g_strdup(cause);
    const char *name = linear_constraint(&a->in->linear, k)->name;
    return name ? g_strdup_printf("the rule '%s': %s", name, cause)
                : g_strdup_printf("constraints[%zu]: %s", k, cause);
}

static char *cause_with_item(const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *cause = cause_with_options(r);
    if (r->error_group >= 0)
        return g_strdup_printf("group '%s': %s", groups_label(a->in->groups, r->error_group),
                               cause);
    if (r->error_item == SIZE_MAX)
        return g_steal_pointer(&cause);
    item_label room;
    const char *name = answer_item_noun(a, r->error_item, &room);
    if (*instance_item_name(a->in, r->error_item))
        return g_strdup_printf("'%s': %s", name, cause);
    return g_strdup_printf("%s: %s", name, cause);
}

char *answer_cause(const answer *a) {
    g_autofree char *cause = cause_with_item(a);
    return answer_with_constraint(a, cause);
}

exact_sum exact_sum_begin(void) {
    return (exact_sum){.terms = g_array_new(false, false, sizeof(pannier_decimal)),
                       .copies = g_array_new(false, false, sizeof(int64_t))};
}

void exact_sum_add(exact_sum *sum, pannier_decimal term, int64_t copies) {
    if (copies == 0)
        return;
    g_array_append_val(sum->terms, term);
    g_array_append_val(sum->copies, copies);
}

/* The digits are added in runs that each fit a decimal. */
void exact_sum_add_written(exact_sum *sum, const char *total, int sign) {
    sign = *total == '-' ? -sign : sign;
    total += *total == '-';
    const char *end = total + strcspn(total, "e");
    int32_t place = (int32_t)strcspn(total, ".e") + (*end ? (int32_t)strtol(end + 1, NULL, 10) : 0);
    while (total < end) {
        int64_t digits = 0;
        for (int length = 0; total < end && length < PLAIN_DIGITS; total++) {
            if (*total == '.')
                continue;
            digits = 10 * digits + (*total - '0');
            length++;
            place--;
        }
        exact_sum_add(sum, (pannier_decimal){.digits = digits, .exponent = place},
                      digits != 0 ? sign : 0);
    }
}

const char *exact_sum_end(exact_sum *sum, total_text *room) {
    pannier_decimal_total((pannier_decimal *)sum->terms->data, (int64_t *)sum->copies->data,
                          sum->terms->len, room->text);
    g_array_unref(sum->terms);
    g_array_unref(sum->copies);
    return room->text;
}

/* Writes sign * (the selection's total in a column - limit). */
static const char *add_up(const answer *a, size_t rank, const number_column *numbers, int sign,
                          pannier_decimal limit, total_text *room) {
    exact_sum sum = exact_sum_begin();
    exact_sum_add(&sum, limit, -sign);
    pannier_change taken;
    for (selection_cursor c = answer_selection(a, rank); selection_next(&c, &taken);)
        exact_sum_add(&sum, column_at(numbers, taken.item), sign * taken.count);
    return exact_sum_end(&sum, room);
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

/* Writes sign * (the best selection's weight - limit), under one of the capacities. */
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
