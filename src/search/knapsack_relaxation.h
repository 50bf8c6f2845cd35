/* Calls the 0/1 leaf on a node, with its groups relaxed, and of its constraints only one side of
 * the first and an exact count (see presolve/substitution.h). The leaf's bound holds for the node.
 * Its selection solves the node if it obeys what was relaxed; if it violates a group, the node can
 * branch on that. This is how the techniques for structure serve problems with rules.
 *
 * The pn_solve functions return PN_OPEN, or a failure. */
#ifndef PN_SEARCH_KNAPSACK_RELAXATION_H
#define PN_SEARCH_KNAPSACK_RELAXATION_H

#include "search/open_nodes.h"

/* Whether nothing would be relaxed: there are no groups, and one side of one constraint. */
bool pn_is_plain(const pn_model *model);

/* Solves such a model for its best selection, with no multipliers and no limit on work. */
double pn_plain_due(const pn_search *search, const pn_node *node);
pn_outcome pn_solve_plain(pn_search *search, pn_node *node);

/* The same on dense rows, if the caller has asked for those. */
double pn_dense_due(const pn_search *search, const pn_node *node);
pn_outcome pn_solve_densely(pn_search *search, pn_node *node);

/* Maximises the value. It is due only while the other constraints have no multipliers, since it
 * would otherwise be a weaker bound than the node has. */
double pn_relaxation_due(const pn_search *search, const pn_node *node);
pn_outcome pn_solve_knapsack_relaxation(pn_search *search, pn_node *node);

/* Whether the leaf would drop a constraint that has a multiplier. */
bool pn_drops_multiplier(const pn_node *node, bool keeps_count);

/* Whether the leaf could have the node if only its count were exact. */
bool pn_leaf_needs_count(const pn_node *node);

/* Maximises the weight instead, while no selection is known. Between a floor and a capacity there
 * may be no total at all, which this proves. */
double pn_subset_sum_due(const pn_search *search, const pn_node *node);
pn_outcome pn_solve_subset_sum(pn_search *search, pn_node *node);

/* Whether it has one constraint, and so few options in groups that a few calls to the leaf are
 * almost sure to solve it. */
bool pn_is_nearly_plain(const pn_model *model);

/* How many times the search's work the leaf may have. */
double pn_leaf_share(const pn_model *model);

#endif
