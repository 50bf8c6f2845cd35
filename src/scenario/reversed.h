/* Reversals by solving: a scenario for each open item, in which it is required or excluded.
 *
 * They share what they find. A selection serves every item that it reverses: it settles those for
 * which it reaches the bound, and is the cutoff for the others. The scenarios run as tasks, in
 * waves of a fixed size, and share only between waves. So no answer depends on the threads. */
#ifndef PN_SCENARIO_REVERSED_H
#define PN_SCENARIO_REVERSED_H

#include "scenario/explainer.h"

/* Settles every open item, unless the run stops. */
void pn_reverse_each(pn_explainer *explainer);

#endif
