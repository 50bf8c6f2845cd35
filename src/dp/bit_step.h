/* One step of a row of bits, in place: row |= row << weight.
 *
 * With skip = weight / 64, word x takes bits from the old words x - skip and x - skip - 1. Fold the
 * row into lines of `skip` words, and the first of those lies straight below x. So a strip of
 * adjacent columns can be shifted from the top line down, apart from the other strips, and each is
 * a task. Only the first word in each of its lines needs a word of another strip, and those seams
 * are saved beforehand. */
#ifndef PN_DP_BIT_STEP_H
#define PN_DP_BIT_STEP_H

#include "runtime/pass.h"

/* Updates the words in the range, which starts at weight / 64 or later. words[-1] must be 0. False
 * if memory runs out or the run halts. */
bool pn_shift_bits(pn_run *run, uint64_t *words, pn_block range, int64_t weight);

#endif
