/* Refinement (refine.h) for a frontier. Its points may span more magnitudes than one unit can
 * serve. So each point gets a bound on its rounding error, and the range of budgets whose points
 * are not within PN_ACCURACY is traced again in a finer unit, and spliced in. */
#ifndef PN_API_REFINE_FRONTIER_H
#define PN_API_REFINE_FRONTIER_H

#include "api/request.h"

/* Never NULL. */
pannier_result *pn_refine_frontier(pn_request *request);

#endif
