/* Where many items have no reduced cost, any selection of them that fills the capacity meets the
 * bound. This looks for one: a rough selection, steered, and then mended by small moves. */
#ifndef PN_STRUCTURE_FILL_H
#define PN_STRUCTURE_FILL_H

#include "structure/rewriting.h"

void pn_fill_exactly(pn_attempt *attempt);

#endif
