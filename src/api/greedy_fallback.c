/* The greedy selection by a sort of positions, and a rough one by a sample. */
#include "api/greedy_fallback.h"

#include "api/result.h"
#include "runtime/lifetime.h"

enum {
    SAMPLE_ITEMS = 1024, /* also those between looks at the clock */
    MOST_PARTIAL = 64    /* an item that is taken in part at least halves the room */
};

/* The sort template passes no context. */
static _Thread_local const pn_plain_root *sorted_root;

/* v[j] / w[j] > v[k] / w[k], with ties by position. */
static bool more_efficient(size_t j, size_t k) {
    pn_plain_item a = pn_plain_item_at(sorted_root, j);
    pn_plain_item b = pn_plain_item_at(sorted_root, k);
    return (pn_wide)a.value * b.weight + (j < k) > (pn_wide)b.value * a.weight;
}

#define SORT_NAME(verb) verb##_by_efficiency
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) more_efficient(*(a), *(b))
#include "runtime/sort_template.h"

/* The sort needs this thread's root, so it has a run of its own that obeys the call's limits. */
static void begin_serial_run(pn_run *serial, const pn_plain_root *root) {
    pn_run_begin(serial, &(pn_call){.options.threads = 1, .batch = root->input->run}, NULL);
    serial->team = &serial->own_team;
    sorted_root = root;
}

/* With room for every item, and none chosen. */
static pannier_result *new_result(const pn_input *input, pn_result_arrays *arrays) {
    pannier_result *result = pn_result_with_room(
        (pn_result_room){.ranks = 1, .items = input->n, .counted = input->counts}, arrays);
    if (result)
        result->item_count = 0;
    return result;
}

static int64_t copies_within(pn_plain_item item, int64_t room) {
    return item.weight * item.copies <= room ? item.copies : room / item.weight;
}

/* With break item b, the bound is the value before it plus floor(room v[b] / w[b]). False if the
 * run halts. */
static bool take_greedily(const pn_plain_root *root, pn_run *run, pannier_result *result,
                          pn_result_arrays arrays, pn_wide *bound) {
    size_t *items = arrays.items;
    size_t n = 0;
    for (size_t j = 0; j < root->input->n && !pn_stopped_at(run, j); j++)
        if (pn_plain_item_at(root, j).copies > 0)
            items[n++] = j;
    if (run->halted || !sort_by_efficiency(run, items, n))
        return false;
    pannier_change partial[MOST_PARTIAL];
    size_t partial_count = 0;
    int64_t room = root->capacity;
    int64_t value = 0;
    int64_t linear = -1;
    for (size_t i = 0; i < n && !pn_stopped_at(run, i); i++) {
        pn_plain_item item = pn_plain_item_at(root, items[i]);
        int64_t copies = copies_within(item, room);
        room -= copies * item.weight;
        value += copies * item.value;
        if (copies < item.copies && linear < 0)
            linear = value + (int64_t)((pn_wide)room * item.value / item.weight);
        if (copies > 0 && copies < item.copies)
            partial[partial_count++] = (pannier_change){.item = items[i], .count = copies};
        if (copies > 0)
            items[result->item_count++] = items[i];
    }
    if (run->halted || !pn_sort_positions(run, items, result->item_count))
        return false;
    for (size_t i = 0; i < result->item_count && arrays.counts; i++)
        arrays.counts[i] = pn_plain_item_at(root, items[i]).copies;
    for (size_t i = 0; i < partial_count && arrays.counts; i++)
        arrays.counts[pn_place_of(result, partial[i].item)] = partial[i].count;
    pn_ranks(result)[0]->value = value;
    *bound = pn_min_wide(*bound, pn_max(linear, value));
    return true;
}

pannier_result *pn_select_greedily(const pn_plain_root *root, pn_wide *bound) {
    pn_result_arrays arrays;
    pannier_result *result = new_result(root->input, &arrays);
    pn_run serial;
    begin_serial_run(&serial, root);
    pn_defer_stop(&serial, root->input->n);
    if (!result || take_greedily(root, &serial, result, arrays, bound))
        return result;
    pannier_result_free(result);
    return pn_select_by_sample(root);
}

/* The first of a sample, in the greedy order, for which its share of the capacity has no room. */
static pn_plain_item estimate_break_item(const pn_plain_root *root) {
    size_t sample[SAMPLE_ITEMS];
    size_t n = 0;
    pn_run serial;
    begin_serial_run(&serial, root);
    pn_defer_stop(&serial, 0);
    for (size_t i = 0; i < SAMPLE_ITEMS; i++) {
        sample[n] = (size_t)((pn_uwide)pn_mix(i) * root->input->n >> 64);
        n += pn_plain_item_at(root, sample[n]).copies > 0;
    }
    sort_by_efficiency(&serial, sample, n);
    pn_wide room = (pn_wide)root->capacity * SAMPLE_ITEMS / (pn_wide)root->input->n;
    for (size_t i = 0; i < n; i++) {
        pn_plain_item item = pn_plain_item_at(root, sample[i]);
        if ((room -= (pn_wide)item.weight * item.copies) < 0)
            return item;
    }
    return (pn_plain_item){.weight = 1, .value = 0};
}

pannier_result *pn_select_by_sample(const pn_plain_root *root) {
    pn_result_arrays arrays;
    pannier_result *result = new_result(root->input, &arrays);
    if (!result)
        return NULL;
    int64_t end = pn_now() + pn_tuning.sample_nanoseconds;
    pn_plain_item least = estimate_break_item(root);
    int64_t room = root->capacity;
    int64_t value = 0;
    for (size_t j = 0; j < root->input->n && (j % SAMPLE_ITEMS > 0 || pn_now() < end); j++) {
        pn_plain_item item = pn_plain_item_at(root, j);
        bool efficient = (pn_wide)item.value * least.weight >= (pn_wide)least.value * item.weight;
        int64_t copies = copies_within(item, room) & -(int64_t)efficient;
        room -= copies * item.weight;
        value += copies * item.value;
        arrays.items[result->item_count] = j;
        if (arrays.counts)
            arrays.counts[result->item_count] = copies;
        result->item_count += copies > 0;
    }
    pn_ranks(result)[0]->value = value;
    return result;
}
