/* The way from the caller's items to 0/1 pieces, and back. */
#ifndef PN_LOAD_H
#define PN_LOAD_H

#include "api/plain_root.h"
#include "model/subproblem.h"

/* Writes the pieces, numbered in the input's order, and makes them the subproblem. `copies`, if
 * given, has a place for each. False if the run halts. */
bool pn_load(const pn_plain_root *root, pn_item *items, int64_t *copies, pn_subproblem *whole);

/* A result with the items whose pieces have a flag; NULL if memory runs out. The run must not halt.
 */
pannier_result *pn_restore(const pn_plain_root *root, const uint8_t *flags);

#endif
