/* What 1%, 5% and 10% more of each capacity buys: a scenario for each, as tasks. */
#ifndef PN_SCENARIO_RELAXED_H
#define PN_SCENARIO_RELAXED_H

#include "scenario/explainer.h"

/* Each is solved even after a stop, since that gives it a bound. */
void pn_explain_capacities(pn_explainer *explainer);

#endif
