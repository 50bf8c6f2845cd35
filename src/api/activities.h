/* The total of each of the caller's constraints over the best selection, and whether it binds.
 * Totals are exact sums of the caller's own numbers, so they need none of the search's units. Rules
 * that were upgraded (upgrade.h) have been verified in that form, and are checked here as stated.
 */
#ifndef PN_API_ACTIVITIES_H
#define PN_API_ACTIVITIES_H

#include "api/index_map.h"

/* Takes over a result whose first rank has no changes, and returns it with its activities, or a
 * failed one. The map is NULL for a plain problem, and `binding` is as in pn_pool. */
pannier_result *pn_describe_activities(const pn_input *input, const pn_index_map *map,
                                       pannier_result *result, uint64_t binding);

#endif
