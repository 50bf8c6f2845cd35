/* Draws a selection whose totals are close to the means of the distribution of maximum entropy
 * (bound/entropy.h), and so close to obeying the constraints and reaching the cutoff. Unlike a
 * vertex of the linear relaxation, it has room to move in every direction.
 *
 * The groups draw in turn, those of most variance first. If the rest have a normal total, the error
 * e so far is made up with a likelihood of exp(-e^2 / (2 variance of the rest)), which multiplies
 * each assignment's chance. The totals are whitened, so that each has an error of its own. */
#ifndef PN_SEARCH_TYPICAL_SELECTION_H
#define PN_SEARCH_TYPICAL_SELECTION_H

#include "bound/entropy.h"

/* `selection` starts as the linear optimum's base. False if memory runs out or the run halts. */
bool pn_draw_typical_selection(const pn_entropy *entropy, uint64_t seed, pn_assignment *selection);

#endif
