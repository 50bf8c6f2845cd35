/* The whole search: first selections, then ever larger cores until the incumbent meets the bound.
 */
#ifndef PN_SEARCH_H
#define PN_SEARCH_H

#include "problem/incumbent.h"
#include "problem/item.h"

/* Every item fits the capacity, and the ids run from 0 to n. Overwrites the items. Sets the
 * incumbent's selection, value and bound; if it is not met, the run has stopped. */
void pn_search_items(pn_incumbent *incumbent, pn_item *items, size_t n, int64_t capacity);

#endif
