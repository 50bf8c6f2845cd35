/* An item dominates another that is no lighter and worth no more (ties go by id). Some best
 * selection takes every dominator of each item that it takes. So an item is out if it cannot be
 * afforded together with its dominators, and in if leaving out all that it dominates loses too
 * much. */
#ifndef PN_DOMINANCE_H
#define PN_DOMINANCE_H

#include "reduce/open.h"

/* `margin` belongs to `prices` and the open `target`. Sorts the items by weight. Does no more than
 * that if time or memory runs out. */
void pn_fix_dominated(pn_run *run, pn_open *open, const pn_prices *prices, pn_wide margin,
                      int64_t target);

#endif
