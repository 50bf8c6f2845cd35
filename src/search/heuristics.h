/* The methods that work on the whole model, rather than finish a node: annealing, which finds
 * selections, and the search for the fewest items, which also lowers the bound. Each turn
 * gets a share of the search's work so far. They return PN_OPEN, or a failure. */
#ifndef PN_SEARCH_HEURISTICS_H
#define PN_SEARCH_HEURISTICS_H

#include "search/open_nodes.h"

/* See structure/fewest_items.h. It lowers the pool's bound too. */
double pn_fewest_items_due(const pn_search *search, const pn_node *node);
pn_outcome pn_try_fewest_items(pn_search *search, pn_node *node);

/* With several capacities, around the node's Lagrangian optimum; see annealing.h. */
double pn_annealing_due(const pn_search *search, const pn_node *node);
pn_outcome pn_try_annealing(pn_search *search, pn_node *node);

#endif
