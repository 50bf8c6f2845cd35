/* Merges identical items, and multiples of one item. If their subsets give every multiple from 0 to
 * S, then about log S pieces give the same. The pieces take over the first members' ids. */
#ifndef PN_PRESOLVE_MERGE_H
#define PN_PRESOLVE_MERGE_H

#include "model/pool.h"

/* Merges if that leaves at most `most` free items, and then sets the subproblem's `merged`, and
 * rewrites the incumbent, which fits `whole_capacity`, in terms of the pieces. With no incumbent
 * there is no way back. PN_OPEN or PN_STOPPED. */
pn_outcome pn_merge(pn_subproblem *sub, int64_t whole_capacity, size_t most, pn_pool *pool);

/* Rewrites a selection in terms of the items before any merging, and frees the way back. If the
 * run halts, the selection is lost. */
void pn_unmerge(pn_subproblem *sub, uint8_t *selection);

#endif
