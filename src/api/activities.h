/* The total of each of the caller's constraints over the best selection, and whether it binds.
 * Totals are exact sums of the caller's own numbers, so they need none of the search's units. */
#ifndef PN_API_ACTIVITIES_H
#define PN_API_ACTIVITIES_H

#include "api/index_map.h"

/* Takes over a result whose first rank has no changes, and returns it with its activities, or a
 * failed one. The map is NULL for a plain problem. The run must not halt. */
pannier_result *pn_describe_activities(const pn_input *input, const pn_index_map *map,
                                       pannier_result *result);

#endif
