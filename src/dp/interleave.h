/* The inner loops of a sparse row's step. A stretch of states that leave an item out, and a stretch
 * that take it, are merged by weight. A state is dominated, and dropped, unless it is worth more
 * than every state before it.
 *
 * There are two loops with the same result. One copies and skips whole runs of states, which is
 * fastest where one stretch mostly dominates the other. The other has no branch on the data, which
 * is fastest where they alternate; state_template.h has it for vectors. A merge measures its runs,
 * and switches between them. */
#ifndef PN_DP_INTERLEAVE_H
#define PN_DP_INTERLEAVE_H

#include "dp/stretch.h"

/* Writes states until a stretch that had any is used up or nearly, and returns the end of the
 * output. It may overwrite as many places as the stretches hold states. */
pn_state *pn_interleave(pn_interleaving *merge, pn_state *out);

/* Merges a whole short row with its shifted self, with no branch on the data. */
pn_state *pn_interleave_short(pn_stretch row, pn_state shift, pn_state *out);

#endif
