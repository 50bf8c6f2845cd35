/* Two ways to branch that let the leaf (knapsack_relaxation.h) solve more of a node. Both return
 * PN_OPEN, or PN_STOPPED. */
#ifndef PN_SEARCH_LEAF_BRANCHING_H
#define PN_SEARCH_LEAF_BRANCHING_H

#include "search/open_nodes.h"

/* On a group that the leaf's selection violates: one child takes an item that is in dispute, and
 * the other leaves it. Neither allows that selection again. */
double pn_group_branching_due(const pn_search *search, const pn_node *node);
pn_outcome pn_branch_on_group(pn_search *search, pn_node *node);

/* On a limit k on the count that has a multiplier u. One child has exactly k, which the leaf can
 * keep to. The other has the remaining counts, and a linear bound that is lower by at least |u|. */
double pn_count_branching_due(const pn_search *search, const pn_node *node);
pn_outcome pn_branch_on_count(pn_search *search, pn_node *node);

#endif
