#include "api/greedy_fallback.h"

#include "api/result.h"

enum { SAMPLE = 1024 };

/* The sort template passes no context. */
static _Thread_local const pn_plain_root *sorting;

static bool richer(size_t i, size_t j) {
    pn_plain_item a = pn_plain_item_at(sorting, i);
    pn_plain_item b = pn_plain_item_at(sorting, j);
    return (pn_wide)a.value * b.weight + (i < j) > (pn_wide)b.value * a.weight;
}

#define SORT_NAME(verb) verb##_richest
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) richer(*(a), *(b))
#include "runtime/lifetime.h"
#include "runtime/sort_template.h"

#define SORT_NAME(verb) verb##_positions
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

static int64_t copies_within(pn_plain_item entry, int64_t room) {
    return entry.weight * entry.copies <= room ? entry.copies : room / entry.weight;
}

/* Each partly taken item at least halves the room, so there are at most 63 of them. */
typedef struct partial {
    size_t item;
    int64_t copies;
} partial;

static void write_counts(const pn_plain_root *root, const size_t *items, int64_t *counts, size_t n,
                         const partial *partials, size_t partial_count) {
    for (size_t i = 0; i < n; i++) {
        counts[i] = pn_plain_item_at(root, items[i]).copies;
        for (size_t j = 0; j < partial_count; j++)
            counts[i] = partials[j].item == items[i] ? partials[j].copies : counts[i];
    }
}

static bool take_greedily(const pn_plain_root *root, pannier_result *result, size_t *items,
                          int64_t *counts, pn_run *run) {
    size_t n = 0;
    for (size_t i = 0; i < root->input->n && !pn_stopped_at(run, i); i++)
        if (pn_plain_item_at(root, i).copies > 0)
            items[n++] = i;
    if (run->halted || !sort_richest(run, items, n))
        return false;
    partial partials[64];
    size_t partial_count = 0;
    int64_t room = root->capacity;
    int64_t bound = -1;
    for (size_t i = 0; i < n && !pn_stopped_at(run, i); i++) {
        pn_plain_item entry = pn_plain_item_at(root, items[i]);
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
        write_counts(root, items, counts, result->item_count, partials, partial_count);
    return true;
}

/* The sort needs this thread's model, so it has a run of its own that obeys the call's limits. */
static void begin_alone(pn_run *alone, const pn_plain_root *root) {
    pn_run_begin(alone, &(pn_call){.options.threads = 1, .batch = root->input->run}, NULL);
    alone->team = &alone->own_team;
    sorting = root;
}

pannier_result *pn_select_greedily(const pn_plain_root *root) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result =
        pn_result_with_items(root->input->n, root->input->counts, &items, &counts);
    pn_run alone;
    begin_alone(&alone, root);
    pn_defer_stop(&alone, root->input->n);
    if (!result || take_greedily(root, result, items, counts, &alone))
        return result;
    pannier_result_free(result);
    return pn_select_by_sample(root);
}

/* The first of a sample, in the greedy order, for which its share of the capacity has no room. */
static pn_plain_item sampled_break(const pn_plain_root *root, pn_run *run) {
    size_t sample[SAMPLE];
    size_t n = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        sample[n] = (size_t)((pn_uwide)pn_mix(i) * root->input->n >> 64);
        n += pn_plain_item_at(root, sample[n]).copies > 0;
    }
    sort_richest(run, sample, n);
    pn_wide room = (pn_wide)root->capacity * SAMPLE / (pn_wide)root->input->n;
    for (size_t i = 0; i < n; i++) {
        pn_plain_item entry = pn_plain_item_at(root, sample[i]);
        if ((room -= (pn_wide)entry.weight * entry.copies) < 0)
            return entry;
    }
    return (pn_plain_item){1, 0};
}

pannier_result *pn_select_by_sample(const pn_plain_root *root) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result =
        pn_result_with_items(root->input->n, root->input->counts, &items, &counts);
    if (!result)
        return NULL;
    int64_t end = pn_now() + pn_tuning.haste_nanoseconds;
    pn_run alone;
    begin_alone(&alone, root);
    pn_defer_stop(&alone, 0);
    pn_plain_item least = sampled_break(root, &alone);
    int64_t room = root->capacity;
    for (size_t i = 0; i < root->input->n && (i % SAMPLE > 0 || pn_now() < end); i++) {
        pn_plain_item entry = pn_plain_item_at(root, i);
        bool rich = (pn_wide)entry.value * least.weight >= (pn_wide)least.value * entry.weight;
        int64_t copies = copies_within(entry, room) & -(int64_t)rich;
        room -= copies * entry.weight;
        result->value += copies * entry.value;
        items[result->item_count] = i;
        if (counts)
            counts[result->item_count] = copies;
        result->item_count += copies > 0;
    }
    result->bound = root->total_value;
    return result;
}
