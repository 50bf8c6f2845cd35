/* Tests of how much a node's reduced costs prune, by which the methods share their work. They only
 * guide the search, and prove nothing. */
#ifndef PN_SEARCH_DEGENERACY_H
#define PN_SEARCH_DEGENERACY_H

#include "search/node.h"

/* The pool's cutoff, or while it has no selection a guess from what has been searched. */
pn_wide pn_likely_cutoff(const pn_node *node, const pn_pool *pool);

/* Whether many groups have a flip that costs next to nothing beside the gap L(y) - cutoff, so that
 * reduced costs say little. That comes of values that follow the weights, of items that are tiny
 * beside others, and of a bound that no selection comes near. */
bool pn_is_degenerate(const pn_node *node, pn_wide cutoff);

/* Whether it is degenerate, and multipliers of maximum entropy (bound/entropy.h) may be sought. */
bool pn_may_use_entropy(const pn_node *node, pn_wide cutoff);

/* Whether its core solves seem unlikely to end: one has run out of memory, or it is degenerate and
 * may have over 2^open_bits sets of flips within the gap. */
bool pn_is_wide_open(const pn_node *node, pn_wide cutoff);

#endif
