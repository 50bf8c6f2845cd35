/* The end of a fill. Two items of nearly equal weight, one taken and one not, make a small move, as
 * in Karmarkar and Karp's differencing. A few small moves, solved exactly, meet a weight exactly.
 */
#ifndef PN_STRUCTURE_REPAIR_H
#define PN_STRUCTURE_REPAIR_H

#include "structure/rewriting.h"

/* Items of no reduced cost, sorted by weight, with their places for ids. */
typedef struct pn_segment {
    pn_item *items;
    size_t n;
} pn_segment;

typedef struct pn_repairing {
    const pn_segment *segments;
    size_t count;
    uint8_t *chosen; /* a flag for each free item */
    pn_wide room;    /* the capacity that those leave; may be negative */
    size_t moves;    /* to solve exactly */
    bool singly;     /* single items move; exchanges keep each count, but need twice as many */
    uint64_t seed;
    const pn_segment *cheap; /* as many again, of items that cost a little; or NULL */
    size_t cheap_moves;      /* of those, as well */
} pn_repairing;

/* Changes the flags within each segment to fill the capacity, and offers the result. False if
 * memory runs out. */
bool pn_repair(pn_attempt *attempt, pn_repairing *m);

#endif
