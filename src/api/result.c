#include "api/result.h"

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

void pn_result_describe(pannier_result *result, const pn_model *model, const pn_run *run) {
    result->capacity = model->capacity;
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

/* Doubles are summed as the caller gave them, not as they were rounded. */
static double real_total(const pannier_result *result, const double *reals, int64_t units,
                         pannier_unit unit) {
    if (!reals || !unit.rounded)
        return pn_to_real(units, unit);
    long double total = 0;
    for (size_t i = 0; i < result->item_count; i++)
        total += (long double)reals[result->items[i]] *
                 (long double)(result->counts ? result->counts[i] : 1);
    return fmin((double)total, pn_to_real(units, unit));
}

pannier_result *pn_result_verify(pannier_result *result, const pn_model *model, int64_t value) {
    pn_wide total_weight = 0;
    pn_wide total_value = 0;
    bool allowed = true;
    for (size_t i = 0; i < result->item_count; i++) {
        pn_entry entry = pn_model_entry(model, result->items[i]);
        int64_t copies = result->counts ? result->counts[i] : 1;
        allowed &= copies <= entry.copies;
        total_weight += (pn_wide)entry.weight * copies;
        total_value += (pn_wide)entry.value * copies;
    }
    if (!allowed || total_weight > model->capacity || total_value != value ||
        result->bound < value) {
        pannier_result_free(result);
        return pn_result_failed((pn_fault){PANNIER_ERROR_INTERNAL,
                                           "the selection failed its check; please report this bug",
                                           SIZE_MAX});
    }
    result->value = value;
    result->weight = (int64_t)total_weight;
    result->real_value = real_total(result, model->values.real, value, model->value_unit);
    result->real_weight =
        real_total(result, model->weights.real, result->weight, model->weight_unit);
    result->real_bound =
        result->bound == value ? result->real_value : pn_to_real(result->bound, model->value_unit);
    return result;
}

const char *pannier_status_name(pannier_status status) {
    static const char *const names[] = {"optimal",      "gap_limit",   "time_limit",
                                        "memory_limit", "interrupted", "failed"};
    return names[(unsigned)status < PANNIER_FAILED ? status : PANNIER_FAILED];
}
