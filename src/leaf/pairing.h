/* Pairing (Martello, Pisinger and Toth): each state of a row of changes to the greedy prefix, with
 * one more change. It often fills the capacity long before the row itself would. */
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
    const pn_break *found;
    int64_t bound; /* a pair of this value ends the search */
    pn_pair best;  /* only greater values replace it; of equal ones the first place wins */
} pn_pairing;

/* Tries every `stride`-th item of a range that lies on one side of the break. */
void pn_pair_items(pn_pairing *pairing, size_t from, size_t to, size_t stride);

#endif
