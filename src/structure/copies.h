/* Splits pieces into single copies, and solves the knapsack of those.
 *
 * Counts and merging turn the copies of an item into pieces of 1, 2, 4, ... copies
 * (model/pieces.h). That hides what the copies have in common, such as a cluster or a remainder,
 * from the techniques that count items. Pieces whose subsets give every multiple of the smallest,
 * up to S of it, are replaced by S items of that size. Both have just the same totals, so the bound
 * carries over, and a selection maps back by taking the largest pieces first. */
#ifndef PN_STRUCTURE_COPIES_H
#define PN_STRUCTURE_COPIES_H

#include "structure/rewriting.h"

void pn_search_copies(pn_attempt *attempt);

#endif
