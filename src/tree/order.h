/* Branches in the order in which a selection takes them, from the last to the first. */
#ifndef PN_TREE_ORDER_H
#define PN_TREE_ORDER_H

#include "tree/binaries.h"

typedef struct pn_ordered {
    const pn_binary *branch;
    int64_t value;
    double priority; /* it only orders */
} pn_ordered;

typedef struct pn_order {
    const pn_core *core;
    pn_ordered *list; /* a head comes after its pieces */
    int32_t *costs;
    size_t count;
    size_t deepest; /* the most that the margin affords together */
} pn_order;

/* False if memory runs out or the run halts; end it either way. */
bool pn_order_binaries(const pn_binaries *branches, int32_t margin, pn_order *order);
void pn_order_end(pn_order *order);

#endif
