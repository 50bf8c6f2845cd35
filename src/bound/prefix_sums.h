/* Prefix sums over a sorted list of items, from which items are removed one by one. They answer the
 * question behind a completion bound: how many of the items fit in some limit, and what are they
 * worth?
 *
 * The items are a doubly linked list, so a removal takes constant time. A cursor holds the sums up
 * to one entry. The states of a row are sorted, so the cursor moves only a few entries from one
 * state to the next, and no binary search is needed. */
#ifndef PN_BOUND_PREFIX_SUMS_H
#define PN_BOUND_PREFIX_SUMS_H

#include "model/item.h"

typedef struct pn_prefix_entry {
    int64_t size, gain; /* what counts against the limit; the value */
    uint32_t previous, next;
} pn_prefix_entry;

/* The number and the totals of the entries before `at`. */
typedef struct pn_cursor {
    uint32_t at;
    int64_t count, size, gain;
} pn_cursor;

typedef struct pn_prefix_sums {
    size_t n, ids;
    pn_prefix_entry *entries; /* one more than n: the sentinel has size INT64_MAX and no gain */
    uint32_t *entry_of;       /* for each id */
    pn_cursor cursor;
} pn_prefix_sums;

/* The items' ids are distinct and below `ids`. Sizes are weights and gains values, or with
 * `value_as_size` sizes are values. False if memory runs out or the run halts. */
bool pn_prefix_sums_build(pn_run *run, pn_prefix_sums *sums, const pn_item *sorted, size_t n,
                          size_t ids, bool value_as_size);
void pn_prefix_sums_free(pn_run *run, pn_prefix_sums *sums);
void pn_prefix_sums_remove(pn_prefix_sums *sums, size_t id);

/* Moves the cursor to the longest prefix whose sizes total at most `limit`. */
static inline void pn_prefix_sums_seek(const pn_prefix_sums *sums, pn_cursor *cursor,
                                       int64_t limit) {
    assert(limit >= 0);
    const pn_prefix_entry *entries = sums->entries;
    while (cursor->size > limit) {
        cursor->at = entries[cursor->at].previous;
        cursor->count--;
        cursor->size -= entries[cursor->at].size;
        cursor->gain -= entries[cursor->at].gain;
    }
    while (cursor->at != sums->n && entries[cursor->at].size <= limit - cursor->size) {
        cursor->count++;
        cursor->size += entries[cursor->at].size;
        cursor->gain += entries[cursor->at].gain;
        cursor->at = entries[cursor->at].next;
    }
}

/* Dantzig's bound for a list in the greedy order, less the whole items' gain: what a fraction of
 * the cursor's entry adds in the rest of `limit`. It is approximate, and only for ranking. */
static inline double pn_fractional_gain(const pn_prefix_sums *sums, const pn_cursor *cursor,
                                        int64_t limit) {
    const pn_prefix_entry *entry = &sums->entries[cursor->at];
    return (double)(limit - cursor->size) * (double)entry->gain / (double)entry->size;
}

#endif
