/* Merges identical items, and multiples of one item. If their subsets give every multiple from 0 to
 * S, then pieces of 1, 2, 4, ... and a remainder give the same, with about log S items. The pieces
 * take over the first members' ids. */
#ifndef PN_MERGE_H
#define PN_MERGE_H

#include "reduce/open.h"

typedef struct pn_member {
    int64_t multiple; /* ascending within a family, from 1 */
    int64_t units;    /* on a family's first member: S; 0 on the others */
    uint32_t id;
} pn_member;

/* The way back. */
typedef struct pn_merged {
    pn_member *members;
    size_t count, room;
} pn_merged;

/* Merges if that leaves at most `most` open items, and rewrites the selection `best`, which fits
 * `whole_capacity`, in terms of the pieces. Returns whether it did. */
bool pn_merge(pn_run *run, pn_open *open, int64_t whole_capacity, size_t most, uint8_t *best,
              pn_merged *merged);

/* Rewrites a selection in terms of the original items, and frees the way back. */
void pn_unmerge(pn_run *run, pn_merged *merged, uint8_t *best);

/* How many pieces stand for 0 to `units` copies, and the copies in each: the remainder, then the
 * powers of two downwards. Taking each piece that fits, in this order, takes as many copies as fit.
 */
static inline size_t pn_piece_count(int64_t units) {
    return units > 0 ? (size_t)(64 - __builtin_clzll((uint64_t)units)) : 0;
}

static inline int64_t pn_piece(int64_t units, size_t index) {
    int64_t power = INT64_C(1) << (pn_piece_count(units) - 1 - index);
    return index > 0 ? power : units - (power - 1);
}

#endif
