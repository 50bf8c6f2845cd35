/* Greedy repair: makes any selection of a model feasible, and then fills it, a move at a time. With
 * several capacities these are the drop and add phases of Senju and Toyoda (1968) and of Chu and
 * Beasley (1998).
 *
 * A move takes one more copy of an item, or one fewer. To take an item is to give up any other of
 * its group. Its cost is the fall in r x, at multipliers that are given or guessed. Its progress is
 * the fall in the weighted sum of the constraints' violations while there are any, and from then on
 * the rise in value. A round tries the moves in the order of cost over progress, which with one
 * capacity is the order of efficiency.
 *
 * Under an exact count or a narrow window no move succeeds alone. So one that fails is tried again
 * with each of the few cheapest moves that go the other way. If no pair lowers the violation
 * either, the violated constraints get more weight (Morris, 1993).
 *
 * Floating point only orders the moves; the totals are exact. */
#ifndef PN_SEARCH_GREEDY_REPAIR_H
#define PN_SEARCH_GREEDY_REPAIR_H

#include "bound/lagrangian.h"

/* Writes an assignment for each group. It starts from the Lagrangian's base, which may be the same
 * array, or with NULL from the lightest selection. Once feasible it takes one round, and more while
 * its work is below the limit. Returns the value, or -PN_INFINITY if it found no feasible
 * selection.
 *
 * It ends early if memory runs out or the run halts. A start that is feasible then still is. */
pn_wide pn_repair_greedily(const pn_model *model, const pn_lagrangian *lagrangian,
                           double work_limit, pn_assignment *selection);

/* The same when there is no time to list the moves: from the lightest selection, it tries the items
 * in their own order. So it gains something in however short a time. */
pn_wide pn_take_first_fit(const pn_model *model, pn_assignment *selection);

#endif
