/* A beam search, for weights that span many magnitudes. There the heavy items decide the bound and
 * the light ones can fill any room, and a core sees only one of the two.
 *
 * It is a dynamic program from the heaviest item to the lightest, which keeps only a fixed number
 * of states at each step: those with the best linear bound. Then the heaviest items are held as its
 * best state has them, and the leaf solves the rest exactly, with ever fewer held. All this only
 * finds selections, and bounds nothing. */
#ifndef PN_STRUCTURE_BEAM_SEARCH_H
#define PN_STRUCTURE_BEAM_SEARCH_H

#include "structure/rewriting.h"

void pn_beam_search(pn_attempt *attempt);

#endif
