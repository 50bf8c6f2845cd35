/* Finds the break item by weighted selection, and completes the greedy selection beyond it. */
#include "bound/greedy.h"

#include <assert.h>

enum { SAMPLE = 96 };

/* An item a little past the break as seen from the nearer end, going by a sample (Floyd and
 * Rivest). Two such pivots leave few items, in fewer passes than halving takes. */
static pn_item *sampled_pivot(pn_run *run, pn_item *items, size_t n, int64_t capacity) {
    pn_item sample[SAMPLE];
    assert(n >= SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t place = i * (n / SAMPLE) + pn_mix(n + i) % (n / SAMPLE);
        sample[i] = (pn_item){
            .weight = items[place].weight, .value = items[place].value, .id = (uint32_t)place};
    }
    size_t rank = pn_cut_by_ratio(run, sample, SAMPLE, (int64_t)((pn_wide)capacity * SAMPLE / n));
    if (rank == PN_HALTED)
        return items;
    rank = rank < SAMPLE / 2 ? rank + pn_tuning.pivot_overshoot : rank - pn_tuning.pivot_overshoot;
    pn_select_by_ratio(run, sample, SAMPLE, rank);
    return items + sample[rank].id;
}

/* The total of the items before `place`, from the shorter side. */
static bool sum_before(pn_run *run, const pn_item *items, size_t n, pn_total total, size_t place,
                       pn_total *before) {
    if (place <= n / 2)
        return pn_sum(run, items, place, before);
    bool done = pn_sum(run, items + place, n - place, before);
    *before = pn_minus(total, *before);
    return done;
}

bool pn_find_break(pn_run *run, pn_item *items, size_t n, pn_total total, int64_t capacity,
                   pn_break *prefix) {
    assert(total.weight > capacity && capacity >= 0);
    prefix->value = 0;
    prefix->slack = capacity;
    prefix->before.count = prefix->after.count = 0;
    for (size_t low = 0, samples = 0;;) {
        /* The break is among the items from `low` up to n, whose total is `total`. A sample
         * misleads where a few items have most of the weight, so it gets only a few tries. */
        pn_item *range = items + low;
        size_t place =
            n - low >= pn_tuning.sampled_items && samples++ < pn_tuning.most_samples
                ? pn_partition_at_by_ratio(run, range, n - low,
                                           sampled_pivot(run, range, n - low, prefix->slack))
                : pn_partition_by_ratio(run, range, n - low);
        pn_total before;
        if (place == PN_HALTED || !sum_before(run, range, n - low, total, place, &before))
            return false;
        place += low;
        if (before.weight > prefix->slack) {
            pn_pivots_push(&prefix->after, place);
            n = place;
            total = before;
            continue;
        }
        prefix->slack -= (int64_t)before.weight;
        prefix->value += before.value;
        if (items[place].weight > prefix->slack) {
            prefix->count = place;
            prefix->item = items[place];
            return true;
        }
        prefix->slack -= items[place].weight;
        prefix->value += items[place].value;
        total = pn_minus(total, pn_plus(before, pn_total_of(items + place, 1)));
        pn_pivots_push(&prefix->before, place);
        low = place + 1;
    }
}

/* slack < w[b], so the fraction is worth less than v[b], and the sum is less than the total value.
 */
int64_t pn_linear_bound(const pn_break *prefix) {
    assert(0 <= prefix->slack && prefix->slack < prefix->item.weight);
    return prefix->value +
           (int64_t)((pn_wide)prefix->slack * prefix->item.value / prefix->item.weight);
}

typedef struct filling {
    pn_run *run;
    pn_item *range;
    pn_item *next; /* after the items taken so far; from here to `range`, none fits */
    int64_t slack, value;
} filling;

static size_t light_first(void *context, pn_block block) {
    const filling *f = context;
    pn_item *items = f->range + block.from;
    int64_t slack = f->slack;
    size_t light = 0;
    for (size_t i = 0; i < block.to - block.from; i++) {
        bool fits = items[i].weight <= slack;
        pn_swap_by_ratio(items + i, items + light);
        light += fits;
    }
    return light;
}

/* A quicksort by efficiency that takes each pivot if it fits. Items heavier than the slack are
 * dropped before each partition, so little of the array is ever sorted. */
static bool fill(filling *f, pn_item *items, size_t n) {
    for (;;) {
        f->range = items;
        size_t light = pn_partition(f->run, PN_ARRAY(items, n), light_first, f);
        if (light == 0 || light == PN_HALTED)
            return light == 0;
        if (light > pn_tuning.sort_task_items && pn_stopped(f->run))
            return false;
        size_t place = pn_partition_by_ratio(f->run, items, light);
        if (place == PN_HALTED || !fill(f, items, place))
            return false;
        if (items[place].weight <= f->slack) {
            f->slack -= items[place].weight;
            f->value += items[place].value;
            pn_swap_by_ratio(items + place, f->next++);
        }
        items += place + 1;
        n = light - place - 1;
    }
}

size_t pn_greedy_fill(pn_run *run, pn_item *items, size_t n, int64_t slack, int64_t *value) {
    filling f = {.run = run, .range = items, .next = items, .slack = slack, .value = 0};
    fill(&f, items, n);
    *value = f.value;
    return (size_t)(f.next - items);
}
