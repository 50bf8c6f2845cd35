/* Pieces hide what their copies have in common. This splits them into single copies again, and
 * searches those. */
#ifndef PN_COPIES_H
#define PN_COPIES_H

#include "search/nested.h"

void pn_search_copies(pn_attempt *attempt);

#endif
