/* The turns of neighbourhood search, in which the kinds of descent (descent.h) alternate.
 *
 * Most descents are short and find nothing. So while that lasts they run in ever larger batches, as
 * tasks, each with a pool of its own. Their selections are then offered in order. */
#ifndef PN_SEARCH_DESCENT_TURNS_H
#define PN_SEARCH_DESCENT_TURNS_H

#include "search/open_nodes.h"

double pn_descents_due(const pn_search *search, const pn_node *node);

/* A turn gets a share of the search's work so far. PN_OPEN, or a failure. */
pn_outcome pn_make_descents(pn_search *search, pn_node *node);

#endif
