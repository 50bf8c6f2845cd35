/* Refinement gives answers that are true for the caller's own numbers.
 *
 * The pipeline counts in one whole unit, so the search may see rounded or saturated values
 * (saturation.h). Its selections are then added up exactly, and compared with its bound. Where they
 * could be out by more than PN_ACCURACY of their size, the values are saturated around that answer
 * and the pipeline runs again, in a finer unit. This is the idea of iterative refinement for linear
 * programs (Gleixner, Steffy and Wolter, 2016). What stays inaccurate has PANNIER_GAP_LIMIT. */
#ifndef PN_API_REFINE_H
#define PN_API_REFINE_H

#include "api/request.h"

/* Never NULL. */
pannier_result *pn_refine_selections(pn_request *request);

#endif
