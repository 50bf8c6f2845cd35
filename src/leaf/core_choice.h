/* Chooses a core (Balas and Zemel, 1980): a few free items to solve exactly, while the rest stay as
 * a guess has them. The guess is the incumbent or the relaxed optimum, and the core is the items
 * that cost least to flip.
 *
 * Where only an exact fill of the capacity is missing, the cheapest items can be too much alike to
 * give it. The core is then a random sample from a wider band of costs. Its optimum is only a
 * selection and bounds nothing, so floating point may rank the items. */
#ifndef PN_LEAF_CORE_CHOICE_H
#define PN_LEAF_CORE_CHOICE_H

#include "presolve/reducer.h"

/* Sets a flag in `guess` for each free item, and gives `size` < n of them, with their places for
 * ids, as the core. Those are the cheapest to flip or, with `spread`, a sample of a wider band.
 * `held` is the total of the others that the guess takes. False if memory runs out or the run
 * halts. */
bool pn_choose_core(const pn_reducer *r, size_t size, bool spread, uint8_t *guess, pn_item *core,
                    pn_total *held);

#endif
