#include "cli/answer.h"

#include "cli/numeral.h"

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

static void number(yajl_gen json, int64_t digits, int32_t exponent) {
    char text[NUMERAL_BYTES];
    numeral_write(text, digits, exponent);
    yajl_gen_number(json, text, strlen(text));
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

static void array_field(yajl_gen json, const char *key, const answer *a, bool counts) {
    string(json, key);
    yajl_gen_array_open(json);
    for (size_t i = 0; i < a->result->item_count; i++)
        yajl_gen_integer(json, counts ? answer_copies(a, i) : (int64_t)a->result->items[i]);
    yajl_gen_array_close(json);
}

void print_selection_json(const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *name = g_utf8_make_valid(a->name, -1);
    yajl_gen json = begin();
    string_field(json, "status", pannier_status_name(r->status));
    string_field(json, "name", name);
    number_field(json, "value", r->value, r->value_unit.exponent);
    number_field(json, "weight", r->weight, r->weight_unit.exponent);
    number_field(json, "bound", r->bound, r->value_unit.exponent);
    array_field(json, "items", a, false);
    if (r->counts)
        array_field(json, "counts", a, true);
    number_field(json, "seconds", r->nanoseconds, -9);
    number_field(json, "peak_bytes", (int64_t)r->peak_bytes, 0);
    number_field(json, "threads", r->threads, 0);
    number_field(json, "cells", (int64_t)r->cells, 0);
    string_field(json, "kernel", r->kernel);
    string_field(json, "allocator", r->allocator);
    end(json, r);
}

void print_frontier_json(const answer *a) {
    const pannier_result *r = a->result;
    yajl_gen json = begin();
    string(json, "points");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < r->point_count && !ferror(stdout); i++) {
        yajl_gen_map_open(json);
        number_field(json, "weight", r->points[i].weight, r->weight_unit.exponent);
        number_field(json, "value", r->points[i].value, r->value_unit.exponent);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    end(json, r);
}
