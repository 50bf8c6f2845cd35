/* The search of a model with linear rules. It stands on that of a model without them (search.h), as
 * that stands on the leaf.
 *
 * Presolve writes the model as a program. If groups absorb all but a few of its constraints, it is
 * such a model at once. Otherwise the root's relaxation gives multipliers to the constraints that
 * bind, and the search goes from the best selections down, by ever larger cores, as in
 * core_solves.h. Fixing leaves a core few constraints and small components, so most cores are such
 * models too. The others go to the propagating tree. */
#ifndef PN_SEARCH_PROGRAM_SEARCH_H
#define PN_SEARCH_PROGRAM_SEARCH_H

#include "model/pool.h"

/* As pn_search_model, for the selections that differ enough from each one in `earlier`, which may
 * be NULL. */
pn_outcome pn_search_program(const pn_model *model, const pn_pool *earlier, pn_pool *pool);

#endif
