/* Splits a region on a count that the linear relaxation leaves fractional. That is the count of the
 * rules if there is one. Otherwise each item counts as its rank by weight within its choice, which
 * for a lone item is 1, so this is the cardinality bound. */
#ifndef PN_RULE_SPLIT_H
#define PN_RULE_SPLIT_H

#include "rules/region.h"

/* Adds a constraint on the count that does not bind, unless there is one. It may need `*ranks`,
 * which the caller frees. PN_OPEN; PN_NONE if the count would be too large; or a failure. */
pn_outcome pn_add_count(pn_catalogue *c, int64_t **ranks);

/* The relaxation's total of the last constraint of `counted`, rounded down. False if it is whole.
 */
bool pn_fractional_count(const pn_region *region, const pn_catalogue *counted, pn_wide *count);

#endif
