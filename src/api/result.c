#include "api/result.h"

#include "api/units.h"
#include "row/kernel.h"
#include "runtime/arena.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 128 };

static pannier_result no_memory = {.status = PANNIER_FAILED,
                                   .error = PANNIER_ERROR_MEMORY,
                                   .message = "out of memory",
                                   .error_item = SIZE_MAX,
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
        *result =
            (pannier_result){.message = "", .error_item = SIZE_MAX, .kernel = "", .allocator = ""};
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

pannier_result *pn_result_failed(pn_fault fault) {
    pannier_result *result = pn_result_new(MESSAGE_BYTES);
    if (!result)
        return &no_memory;
    result->status = PANNIER_FAILED;
    result->error = fault.error;
    result->error_item = fault.item;
    result->message = fault.cause;
    if (fault.item != SIZE_MAX) {
        char *message = (char *)(result + 1);
        (void)snprintf(message, MESSAGE_BYTES, "item %zu: %s", fault.item, fault.cause);
        result->message = message;
    }
    return result;
}

/* A bound rounds up, unless it is the value. */
static double real_bound(const pannier_result *result, pannier_unit unit) {
    double nearest = pn_to_real(result->bound, unit);
    if (result->bound == result->value)
        return nearest;
    long double exact = pn_number_size((pn_number){result->bound, unit.exponent}, unit.radix);
    return nearest < exact ? nextafter(nearest, INFINITY) : nearest;
}

void pn_result_describe(pannier_result *result, const pn_model *model) {
    const pn_run *run = model->run;
    result->real_bound = real_bound(result, model->value_unit);
    result->capacity = pn_capacity_in_units(model, true);
    result->value_unit = model->value_unit;
    result->weight_unit = model->weight_unit;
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
    static const char *const names[] = {"optimal",      "gap_limit",   "time_limit",
                                        "memory_limit", "interrupted", "failed"};
    return names[(unsigned)status < PANNIER_FAILED ? status : PANNIER_FAILED];
}
