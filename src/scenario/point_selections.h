/* A selection for each point of a frontier that was swept (search/frontier.h), which kept none.
 *
 * A point is the best value within its own weight, and nothing lighter is worth as much. So a solve
 * with that weight for a capacity gives a selection with just the point's totals. These scenarios
 * count in the frontier's units, with its rounding, so their capacities are exact. They run as
 * tasks. */
#ifndef PN_SCENARIO_POINT_SELECTIONS_H
#define PN_SCENARIO_POINT_SELECTIONS_H

#include "scenario/scenarios.h"

/* Returns the frontier, as pn_give_selections leaves it, or frees it and returns a failed result.
 */
pannier_result *pn_select_points(pn_scenarios *scenarios, pannier_result *frontier);

#endif
