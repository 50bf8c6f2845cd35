/* The way from the caller's items to 0/1 pieces, and back. */
#ifndef PN_LOAD_H
#define PN_LOAD_H

#include "api/plain_root.h"
#include "model/subproblem.h"

/* A result with the items whose pieces have a flag; NULL if memory runs out. The run must not halt.
 */
pannier_result *pn_restore(const pn_plain_root *root, const uint8_t *flags);

#endif
