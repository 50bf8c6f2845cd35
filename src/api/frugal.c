#include "api/frugal.h"

#include "api/result.h"

enum { SAMPLE = 1024 };

/* The sort template passes no context. */
static _Thread_local const pn_plain_input *sorting;

static bool richer(size_t i, size_t j) {
    pn_entry a = pn_plain_input_entry(sorting, i);
    pn_entry b = pn_plain_input_entry(sorting, j);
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

static int64_t copies_within(pn_entry entry, int64_t room) {
    return entry.weight * entry.copies <= room ? entry.copies : room / entry.weight;
}

/* Each partly taken item at least halves the room, so there are at most 63 of them. */
typedef struct partial {
    size_t item;
    int64_t copies;
} partial;

static void write_counts(const pn_plain_input *model, const size_t *items, int64_t *counts,
                         size_t n, const partial *partials, size_t partial_count) {
    for (size_t i = 0; i < n; i++) {
        counts[i] = pn_plain_input_entry(model, items[i]).copies;
        for (size_t j = 0; j < partial_count; j++)
            counts[i] = partials[j].item == items[i] ? partials[j].copies : counts[i];
    }
}

static bool take_greedily(const pn_plain_input *model, pannier_result *result, size_t *items,
                          int64_t *counts, pn_run *run) {
    size_t n = 0;
    for (size_t i = 0; i < model->n && !pn_stopped_at(run, i); i++)
        if (pn_plain_input_entry(model, i).copies > 0)
            items[n++] = i;
    if (run->halted || !sort_richest(run, items, n))
        return false;
    partial partials[64];
    size_t partial_count = 0;
    int64_t room = model->capacity;
    int64_t bound = -1;
    for (size_t i = 0; i < n && !pn_stopped_at(run, i); i++) {
        pn_entry entry = pn_plain_input_entry(model, items[i]);
        int64_t copies = copies_within(entry, room);
        room -= copies * entry.weight;
        result->value += copies * entry.value;
        if (copies < entry.copies && bound < 0)
            bound = result->value + (int64_t)((pn_wide)room * entry.value / entry.weight);
        if (copies > 0 && copies < entry.copies)
            partials[partial_count++] = (partial){items[i], copies};
        if (copies > 0)
            items[result->item_count++] = items[i];
    }
    result->bound = pn_max(bound, result->value);
    if (run->halted || !sort_positions(run, items, result->item_count))
        return false;
    if (counts)
        write_counts(model, items, counts, result->item_count, partials, partial_count);
    return true;
}

/* The sort needs this thread's model, so it has a run of its own that obeys the call's limits. */
static void begin_alone(pn_run *alone, const pn_plain_input *model) {
    pn_run_begin(alone, &(pn_call){.options.threads = 1, .batch = model->run}, NULL);
    alone->team = &alone->own_team;
    sorting = model;
}

pannier_result *pn_solve_frugally(const pn_plain_input *model) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(model->n, model->counts, &items, &counts);
    pn_run alone;
    begin_alone(&alone, model);
    pn_defer_stop(&alone, model->n);
    if (!result || take_greedily(model, result, items, counts, &alone))
        return result;
    pannier_result_free(result);
    return pn_solve_hastily(model);
}

/* The first of a sample, in the greedy order, for which its share of the capacity has no room. */
static pn_entry sampled_break(const pn_plain_input *model, pn_run *run) {
    size_t sample[SAMPLE];
    size_t n = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        sample[n] = (size_t)((pn_uwide)pn_mix(i) * model->n >> 64);
        n += pn_plain_input_entry(model, sample[n]).copies > 0;
    }
    sort_richest(run, sample, n);
    pn_wide room = (pn_wide)model->capacity * SAMPLE / (pn_wide)model->n;
    for (size_t i = 0; i < n; i++) {
        pn_entry entry = pn_plain_input_entry(model, sample[i]);
        if ((room -= (pn_wide)entry.weight * entry.copies) < 0)
            return entry;
    }
    return (pn_entry){1, 0};
}

pannier_result *pn_solve_hastily(const pn_plain_input *model) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(model->n, model->counts, &items, &counts);
    if (!result)
        return NULL;
    int64_t end = pn_now() + pn_tuning.haste_nanoseconds;
    pn_run alone;
    begin_alone(&alone, model);
    pn_defer_stop(&alone, 0);
    pn_entry least = sampled_break(model, &alone);
    int64_t room = model->capacity;
    for (size_t i = 0; i < model->n && (i % SAMPLE > 0 || pn_now() < end); i++) {
        pn_entry entry = pn_plain_input_entry(model, i);
        bool rich = (pn_wide)entry.value * least.weight >= (pn_wide)least.value * entry.weight;
        int64_t copies = copies_within(entry, room) & -(int64_t)rich;
        room -= copies * entry.weight;
        result->value += copies * entry.value;
        items[result->item_count] = i;
        if (counts)
            counts[result->item_count] = copies;
        result->item_count += copies > 0;
    }
    result->bound = model->total_value;
    return result;
}
