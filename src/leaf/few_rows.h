/* The second stage of the search of a few items, for when Dantzig's bound alone prunes too little.
 * The usual causes are ratios that tie or nearly tie, and each has a remedy here:
 *
 * - Many states have the same totals, or worse. So a row is now sorted by weight, and keeps
 *   only the undominated ones (Nemhauser and Ullmann, 1969).
 * - No selection comes near the linear bound. The lattice bound (bound/lattice.h) is then tighter,
 *   and the target rises by the common divisor of the values.
 * - Few selections fill the capacity. So beside the inner row, which goes on outward from the break
 *   item, an outer one works inward from both ends of the greedy order. Joining rows of s states
 *   tries s^2 selections (Horowitz and Sahni, 1974). Once the two meet, that is a proof. */
#ifndef PN_LEAF_FEW_ROWS_H
#define PN_LEAF_FEW_ROWS_H

#include "leaf/few_search.h"

enum { PN_FEW_FIRST_STATES = 512 };

/* Goes on from at most that many states of the core, in any order. `block` has room for twice that
 * many, and is overwritten. `states` is `block` or `block + PN_FEW_FIRST_STATES`. False if the rows
 * grow too long, or memory runs out. */
bool pn_search_few_rows(pn_few_search *s, pn_few_state *block, const pn_few_state *states,
                        size_t count);

#endif
