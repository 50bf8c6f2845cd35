/* Rough selections from which an exact fill is near. Floating point is fine: they prove nothing. */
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

/* Chooses among the items, none of which is taken yet, to weigh about `room`. They go roughly from
 * heavy to light, and each error is left to the lighter ones. Those stay about half taken, so they
 * can still change either way. */
void pn_diffuse(pn_draft *draft, uint64_t seed);

/* Totals that must be right too. */
typedef struct pn_course {
    bool counting;
    int64_t more_items;
    int64_t divisor; /* if set, the remainders from its nearest multiples must add up, */
    bool long_way;   /* by the greater of the two changes that would do */
} pn_course;

/* Changes single items for as long as that brings the weight and those totals nearer. Each item has
 * its copies for a value. Returns the number of items visited. */
size_t pn_local_search(pn_draft *draft, pn_course course, uint64_t seed);

#endif
