/* Merges identical items, and multiples of one item, as in RECORD (da Silva, de Queiroz and
 * Schouery, arXiv 2604.05232).
 *
 * A family starts with the copies of one item, its unit. If its subsets give every multiple of the
 * unit from 0 to S, an item of m units can join it when m <= S + 1, since they then give every
 * multiple up to S + m. The family is replaced by the binary pieces of S (model/pieces.h), which
 * give just the same totals with about log2 S items. The pieces take over the ids of its first
 * members. */
#ifndef PN_PRESOLVE_MERGE_H
#define PN_PRESOLVE_MERGE_H

#include "model/pool.h"

/* Merges if that leaves at most `most` free items. It then sets the subproblem's `merged`, and
 * rewrites the pool's incumbent, which fits `whole_capacity`, in terms of the pieces. With no pool
 * the merging cannot be undone. PN_OPEN or PN_STOPPED. */
pn_outcome pn_merge(pn_subproblem *sub, int64_t whole_capacity, size_t most, pn_pool *pool);

/* Rewrites a selection in terms of the items before any merging, and frees `merged`. If the
 * run halts, the selection is lost. */
void pn_unmerge(pn_subproblem *sub, uint8_t *selection);

#endif
