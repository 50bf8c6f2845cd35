/* Post-optimality analysis: what a little more of each capacity buys (relaxed.h), and the best
 * selection with each item's decision reversed (reversed.h). */
#ifndef PN_SCENARIO_EXPLAIN_H
#define PN_SCENARIO_EXPLAIN_H

#include "scenario/scenarios.h"

/* Adds the explanation to a finished result that has a selection. Returns the result, or frees it
 * and returns a failed one. */
pannier_result *pn_explain(pn_scenarios *scenarios, pannier_result *result);

#endif
