#include "api/frugal.h"

#include "api/result.h"

/* The sort template passes no context. */
static _Thread_local const pn_model *sorting;

static bool richer(size_t i, size_t j) {
    pn_entry a = pn_model_entry(sorting, i);
    pn_entry b = pn_model_entry(sorting, j);
    return (pn_wide)a.value * b.weight + (i < j) > (pn_wide)b.value * a.weight;
}

#define SORT_NAME(verb) verb##_richest
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) richer(*(a), *(b))
#include "runtime/sort_template.h"

#define SORT_NAME(verb) verb##_positions
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

/* Each partly taken item at least halves the room, so there are at most 63 of them. */
typedef struct partial {
    size_t item;
    int64_t copies;
} partial;

static void write_counts(const pn_model *model, const size_t *items, int64_t *counts, size_t n,
                         const partial *partials, size_t partial_count) {
    for (size_t i = 0; i < n; i++) {
        counts[i] = pn_model_entry(model, items[i]).copies;
        for (size_t j = 0; j < partial_count; j++)
            counts[i] = partials[j].item == items[i] ? partials[j].copies : counts[i];
    }
}

pannier_result *pn_solve_frugally(const pn_model *model, int64_t *value) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(model->n, model->counts, &items, &counts);
    if (!result)
        return NULL;
    size_t n = 0;
    for (size_t i = 0; i < model->n; i++)
        if (pn_model_entry(model, i).copies > 0)
            items[n++] = i;
    sorting = model;
    pn_run alone;
    pn_run_begin(&alone, &(pn_call){.options.threads = 1}, NULL);
    sort_richest(&alone, items, n);
    partial partials[64];
    size_t partial_count = 0;
    int64_t room = model->capacity;
    int64_t bound = -1;
    *value = 0;
    for (size_t i = 0; i < n; i++) {
        pn_entry entry = pn_model_entry(model, items[i]);
        int64_t copies = entry.weight ? pn_min(entry.copies, room / entry.weight) : entry.copies;
        room -= copies * entry.weight;
        *value += copies * entry.value;
        if (copies < entry.copies && bound < 0)
            bound = *value + (int64_t)((pn_wide)room * entry.value / entry.weight);
        if (copies > 0 && copies < entry.copies)
            partials[partial_count++] = (partial){items[i], copies};
        if (copies > 0)
            items[result->item_count++] = items[i];
    }
    result->bound = pn_max(bound, *value);
    sort_positions(&alone, items, result->item_count);
    if (counts)
        write_counts(model, items, counts, result->item_count, partials, partial_count);
    return result;
}
