/* The open nodes of a search: which is next, and how one gives way to its children. */
#ifndef PN_SEARCH_OPEN_NODES_H
#define PN_SEARCH_OPEN_NODES_H

#include "search/search_state.h"

/* Makes the root the one open node. False if memory runs out. */
bool pn_open_root(pn_search *search);

/* Closes the nodes whose bound is below the cutoff, and lowers the pool's bound to
 *     max(bounds of all nodes, open or closed).
 * Returns the open node of the greatest bound, which of equal ones is the last made; or NULL. Once
 * half of the room for nodes is taken, it returns the last made, so the search goes depth first. */
pn_node *pn_select_node(pn_search *search);

/* Whether there is room for two more nodes. */
bool pn_may_branch(const pn_search *search);

/* Puts two children in the place of an open node. If the branching is a speculation, that node
 * becomes their fallback, unless it has one. False, with the children released, if memory runs out.
 */
bool pn_replace_node(pn_search *search, pn_node *node, pn_node *const children[2],
                     bool speculation);

/* Makes room for `selection`. False if memory runs out. */
bool pn_reserve_selection(pn_search *search);

void pn_search_end(pn_search *search);

#endif
