/* Reversals by solving: a scenario for each open item, in which it is required or excluded.
 *
 * A selection serves every item that it reverses, and settles those for which it reaches the bound.
 * The scenarios run as tasks, in waves of a fixed size, and share only between waves. So no answer
 * depends on the threads. A known selection is not used as a cutoff: a search lowers its trial
 * cutoffs from the bound, so even the optimum itself would save only a fifth of the time. */
#ifndef PN_SCENARIO_REVERSED_H
#define PN_SCENARIO_REVERSED_H

#include "scenario/explainer.h"

/* As pn_answer_scenario, under these rules and with all these items reversed. */
pannier_scenario pn_solve_reversed(pn_explainer *explainer, pannier_rules rules,
                                   const size_t *items, size_t count, size_t at_once);

/* Gives a stored answer's selection to each open item that it reverses and is better for. `changes`
 * are all of its own, even if it has not kept them. Returns how many items that settles. */
size_t pn_share_selection(pn_explainer *explainer, const pannier_scenario *stored,
                          const pannier_change *changes);

/* Solves for every open item, unless the run stops. */
void pn_reverse_each(pn_explainer *explainer);

#endif
