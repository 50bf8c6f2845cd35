/* The turns of lattice branching (lattice/lattice_branching.h) in a model with counts. It works on
 * the whole model, whatever the node, and lowers the pool's bound. */
#ifndef PN_SEARCH_LATTICE_TURNS_H
#define PN_SEARCH_LATTICE_TURNS_H

#include "search/open_nodes.h"

/* Sets its first turn, once the search has its own. */
void pn_schedule_lattice(pn_search *search);

double pn_lattice_due(const pn_search *search, const pn_node *node);
pn_outcome pn_try_lattice(pn_search *search, pn_node *node);

#endif
