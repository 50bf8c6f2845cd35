/* Runners-up by partition (Murty, 1968; Lawler, 1972), so that the leaf's techniques serve them
 * too.
 *
 * Put the free items in some order. Every selection but x first differs from x at exactly one item,
 * so the selections fall into one part for each item: those before it are as in x, and it is not.
 * The leaf finds the best selection of a part, or shows that none reaches the cutoff. What is left
 * of that part is then divided in the same way, around that selection.
 *
 * The leaf keeps only to one side of the first constraint. A selection that breaks another is
 * divided around like any other, but is not offered. The parts are disjoint, so their searches add
 * up to a few whole ones; and where many selections tie for the best, each call finds one more. */
#ifndef PN_SEARCH_PARTITION_H
#define PN_SEARCH_PARTITION_H

#include "search/open_nodes.h"

/* It needs single items, no other constraint with a multiplier, and the optimum in the pool. It
 * works on the whole model, and each turn starts afresh with more work. */
double pn_partition_due(const pn_search *search, const pn_node *node);

/* PN_OPEN, or a failure. */
pn_outcome pn_partition_runners_up(pn_search *search, pn_node *node);

#endif
