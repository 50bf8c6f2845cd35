/* The caller's linear rules by item: for each position, the entries that list it. This is the
 * transpose of their matrix, in compressed sparse form. */
#ifndef PN_API_INCIDENCE_H
#define PN_API_INCIDENCE_H

#include "api/linear_input.h"

typedef struct pn_entry {
    uint32_t rule, place;
} pn_entry;

typedef struct pn_incidence {
    uint32_t *starts; /* each position's first entry, and then the number of entries */
    pn_entry *entries;
} pn_incidence;

/* False if memory runs out or the run halts; end it either way. */
bool pn_incidence_begin(const pn_input *input, pn_incidence *incidence);

/* Accepts one that is zero. */
void pn_incidence_end(const pn_input *input, pn_incidence *incidence);

#endif
