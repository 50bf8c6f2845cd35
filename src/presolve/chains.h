/* A chain is a path of arcs (arcs.h): each variable needs the one before it. Its options are its
 * prefixes, so it is a group however long it is. */
#ifndef PN_PRESOLVE_CHAINS_H
#define PN_PRESOLVE_CHAINS_H

#include "presolve/components.h"

/* Absorbs the arcs of the chains that are too long for a list of options, and have no branches.
 * Every variable is still alone. */
void pn_absorb_chains(pn_components *components);

#endif
