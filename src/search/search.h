/* The search of a model: best-first branch and bound, in which the best node gets the first of the
 * methods that is due. */
#ifndef PN_SEARCH_SEARCH_H
#define PN_SEARCH_SEARCH_H

#include "model/pool.h"

/* Fills the pool and lowers its bound. The constraints have been tightened, and there are no linear
 * rules. PN_NONE once nothing else is sought, or a failure. */
pn_outcome pn_search_model(const pn_model *model, pn_pool *pool);

/* The same, but PN_OPEN once `work` has reached the limit. Adds to it. */
pn_outcome pn_search_model_within(const pn_model *model, pn_pool *pool, double work_limit,
                                  double *work);

#endif
