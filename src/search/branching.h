/* Two ways to replace a node by two children, each with multipliers of its own. Both return
 * PN_OPEN, or PN_STOPPED. */
#ifndef PN_SEARCH_BRANCHING_H
#define PN_SEARCH_BRANCHING_H

#include "search/open_nodes.h"

/* On a group that the leaf's selection violates: one child takes an item that is in dispute, and
 * the other leaves it. Neither allows that selection again. */
double pn_group_branching_due(const pn_search *search, const pn_node *node);
pn_outcome pn_branch_on_group(pn_search *search, pn_node *node);

/* On a total s that the linear relaxation leaves fractional: total <= floor(s), or > floor(s). It
 * is strong branching (Applegate, Bixby, Chvatal and Cook, 1995): each candidate's children are
 * bounded, and the node stays whole unless the best pair closes a fair share of the gap.
 *
 * One candidate is a count: that of the rules if there is one. Otherwise each item counts as its
 * rank by weight within its group, which for a lone item is 1, so this is the cardinality bound of
 * Martello and Toth (1997). With several capacities, each fractional item is another. */
double pn_strong_branching_due(const pn_search *search, const pn_node *node);
pn_outcome pn_branch_on_fraction(pn_search *search, pn_node *node);

/* The work of a new node's core solves before that is first tried: a few times what it takes. */
double pn_work_before_branching(const pn_model *model);

#endif
