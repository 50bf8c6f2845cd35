/* Prints an answer as one line of JSON. */
#include "cli/text/numeral.h"
#include "cli/write/explanation.h"
#include "cli/write/frontier_points.h"
#include "cli/write/print.h"
#include "cli/write/rule_names.h"
#include "cli/write/rule_totals.h"

#include <float.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

/* A failed write shows in ferror(stdout), which the caller checks. */
static void emit(void *context, const char *text, size_t length) {
    (void)context;
    (void)fwrite_unlocked(text, 1, length, stdout);
}

static yajl_gen begin(void) {
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, emit, NULL);
    yajl_gen_map_open(json);
    return json;
}

static void string(yajl_gen json, const char *text) {
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void written_number(yajl_gen json, const char *text) {
    yajl_gen_number(json, text, strlen(text));
}

static void number(yajl_gen json, int64_t digits, int32_t exponent) {
    char text[NUMERAL_BYTES];
    written_number(json, numeral_write(text, digits, exponent));
}

static void string_field(yajl_gen json, const char *key, const char *text) {
    string(json, key);
    string(json, text);
}

static void number_field(yajl_gen json, const char *key, int64_t digits, int32_t exponent) {
    string(json, key);
    number(json, digits, exponent);
}

static void stats_field(yajl_gen json, const pannier_counter *counters, size_t count) {
    string(json, "stats");
    yajl_gen_map_open(json);
    for (size_t i = 0; i < count;) {
        const char *technique = counters[i].technique;
        string(json, technique);
        yajl_gen_map_open(json);
        for (; i < count && strcmp(counters[i].technique, technique) == 0; i++)
            number_field(json, counters[i].measure, (int64_t)counters[i].amount, 0);
        yajl_gen_map_close(json);
    }
    yajl_gen_map_close(json);
}

static void end(yajl_gen json, const pannier_result *result) {
    if (result->value_unit.rounded || result->weight_unit.rounded) {
        string(json, "rounded");
        yajl_gen_map_open(json);
        if (result->value_unit.rounded)
            number_field(json, "value", 1, result->value_unit.exponent);
        if (result->weight_unit.rounded)
            number_field(json, "weight", 1, result->weight_unit.exponent);
        yajl_gen_map_close(json);
    }
    if (result->counters)
        stats_field(json, result->counters, result->counter_count);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
    putchar('\n');
}

static void null_field(yajl_gen json, const char *key) {
    string(json, key);
    yajl_gen_null(json);
}

static void totals_fields(yajl_gen json, const answer *a, size_t rank) {
    total_text room;
    string(json, "value");
    written_number(json, answer_value(a, rank, &room));
    string(json, "weight");
    written_number(json, answer_weight(a, rank, &room));
}

static void bound_field(yajl_gen json, const answer *a) {
    total_text room;
    string(json, "bound");
    written_number(json, answer_bound(a, &room));
}

static void items_fields(yajl_gen json, const answer *a, size_t rank) {
    for (int counts = 0; counts <= (a->result->counts != NULL); counts++) {
        pannier_change taken;
        string(json, counts ? "counts" : "items");
        yajl_gen_array_open(json);
        for (selection_cursor c = answer_selection(a, rank); selection_next(&c, &taken);)
            number(json, counts ? taken.count : (int64_t)taken.item, 0);
        yajl_gen_array_close(json);
    }
}

/* Prints the chosen items' lines, since positions do not count the rows that were left out. */
static void lines_field(yajl_gen json, const answer *a, const size_t *items, size_t count) {
    string(json, "lines");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < count; i++)
        number(json, instance_line(a->in, items[i]) - (a->in->sheet.places == PLACES_RECORDS), 0);
    yajl_gen_array_close(json);
}

static void uses_fields(yajl_gen json, const answer *a) {
    const pannier_result *r = a->result;
    total_text room;
    for (int binding = 0; binding < 2; binding++) {
        string(json, binding ? "binding" : "weights");
        if (r->selection_count == 0) {
            yajl_gen_null(json);
            continue;
        }
        yajl_gen_array_open(json);
        for (size_t i = 0; i < r->use_count; i++)
            if (binding)
                yajl_gen_bool(json, r->uses[i].binding);
            else
                written_number(json, answer_use(a, i, &room));
        yajl_gen_array_close(json);
    }
}

static void limit_field(yajl_gen json, const char *key, bool given, pannier_decimal limit) {
    if (given)
        number_field(json, key, limit.digits, limit.exponent);
    else
        null_field(json, key);
}

static void rule_object(yajl_gen json, const rule_cursor *rule) {
    total_text room;
    const char *total = rule_cursor_total(rule, DBL_DIG, &room);
    g_autofree char *name = g_utf8_make_valid(rule->name, -1);
    yajl_gen_map_open(json);
    string_field(json, "name", name);
    string(json, "total");
    if (total)
        written_number(json, total);
    else
        yajl_gen_null(json);
    limit_field(json, "min", rule->flags & PANNIER_MIN, rule->min);
    limit_field(json, "max", rule->flags & PANNIER_MAX, rule->max);
    string(json, "binding");
    yajl_gen_bool(json, rule->binding);
    yajl_gen_map_close(json);
}

static void constraints_field(yajl_gen json, const answer *a) {
    if (a->result->selection_count == 0) {
        null_field(json, "constraints");
        return;
    }
    string(json, "constraints");
    yajl_gen_array_open(json);
    rule_cursor rule = rule_cursor_begin(a);
    while (rule_cursor_next(&rule) && !ferror_unlocked(stdout))
        rule_object(json, &rule);
    rule_cursor_end(&rule);
    yajl_gen_array_close(json);
}

static void others_field(yajl_gen json, const answer *a) {
    const pannier_result *r = a->result;
    string(json, "others");
    yajl_gen_array_open(json);
    for (size_t rank = 1; rank < r->selection_count && !ferror(stdout); rank++) {
        yajl_gen_map_open(json);
        totals_fields(json, a, rank);
        items_fields(json, a, rank);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void scenario_number(yajl_gen json, const explainer *e, const pannier_scenario *s) {
    total_text room;
    const char *value = scenario_value(e, s, &room);
    if (value)
        written_number(json, value);
    else
        yajl_gen_null(json);
}

static void relaxed_field(yajl_gen json, const explainer *e) {
    const pannier_relaxation *next = e->scenarios->relaxed;
    size_t left = e->scenarios->relaxed_count;
    string(json, "relaxed");
    yajl_gen_array_open(json);
    while (left > 0) {
        yajl_gen_array_open(json);
        for (size_t which = next->which; left > 0 && next->which == which; next++, left--) {
            pannier_decimal capacity = relaxed_capacity(e->answer, next);
            yajl_gen_map_open(json);
            number_field(json, "capacity", capacity.digits, capacity.exponent);
            string(json, "value");
            scenario_number(json, e, &next->best);
            if (!scenario_is_settled(&next->best)) {
                string(json, "bound");
                yajl_gen_bool(json, true);
            }
            yajl_gen_map_close(json);
        }
        yajl_gen_array_close(json);
    }
    yajl_gen_array_close(json);
}

static void explanation_fields(yajl_gen json, const answer *a) {
    g_auto(explainer) e = explainer_new(a);
    string(json, "reversed");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < instance_size(a->in) && !ferror_unlocked(stdout); i++)
        scenario_number(json, &e, &e.scenarios->reversed[i]);
    yajl_gen_array_close(json);
    relaxed_field(json, &e);
    if (e.scenarios->status == PANNIER_OPTIMAL)
        return;
    string_field(json, "explanation_status", pannier_status_name(e.scenarios->status));
    string(json, "reversed_bounds");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < instance_size(a->in); i++)
        if (!scenario_is_settled(&e.scenarios->reversed[i]))
            number(json, (int64_t)i, 0);
    yajl_gen_array_close(json);
}

static void tie_field(yajl_gen json, tie_state tie) {
    string(json, "tied");
    if (tie == TIE_UNKNOWN)
        yajl_gen_null(json);
    else
        yajl_gen_bool(json, tie == TIE_FOUND);
}

static void message_field(yajl_gen json, const answer *a) {
    g_autofree char *cause = answer_cause(a);
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    if (*valid)
        string_field(json, "message", valid);
}

static void clash_fields(yajl_gen json, const answer *a) {
    if (!a->clash.rules)
        return;
    string(json, "infeasible_rules");
    yajl_gen_array_open(json);
    for (unsigned k = 0; k < a->clash.rules->len; k++) {
        g_autofree char *name = rule_json_name(a, g_array_index(a->clash.rules, pannier_rule, k));
        g_autofree char *valid = g_utf8_make_valid(name, -1);
        string(json, valid);
    }
    yajl_gen_array_close(json);
    string(json, "infeasible_rules_minimal");
    yajl_gen_bool(json, a->clash.minimal);
}

static void no_selection_fields(yajl_gen json, const answer *a) {
    const pannier_result *r = a->result;
    null_field(json, "value");
    null_field(json, "weight");
    if (r->status == PANNIER_INFEASIBLE)
        null_field(json, "bound");
    else
        bound_field(json, a);
    null_field(json, "items");
    if (column_length(&a->in->counts) > 0)
        null_field(json, "counts");
    message_field(json, a);
    clash_fields(json, a);
}

void print_selection_json(const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *name = g_utf8_make_valid(a->name, -1);
    yajl_gen json = begin();
    string_field(json, "status", pannier_status_name(r->status));
    string_field(json, "name", name);
    if (r->selection_count > 0) {
        totals_fields(json, a, 0);
        bound_field(json, a);
        items_fields(json, a, 0);
    } else {
        no_selection_fields(json, a);
    }
    if (a->in->rows_left_out && r->selection_count > 0)
        lines_field(json, a, r->items, r->item_count);
    if (a->tie != TIE_UNASKED)
        tie_field(json, a->tie);
    if (a->in->more_count > 0)
        uses_fields(json, a);
    if (a->in->linear.constraints->len > 0)
        constraints_field(json, a);
    if (a->in->rules.best > 0)
        others_field(json, a);
    if (r->explanation)
        explanation_fields(json, a);
    number_field(json, "seconds", r->nanoseconds, -9);
    number_field(json, "peak_bytes", (int64_t)r->peak_bytes, 0);
    number_field(json, "threads", r->threads, 0);
    number_field(json, "cells", (int64_t)r->cells, 0);
    string_field(json, "kernel", r->kernel);
    string_field(json, "allocator", r->allocator);
    end(json, r);
}

static void selection_fields(yajl_gen json, const answer *a, const pannier_selection *s) {
    for (int counts = 0; counts <= (column_length(&a->in->counts) > 0); counts++) {
        string(json, counts ? "counts" : "items");
        yajl_gen_array_open(json);
        for (size_t k = 0; k < s->item_count; k++)
            number(json, counts ? selection_copies(s, k) : (int64_t)s->items[k], 0);
        yajl_gen_array_close(json);
    }
    if (a->in->rows_left_out)
        lines_field(json, a, s->items, s->item_count);
}

void print_frontier_json(const answer *a) {
    const pannier_result *r = a->result;
    yajl_gen json = begin();
    if (r->status != PANNIER_OPTIMAL)
        string_field(json, "status", pannier_status_name(r->status));
    if (r->status == PANNIER_INFEASIBLE)
        message_field(json, a);
    clash_fields(json, a);
    string(json, "points");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < r->point_count && !ferror(stdout); i++) {
        yajl_gen_map_open(json);
        frontier_point point = answer_point(a, i);
        number_field(json, "weight", point.weight.digits, point.weight.exponent);
        number_field(json, "value", point.value.digits, point.value.exponent);
        if (r->point_selections)
            selection_fields(json, a, &r->point_selections[i]);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    if (r->counters)
        number_field(json, "seconds", r->nanoseconds, -9);
    end(json, r);
}
