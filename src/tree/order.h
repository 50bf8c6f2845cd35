/* The static branching order of the activity tree. A path takes variables from the end of the order
 * towards its start, so what is left to a node is always a prefix. Costly variables come last, and
 * so do large ones, which small ones could not make up for. */
#ifndef PN_TREE_ORDER_H
#define PN_TREE_ORDER_H

#include "tree/binaries.h"

typedef struct pn_ordered {
    const pn_binary *binary;
    int64_t value;
    double priority; /* ascending; it only orders */
} pn_ordered;

typedef struct pn_order {
    const pn_core *core;
    pn_ordered *list; /* a head comes after its pieces */
    int32_t *costs;   /* in the same order */
    size_t count;
    size_t most_taken; /* no set whose costs are within the gap has more members */
} pn_order;

/* False if memory runs out or the run halts; end it either way. */
bool pn_order_binaries(const pn_binaries *binaries, int32_t gap, pn_order *order);
void pn_order_end(pn_order *order);

#endif
