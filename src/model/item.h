/* Items inside the solver, and the orders that it puts them in. */
#ifndef PN_MODEL_ITEM_H
#define PN_MODEL_ITEM_H

#include "runtime/pass.h"

/* Weight and value are positive, and the values of all items total at most INT64_MAX. */
typedef struct __attribute__((packed, aligned(4))) pn_item {
    int64_t weight, value;
    uint32_t id; /* its place in a selection's array of flags; also breaks every tie */
} pn_item;

/* The totals of a selection. */
typedef struct pn_state {
    int64_t weight, value;
} pn_state;

/* Of any items, whose weights may total anything. */
typedef struct pn_total {
    pn_wide weight;
    int64_t value;
} pn_total;

static inline pn_total pn_total_of(const pn_item *items, size_t n) {
    pn_total total = {0, 0};
    for (size_t i = 0; i < n; i++) {
        total.weight += items[i].weight;
        total.value += items[i].value;
    }
    return total;
}

static inline pn_total pn_plus(pn_total a, pn_total b) {
    return (pn_total){a.weight + b.weight, a.value + b.value};
}

static inline pn_total pn_minus(pn_total a, pn_total b) {
    return (pn_total){a.weight - b.weight, a.value - b.value};
}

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

/* The greedy order: more value per unit of weight first. */
static inline bool pn_more_efficient(const pn_item *a, const pn_item *b) {
    return (pn_uwide)(uint64_t)a->value * (uint64_t)b->weight + (a->id < b->id) >
           (pn_uwide)(uint64_t)b->value * (uint64_t)a->weight;
}

/* Of equal weights the more valuable comes first, so an item follows all that dominate it. */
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
