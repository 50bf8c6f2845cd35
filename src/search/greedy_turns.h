/* When a model's search uses greedy repair (greedy_repair.h), so that a stop has a good selection.
 *
 * - Where the root's linear relaxation will take long, it runs first, at multipliers that a sample
 *   estimates. Those also give a first bound. The selection is only kept for a stop: the pool
 * stores selections as changes to its first one, and would be slow with one so far from the
 * optimum.
 * - It runs from a node's base: at once in such a model, and otherwise only when the search has
 *   worked for long enough not to notice.
 * - If a stop comes before either, the stop waits a moment for it. */
#ifndef PN_SEARCH_GREEDY_TURNS_H
#define PN_SEARCH_GREEDY_TURNS_H

#include "search/open_nodes.h"

/* The method. It returns PN_OPEN, or a failure. */
double pn_greedy_due(const pn_search *search, const pn_node *node);
pn_outcome pn_try_greedy(pn_search *search, pn_node *node);

/* Call it once the root has its bound. */
void pn_schedule_greedy(pn_search *search);

/* Call it when the search ends. If that was at a limit, it offers what greedy repair has found or
 * can still find. `node` is the best open node, or NULL. */
void pn_end_greedy(pn_search *search, const pn_node *node);

#endif
