/* What 1%, 5% and 10% more of each capacity buys: a scenario for each, as tasks. */
#ifndef PN_SCENARIO_RELAXED_H
#define PN_SCENARIO_RELAXED_H

#include "scenario/explainer.h"

/* After a stop, one more solve gives a bound for those that are left. */
void pn_explain_capacities(pn_explainer *explainer);

#endif
