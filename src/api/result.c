#include "api/result.h"

#include "dp/kernel.h"
#include "runtime/arena.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 160 };

static pannier_result no_memory = {.status = PANNIER_FAILED,
                                   .error = PANNIER_ERROR_MEMORY,
                                   .message = "out of memory",
                                   .error_item = SIZE_MAX,
                                   .error_group = -1,
                                   .kernel = "",
                                   .allocator = ""};

pannier_result *pn_result_no_memory(void) { return &no_memory; }

void pannier_result_free(pannier_result *result) {
    if (!result || result == &no_memory)
        return;
    free((void *)result->counters);
    free(result);
}

pannier_result *pn_result_new(size_t extra) {
    pannier_result *result = pn_alloc_result(sizeof *result + extra);
    if (result)
        *result = (pannier_result){.message = "",
                                   .error_item = SIZE_MAX,
                                   .error_group = -1,
                                   .kernel = "",
                                   .allocator = ""};
    return result;
}

pannier_result *pn_result_with_items(size_t room, bool counted, size_t **items, int64_t **counts) {
    pannier_result *result = pn_result_new(room * (sizeof **items + counted * sizeof **counts));
    if (result) {
        result->items = *items = (size_t *)(result + 1);
        result->counts = *counts = counted ? (int64_t *)(*items + room) : NULL;
    }
    return result;
}

pannier_point *pn_store_points(void *context, size_t count) {
    pannier_result *result = count < SIZE_MAX / 4 / sizeof(pannier_point)
                                 ? pn_result_new(count * sizeof(pannier_point))
                                 : NULL;
    *(pannier_result **)context = result;
    if (!result)
        return NULL;
    result->point_count = count;
    result->points = (pannier_point *)(result + 1);
    return (pannier_point *)(result + 1);
}

void pn_end_at_last_point(pannier_result *result, pannier_unit weight, pannier_unit value) {
    pannier_point last = result->points[result->point_count - 1];
    result->weight = last.weight;
    result->value = last.value;
    result->real_weight = pn_to_real(last.weight, weight);
    result->real_value = pn_to_real(last.value, value);
}

pannier_result *pn_result_saying(pn_error error, int64_t group) {
    pannier_result *result = pn_result_new(MESSAGE_BYTES);
    if (!result)
        return NULL;
    char *message = (char *)(result + 1);
    result->error_item = error.item;
    result->error_group = group;
    result->message = error.item == SIZE_MAX ? error.cause : message;
    if (group >= 0)
        (void)snprintf(message, MESSAGE_BYTES, "group %" PRId64 ": %s", group, error.cause);
    else if (error.item != SIZE_MAX)
        (void)snprintf(message, MESSAGE_BYTES, "item %zu: %s", error.item, error.cause);
    return result;
}

pannier_result *pn_result_failed(pn_error error) {
    pannier_result *result = pn_result_saying(error, -1);
    if (!result)
        return &no_memory;
    result->status = PANNIER_FAILED;
    result->error = error.code;
    return result;
}

pannier_result *pn_result_unsound(void) {
    return pn_result_failed(pn_refusal(PANNIER_ERROR_INTERNAL,
                                       "the selection failed its check; please report this bug",
                                       SIZE_MAX));
}

double pn_real_bound(int64_t bound, pannier_unit unit, bool reached) {
    double nearest = pn_to_real(bound, unit);
    if (reached)
        return nearest;
    if (LDBL_MANT_DIG == DBL_MANT_DIG && (unit.exponent != 0 || pn_abs(bound) >> DBL_MANT_DIG))
        return nearest + fabs(nearest) * 4 * DBL_EPSILON;
    long double exact = pn_number_size((pn_number){bound, unit.exponent}, unit.radix);
    return nearest < exact ? nextafter(nearest, INFINITY) : nearest;
}

void pn_result_set_units(pannier_result *result, const pn_plain_root *root) {
    result->real_bound =
        pn_real_bound(result->bound, root->input->value.unit, result->bound == result->value);
    result->capacity = pn_clamp(pn_scaled_limit(root->input->weights, PN_HIGH, true), 0, INT64_MAX);
    result->value_unit = root->input->value.unit;
    result->weight_unit = root->input->weights->unit;
}

void pn_result_describe(pannier_result *result, const pn_run *run) {
    result->peak_bytes = run->workspace.peak;
    result->cells = run->cells;
    result->threads = pn_threads_used(run);
    result->kernel = pn_kernel_chosen()->name;
    result->allocator = pn_arena_name();
    result->nanoseconds = pn_now() - run->start;
    if (!run->stats)
        return;
    pannier_counter *counters = pn_alloc_result(PN_COUNTERS * sizeof *counters);
    result->counters = counters;
    result->counter_count = counters ? pn_stats_list(run->stats, counters) : 0;
}

const char *pannier_status_name(pannier_status status) {
    static const char *const names[] = {"optimal",     "gap_limit", "time_limit", "memory_limit",
                                        "interrupted", "failed",    "infeasible"};
    return names[(unsigned)status <= PANNIER_INFEASIBLE ? status : PANNIER_FAILED];
}
