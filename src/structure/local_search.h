/* Rough selections from which an exact fill is near (fill.h). Floating point is fine here, since
 * they prove nothing.
 *
 * The first step is error diffusion: it decides the items from heavy to light, and passes each
 * rounding error on to the lighter ones. The second is a local search for the totals that small
 * exchanges cannot change: the count, and the sum of the remainders by a near divisor. Each item is
 * a vector of those two and its weight, and is flipped whenever that shortens the vector of what is
 * still lacking. */
#ifndef PN_STRUCTURE_LOCAL_SEARCH_H
#define PN_STRUCTURE_LOCAL_SEARCH_H

#include "model/item.h"

/* Some items, each with its flag at its id. Those mean nothing once the run has halted. */
typedef struct pn_draft {
    pn_run *run;
    pn_item *items;
    size_t n;
    uint8_t *chosen;
    pn_wide room; /* what the selection lacks of the weight that is sought; may be negative */
} pn_draft;

/* Chooses among the items, none of which is taken yet, to weigh about `room`. They must be roughly
 * in falling order of weight. The lightest stay about half taken, so they can still change either
 * way. */
void pn_diffuse(pn_draft *draft, uint64_t seed);

/* The totals beside the weight that must be right. */
typedef struct pn_side_totals {
    bool counting;
    int64_t more_items; /* if counting: how many the selection lacks */
    int64_t divisor;    /* if set, the remainders from its nearest multiples must add up, */
    bool long_way;      /* by the greater of the two changes that would do */
} pn_side_totals;

/* Flips single items for as long as that brings the weight and those totals nearer. Each item has
 * its copies for a value. Returns the number of items visited. */
size_t pn_local_search(pn_draft *draft, pn_side_totals totals, uint64_t seed);

#endif
