/* Calls the leaf on a restriction of a model with groups: each group may have only the assignment
 * of a node's base, or one other that is cheap. That is a 0/1 knapsack, so the leaf's selection
 * obeys the groups, which its selection for a relaxation (knapsack_relaxation.h) seldom does among
 * ties. It only finds selections, with all the leaf's techniques for structure. */
#ifndef PN_SEARCH_RESTRICTION_H
#define PN_SEARCH_RESTRICTION_H

#include "search/open_nodes.h"

/* Due only if every item has one copy, and the leaf would drop no multiplier. */
double pn_restriction_due(const pn_search *search, const pn_node *node);

/* Tries a few restrictions, if the root is wide open. PN_OPEN, or a failure. */
pn_outcome pn_solve_restrictions(pn_search *search, pn_node *node);

#endif
