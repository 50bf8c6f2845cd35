/* Picks a core: a few free items to solve exactly, with the rest held as a guess has them. */
#ifndef PN_LEAF_CORE_CHOICE_H
#define PN_LEAF_CORE_CHOICE_H

#include "presolve/reducer.h"

/* Sets a flag in `guess` for each free item, and gives `size` < n of them, with their places for
 * ids, as the core. Those are the cheapest to change or, with `spread`, a sample of a wider band.
 * `held` is the total of the others that the guess takes. False if memory runs out or the run
 * halts. */
bool pn_choose_core(const pn_reducer *r, size_t size, bool spread, uint8_t *guess, pn_item *core,
                    pn_total *held);

#endif
