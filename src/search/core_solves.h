/* Solves a node from its best selections down, by ever larger cores (Balas and Zemel, 1980).
 *
 * A trial cutoff z' above the pool's cutoff leaves a gap L(y) - z' so small that reduced costs fix
 * most groups. The rest are a core, which rows, two lists or a tree search for every selection
 * worth z' or more. After that the node's bound is z' - 1, and the next trial cutoff is lower. This
 * method alone would finish any node; the others shorten the way.
 *
 * Where reduced costs tie, a core is listed by the multipliers of maximum entropy for its trial
 * cutoff (bound/entropy.h), which also tell how many sets it has. */
#ifndef PN_SEARCH_CORE_SOLVES_H
#define PN_SEARCH_CORE_SOLVES_H

#include "search/open_nodes.h"

/* Makes the node's next core solve. It has a limit on work of its own, but once its core is
 * complete it may go on for `spare_work`, until another method is due. PN_OPEN, or a failure. */
pn_outcome pn_solve_next_core(pn_search *search, pn_node *node, double spare_work);

/* Branching starts the core solves afresh, so it can lose more than it gains. A node that has
 * branched on speculation therefore goes on with its own, for about a third of the work, as the
 * fallback of its descendants. Its bound holds for them all. */
double pn_fallback_due(const pn_search *search, const pn_node *node);
pn_outcome pn_solve_fallback(pn_search *search, pn_node *node);

/* Whether the node's next core solve, if it ends, closes the node. */
bool pn_is_last_core(const pn_node *node, const pn_pool *pool);

/* The work that offering the runners-up adds to a first core solve. */
double pn_runners_up_work(const pn_pool *pool);

#endif
