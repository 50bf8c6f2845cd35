/* Pairing, a heuristic from COMBO (Martello, Pisinger and Toth, 1999). Each item outside an
 * expanding core is flipped in the best state of its row that then fits, which a binary search
 * finds.
 *
 * A row of s states and n items give s n selections in O(n log s) time, so pairing often fills the
 * capacity long before the row itself would. */
#ifndef PN_LEAF_PAIRING_H
#define PN_LEAF_PAIRING_H

#include "bound/greedy.h"
#include "dp/history.h"

typedef struct pn_pair {
    int64_t value;
    pn_state state;
    size_t place; /* of the item */
} pn_pair;

typedef struct pn_pairing {
    pn_run *run;
    pn_snapshot row; /* weights are less the capacity */
    const pn_item *items;
    const pn_break *prefix;
    int64_t bound; /* a pair of this value ends the search */
    pn_pair best;  /* only greater values replace it; of equal ones the first place wins */
} pn_pairing;

/* Tries every `stride`-th item of a range that lies on one side of the break. */
void pn_pair_items(pn_pairing *pairing, size_t from, size_t to, size_t stride);

#endif
