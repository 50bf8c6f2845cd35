/* Puts pieces together again. To the leaf an item with a count is a few 0/1 pieces
 * (model/pieces.h), which hides that a few kinds with large counts are an integer program in a few
 * variables. So do repeated items. This states the free items as a model with counts, for
 * lattice/lattice_branching.h.
 *
 * A kind is a sequence of pieces that are multiples of its first, each at most one unit more than
 * those before it together. Its subsets then give just the multiples from 0 to its total, so the
 * model has the same selections as the pieces. */
#ifndef PN_STRUCTURE_KINDS_H
#define PN_STRUCTURE_KINDS_H

#include "structure/rewriting.h"

void pn_search_kinds(pn_attempt *attempt);

#endif
