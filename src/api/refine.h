/* Answers that are true for the caller's own numbers. The search counts in one whole unit, so it
 * may see rounded or saturated ones. Where that could move the answer by more than PN_ACCURACY of
 * its size, it searches again in a unit that suits that answer, as iterative refinement does for
 * linear programs. What stays inaccurate has the status PANNIER_GAP_LIMIT. It is never NULL. */
#ifndef PN_REFINE_H
#define PN_REFINE_H

#include "api/request.h"

pannier_result *pn_refine_selections(pn_request *request);

#endif
