/* Symmetry between items. Two are twins if they have the same numbers, the same group or none, and
 * the same copies in the result, and no other rule lists either. Exchanging them then changes
 * neither the problem nor the result, so it turns the reversal of one into that of the other. */
#ifndef PN_SCENARIO_TWINS_H
#define PN_SCENARIO_TWINS_H

#include "scenario/explainer.h"

/* For each item, the first of its twins, which may be itself. The others are no longer open. NULL,
 * with all left open, if memory runs out or the run halts. */
uint32_t *pn_find_twins(pn_explainer *explainer);

/* Gives each item the reversal of its first twin, and frees the list. Accepts NULL. */
void pn_copy_to_twins(pn_explainer *explainer, uint32_t *firsts);

#endif
