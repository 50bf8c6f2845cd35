/* Stores each constraint in the plainest type that holds it exactly: with no coefficients, with
 * whole ones, or with decimals. */
#include "cli/instance/linear.h"

#include "cli/text/failure.h"

#include <stdlib.h>

static void clear_constraint(gpointer cleared) {
    pannier_constraint *c = cleared;
    g_free((gpointer)c->items);
    g_free((gpointer)c->coefficients);
    g_free((gpointer)c->decimal_coefficients);
}

static void clear_quota(gpointer cleared) { g_free(((quota *)cleared)->members); }

static void free_amounts(gpointer freed) {
    column_clear(freed);
    g_free(freed);
}

linear_rules linear_new(void) {
    linear_rules rules = {.constraints = g_array_new(false, false, sizeof(pannier_constraint)),
                          .needs = g_array_new(false, false, sizeof(pannier_pair)),
                          .conflicts = g_array_new(false, false, sizeof(pannier_pair)),
                          .quotas = g_array_new(false, false, sizeof(quota)),
                          .restated = g_array_new(false, false, sizeof(restated_group)),
                          .amounts = g_ptr_array_new_with_free_func(free_amounts)};
    g_array_set_clear_func(rules.quotas, clear_quota);
    g_array_set_clear_func(rules.constraints, clear_constraint);
    return rules;
}

void linear_clear(linear_rules *rules) {
    g_array_unref(rules->constraints);
    g_array_unref(rules->needs);
    g_array_unref(rules->conflicts);
    g_array_unref(rules->quotas);
    g_array_unref(rules->restated);
    g_ptr_array_unref(rules->amounts);
}

bool linear_check_room(const linear_rules *rules, size_t count, size_t entries, unsigned line,
                       GError **error) {
    if (linear_count(rules) + count > PANNIER_MOST_CONSTRAINTS)
        return fail_at(error, line,
                       "there are more constraints, needs and conflicts than the limit of %d",
                       PANNIER_MOST_CONSTRAINTS);
    return rules->entries + entries <= PANNIER_MOST_ENTRIES ||
           fail_at(error, line,
                   "the constraints, needs and conflicts list more items than the limit of %d",
                   PANNIER_MOST_ENTRIES);
}

void draft_add_item(constraint_draft *draft, size_t item) {
    if (draft->count == draft->room)
        draft->items = g_renew(size_t, draft->items, draft->room = 2 * draft->room + 16);
    draft->items[draft->count++] = item;
}

void draft_clear(constraint_draft *draft) {
    g_free(draft->items);
    column_clear(&draft->coefficients);
    *draft = (constraint_draft){0};
}

static bool has_only_ones(const number_column *c) {
    for (size_t k = 0; k < column_length(c); k++)
        if (c->wide || column_integers(c)[k] != 1)
            return false;
    return !c->wide;
}

void linear_add_constraint(linear_rules *rules, constraint_draft *draft, bool scaled) {
    number_column *numbers = &draft->coefficients;
    assert(draft->flags && (column_length(numbers) == 0 || column_length(numbers) == draft->count));
    column_match(numbers, draft->min, scaled);
    column_match(numbers, draft->max, scaled);
    while (numbers->wide && column_length(numbers) < draft->count)
        column_add(numbers, (pannier_decimal){.digits = 1});
    /* Even an empty constraint needs an array, to show that its limits are decimals. */
    size_t bytes = has_only_ones(numbers) ? 0 : MAX(column_bytes(numbers), 1);
    void *coefficients = g_memdup2(numbers->numbers, bytes);
    pannier_constraint c = {.count = draft->count,
                            .items = g_memdup2(draft->items, draft->count * sizeof(size_t)),
                            .coefficients = numbers->wide ? NULL : coefficients,
                            .decimal_coefficients = numbers->wide ? coefficients : NULL,
                            .flags = draft->flags,
                            .min = column_limit(numbers, draft->min),
                            .max = column_limit(numbers, draft->max),
                            .name = draft->name};
    g_array_append_val(rules->constraints, c);
    rules->entries += c.count;
    rules->bytes += sizeof c + c.count * sizeof(size_t) + bytes + (c.name ? strlen(c.name) : 0);
    draft_clear(draft);
}

void linear_add_pair(linear_rules *rules, GArray *pairs, size_t first, size_t second) {
    pannier_pair pair = {.first = first, .second = second};
    g_array_append_val(pairs, pair);
    rules->entries += 2;
    rules->bytes += sizeof pair;
}

void linear_add_quota(linear_rules *rules, quota added, const GArray *members) {
    added.members = g_memdup2(members->data, members->len * sizeof(size_t));
    added.member_count = members->len;
    g_array_append_val(rules->quotas, added);
    rules->bytes += sizeof added + members->len * sizeof(size_t) + strlen(added.subject);
}

number_column *linear_add_amounts(linear_rules *rules) {
    number_column *amounts = g_new0(number_column, 1);
    g_ptr_array_add(rules->amounts, amounts);
    return amounts;
}

static int locate_conflict(const void *index, const void *group) {
    index_range own = ((const restated_group *)group)->conflicts;
    size_t k = *(const size_t *)index;
    return (k >= own.first + own.count) - (k < own.first);
}

const char *linear_whole_rule(const linear_rules *rules, pannier_rule part) {
    size_t k = (size_t)part.index;
    if (part.kind == PANNIER_RULE_CONSTRAINT)
        return linear_constraint(rules, k)->name;
    if (part.kind != PANNIER_RULE_CONFLICT || rules->restated->len == 0)
        return NULL;
    const restated_group *group =
        bsearch(&k, rules->restated->data, rules->restated->len, sizeof *group, locate_conflict);
    return group ? group->name : NULL;
}

static void list_range(pannier_rule_kind kind, index_range range, GArray *parts) {
    for (size_t k = range.first; k < range.first + range.count; k++) {
        pannier_rule part = {.kind = kind, .index = (int64_t)k};
        g_array_append_val(parts, part);
    }
}

/* Finds the run of constraints with this name, from one of them. */
static index_range constraints_around(const linear_rules *rules, size_t k) {
    const char *name = linear_constraint(rules, k)->name;
    size_t end = k + 1;
    while (k > 0 && linear_constraint(rules, k - 1)->name == name)
        k--;
    while (end < rules->constraints->len && linear_constraint(rules, end)->name == name)
        end++;
    return (index_range){.first = k, .count = end - k};
}

void linear_list_parts(const linear_rules *rules, pannier_rule part, GArray *parts) {
    const char *name = linear_whole_rule(rules, part);
    for (unsigned k = 0; name && k < rules->restated->len; k++) {
        const restated_group *group = &g_array_index(rules->restated, restated_group, k);
        if (group->name == name) {
            list_range(PANNIER_RULE_CONSTRAINT, group->constraints, parts);
            list_range(PANNIER_RULE_CONFLICT, group->conflicts, parts);
            return;
        }
    }
    size_t k = (size_t)part.index;
    list_range(part.kind,
               name ? constraints_around(rules, k) : (index_range){.first = k, .count = 1}, parts);
}

pannier_decimal constraint_coefficient(const pannier_constraint *c, size_t k) {
    return c->decimal_coefficients
               ? c->decimal_coefficients[k]
               : (pannier_decimal){.digits = c->coefficients ? c->coefficients[k] : 1};
}

pannier_decimal constraint_limit(const pannier_constraint *c, pannier_number limit) {
    return c->decimal_coefficients ? limit.decimal : (pannier_decimal){.digits = limit.whole};
}
