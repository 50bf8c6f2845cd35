/* The items of a 0/1 knapsack inside the solver, their totals, and the three orders that it sorts
 * them in: by efficiency v[j] / w[j], by weight and by value.
 *
 * An item is 20 packed bytes, and arrays of them are reordered in place. Its id follows it, and
 * breaks every tie, so each order is total and a sort has only one result. */
#ifndef PN_MODEL_ITEM_H
#define PN_MODEL_ITEM_H

#include "runtime/pass.h"

/* Weight and value are positive, and the values of all items total at most INT64_MAX. */
typedef struct __attribute__((packed, aligned(4))) pn_item {
    int64_t weight, value;
    uint32_t id; /* its place in a selection's array of flags */
} pn_item;

/* The totals of a selection. */
typedef struct pn_state {
    int64_t weight, value;
} pn_state;

/* The totals of any set of items. Fewer than 2^32 weights, each below 2^63, stay below 2^95. */
typedef struct pn_total {
    pn_wide weight;
    int64_t value;
} pn_total;

static inline pn_total pn_total_of(const pn_item *items, size_t n) {
    pn_total total = {0};
    for (size_t i = 0; i < n; i++) {
        total.weight += items[i].weight;
        total.value += items[i].value;
    }
    return total;
}

static inline pn_total pn_plus(pn_total a, pn_total b) {
    return (pn_total){.weight = a.weight + b.weight, .value = a.value + b.value};
}

static inline pn_total pn_minus(pn_total a, pn_total b) {
    return (pn_total){.weight = a.weight - b.weight, .value = a.value - b.value};
}

/* The parallel case of pn_sum. */
bool pn_long_sum(pn_run *run, const pn_item *items, size_t n, pn_total *total);

/* The total of any number of items. This and the next two are false if the run halts. */
static inline bool pn_sum(pn_run *run, const pn_item *items, size_t n, pn_total *total) {
    if (pn_is_long(n))
        return pn_long_sum(run, items, n, total);
    *total = pn_total_of(items, n);
    return true;
}

/* Copies items, with their places from `first` on for ids. */
bool pn_copy_numbered(pn_run *run, pn_item *to, const pn_item *from, size_t n, size_t first);

/* Sets each item's flag in `by_id` to its flag in `by_place`, or without those to 1. */
bool pn_set_flags(pn_run *run, const pn_item *items, size_t n, const uint8_t *by_place,
                  uint8_t *by_id);

/* The greedy order: v[a] / w[a] > v[b] / w[b], cross-multiplied. Here and below, adding
 * (a->id < b->id) to one side breaks a tie without a branch. */
static inline bool pn_more_efficient(const pn_item *a, const pn_item *b) {
    return (pn_uwide)(uint64_t)a->value * (uint64_t)b->weight + (a->id < b->id) >
           (pn_uwide)(uint64_t)b->value * (uint64_t)a->weight;
}

/* By the key w[j] 2^64 - v[j]. Of equal weights the more valuable comes first, so an item follows
 * all that dominate it. */
static inline bool pn_lighter(const pn_item *a, const pn_item *b) {
    return (pn_wide)((pn_uwide)a->weight << 64) - a->value - (a->id < b->id) <
           (pn_wide)((pn_uwide)b->weight << 64) - b->value;
}

static inline bool pn_more_profitable(const pn_item *a, const pn_item *b) {
    return (uint64_t)a->value + (a->id < b->id) > (uint64_t)b->value;
}

#define SORT_NAME(verb) pn_##verb##_by_ratio
#define SORT_TYPE pn_item
#define SORT_BEFORE pn_more_efficient
#define SORT_SIZE(item) (item)->weight
#include "runtime/sort_template.h"

#define SORT_NAME(verb) pn_##verb##_by_weight
#define SORT_TYPE pn_item
#define SORT_BEFORE pn_lighter
#define SORT_SIZE(item) (item)->weight
#include "runtime/sort_template.h"

#define SORT_NAME(verb) pn_##verb##_by_value
#define SORT_TYPE pn_item
#define SORT_BEFORE pn_more_profitable
#define SORT_SIZE(item) (item)->value
#include "runtime/sort_template.h"

#endif
