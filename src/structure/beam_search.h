/* Where weights span many magnitudes, the heavy items decide the bound and the light ones can fill
 * any room. A core sees only one of the two. So this is a beam search from heavy to light, which
 * keeps the states of the best linear bound; all but the heaviest items are then searched exactly.
 */
#ifndef PN_STRUCTURE_BEAM_SEARCH_H
#define PN_STRUCTURE_BEAM_SEARCH_H

#include "structure/rewriting.h"

void pn_beam_search(pn_attempt *attempt);

#endif
