/* The probe: one short row of changes to the greedy prefix, grown outward from the break item as
 * in Pisinger's MINKNAP. It settles easy instances before anything is sorted, and gives the rest a
 * good first selection. Its work is linear in the number of items. */
#ifndef PN_PROBE_H
#define PN_PROBE_H

#include "bound/greedy.h"
#include "problem/incumbent.h"

/* The items are partitioned at `found`, their notes are 0, and the incumbent's selection is the
 * greedy prefix. Improves the incumbent as far as it can. May narrow the items as
 * pn_expansion_narrow does. */
void pn_probe(pn_incumbent *incumbent, pn_item **items, size_t *n, pn_break *found);

#endif
