#include "bound/greedy.h"

#include <string.h>

enum { SAMPLE = 96, SAMPLED_ITEMS = 4096, MARGIN = 7 };

/* An item a little past the break as seen from the nearer end, going by a sample. Two such pivots
 * leave few items, in fewer passes than halving takes. */
static pn_item *aim(pn_item *items, size_t n, int64_t capacity) {
    pn_item sample[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t place = i * (n / SAMPLE) + pn_mix(n + i) % (n / SAMPLE);
        sample[i] = items[place];
        sample[i].note = (uint32_t)place;
    }
    size_t rank = pn_cut_by_ratio(sample, SAMPLE, (int64_t)((pn_wide)capacity * SAMPLE / n));
    rank = rank < SAMPLE / 2 ? rank + MARGIN : rank - MARGIN;
    pn_select_by_ratio(sample, SAMPLE, rank);
    return items + sample[rank].note;
}

void pn_find_break(pn_item *items, size_t n, int64_t capacity, pn_break *found) {
    found->value = 0;
    found->slack = capacity;
    found->richer.count = found->poorer.count = 0;
    for (size_t low = 0, aimed = 0;;) {
        /* A sample misleads where a few items have most of the weight, so it gets only a few tries.
         */
        pn_item *pivot = n - low >= SAMPLED_ITEMS && aimed++ < 6
                             ? aim(items + low, n - low, found->slack)
                             : pn_pivot_by_ratio(items + low, n - low);
        size_t place = low + pn_partition_at_by_ratio(items + low, n - low, pivot);
        pn_total before = pn_total_of(items + low, place - low);
        if (before.weight > found->slack) {
            pn_fences_push(&found->poorer, place);
            n = place;
            continue;
        }
        found->slack -= (int64_t)before.weight;
        found->value += before.value;
        if (items[place].weight > found->slack) {
            found->count = place;
            found->item = items[place];
            return;
        }
        found->slack -= items[place].weight;
        found->value += items[place].value;
        pn_fences_push(&found->richer, place);
        low = place + 1;
    }
}

int64_t pn_linear_bound(const pn_break *found) {
    return found->value + (int64_t)((pn_wide)found->slack * found->item.value / found->item.weight);
}

/* Takes what fits in the greedy order, setting `note` on those items. It sorts only the parts
 * that still hold an item light enough. Returns the value taken. */
static int64_t fill(pn_item *items, size_t n, int64_t *slack) {
    int64_t value = 0;
    for (;;) {
        size_t light = 0;
        for (size_t i = 0; i < n; i++) {
            bool fits = items[i].weight <= *slack;
            items[i].note = 0;
            pn_swap_by_ratio(items + i, items + light);
            light += fits;
        }
        if (light == 0)
            return value;
        size_t place = pn_partition_by_ratio(items, light);
        value += fill(items, place, slack);
        if (items[place].weight <= *slack) {
            *slack -= items[place].weight;
            value += items[place].value;
            items[place].note = 1;
        }
        items += place + 1;
        n = light - place - 1;
    }
}

void pn_offer_greedy(pn_incumbent *incumbent, pn_item *items, size_t n, const pn_break *found) {
    int64_t slack = found->slack;
    int64_t value = found->value + fill(items + found->count, n - found->count, &slack);
    if (value <= incumbent->value)
        return;
    memset(incumbent->best, 0, incumbent->ids);
    for (size_t i = 0; i < n; i++)
        incumbent->best[items[i].id] = i < found->count || items[i].note;
    pn_improve(incumbent, value);
}
