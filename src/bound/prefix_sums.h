/* Running totals of the items outside a row, in some order. Items leave one by one, and a row's
 * states are sorted, so a cursor that moves a few rungs at a time answers every question. */
#ifndef PN_BOUND_PREFIX_SUMS_H
#define PN_BOUND_PREFIX_SUMS_H

#include "model/item.h"

typedef struct pn_prefix_entry {
    int64_t size, gain;
    uint32_t below, above;
} pn_prefix_entry;

/* The totals of the rungs below `at`. */
typedef struct pn_cursor {
    uint32_t at;
    int64_t count, size, gain;
} pn_cursor;

typedef struct pn_prefix_sums {
    size_t n, ids;
    pn_prefix_entry *rungs; /* one more than n: the top has size INT64_MAX and no gain */
    uint32_t *rung_of;      /* for each id */
    pn_cursor cursor;
} pn_prefix_sums;

/* The items' ids are distinct and below `ids`. Sizes are weights and gains values, or with
 * `value_as_size` sizes are values. False if memory runs out or the run halts. */
bool pn_prefix_sums_build(pn_run *run, pn_prefix_sums *ladder, const pn_item *sorted, size_t n,
                          size_t ids, bool value_as_size);
void pn_prefix_sums_free(pn_run *run, pn_prefix_sums *ladder);
void pn_prefix_sums_remove(pn_prefix_sums *ladder, size_t id);

/* Moves the cursor to the most rungs whose sizes total at most limit >= 0. */
static inline void pn_prefix_sums_seek(const pn_prefix_sums *ladder, pn_cursor *cursor,
                                       int64_t limit) {
    const pn_prefix_entry *rungs = ladder->rungs;
    while (cursor->size > limit) {
        cursor->at = rungs[cursor->at].below;
        cursor->count--;
        cursor->size -= rungs[cursor->at].size;
        cursor->gain -= rungs[cursor->at].gain;
    }
    while (cursor->at != ladder->n && rungs[cursor->at].size <= limit - cursor->size) {
        cursor->count++;
        cursor->size += rungs[cursor->at].size;
        cursor->gain += rungs[cursor->at].gain;
        cursor->at = rungs[cursor->at].above;
    }
}

#endif
