/* Runners-up that differ: each is the best selection that differs from every earlier one in at
 * least D items.
 *
 * A round lists the best few selections that differ enough from all those accepted so far, which
 * are constraints of its program (presolve/formulation.h). Going down that list, each one is
 * accepted if it also differs enough from those that the round has accepted. The first always does,
 * so no guess at the length of the list can be wrong: it only decides the number of rounds. */
#ifndef PN_SEARCH_DIVERSE_H
#define PN_SEARCH_DIVERSE_H

#include "model/pool.h"

/* As pn_search_model. Afterwards no rank could have been worth more than the greater of its own
 * value and the pool's bound. */
pn_outcome pn_search_diverse(const pn_model *model, pn_pool *pool);

#endif
