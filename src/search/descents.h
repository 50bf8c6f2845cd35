/* Large neighbourhood search (Shaw, 1998), for where the bound is right and only the selection is
 * missing. It proves nothing.
 *
 * A descent makes rounds (neighbourhood.h), each around the best selection of the last, until a few
 * in a row have failed. Three kinds take turns. They start from a typical selection of the node
 * (typical_selection.h), from its rounded linear optimum as in RENS (Berthold, 2014), and from the
 * pool. */
#ifndef PN_SEARCH_DESCENTS_H
#define PN_SEARCH_DESCENTS_H

#include "search/open_nodes.h"

double pn_descents_due(const pn_search *search, const pn_node *node);

/* A turn gets a share of the search's work so far. PN_OPEN, or a failure. */
pn_outcome pn_make_descents(pn_search *search, pn_node *node);

#endif
