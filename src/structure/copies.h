/* Pieces hide what their copies have in common. This splits them into single copies again, and
 * searches those. */
#ifndef PN_STRUCTURE_COPIES_H
#define PN_STRUCTURE_COPIES_H

#include "structure/rewriting.h"

void pn_search_copies(pn_attempt *attempt);

#endif
