/* Exact filling, where many items are tied: they have no reduced cost. Flipping those is free, so
 * any choice among them that fills the capacity (and meets the limit on the count) reaches the
 * bound. What is left is a subset sum with many solutions, which a heuristic finds sooner than a
 * core does.
 *
 * Where there are no ties but the gap is tiny, as when values are weights plus a little, the
 * cheapest items stand in for them: so many that a random half costs about the gap.
 *
 * The other items stay as the relaxation has them. Each round then
 * 1. chooses tied items from heavy to light, to weigh about the room that is left (local_search.h);
 * 2. corrects their count, and their remainders by a near divisor, by local search;
 * 3. closes the last small error exactly, with a knapsack of a few small moves (repair.h).
 *
 * Later rounds have other seeds and more moves. It only finds selections, and bounds nothing. */
#ifndef PN_STRUCTURE_FILL_H
#define PN_STRUCTURE_FILL_H

#include "structure/rewriting.h"

void pn_fill_exactly(pn_attempt *attempt);

#endif
