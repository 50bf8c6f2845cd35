/* Writes the caller's linear rules as the model's (model/linear_rules.h), on the model's items.
 *
 * Removed items drop out, the entries of one item add up, and a side that cannot bind is dropped.
 * A rounded constraint becomes one for each of its limits, since they round opposite ways. */
#ifndef PN_API_LINEAR_MODEL_H
#define PN_API_LINEAR_MODEL_H

#include "api/index_map.h"

/* Sets the model's linear rules, rounded outward or inward (scaled.h), once the copies and the
 * units are final. Refuses totals that the model cannot hold. False after an error. */
bool pn_set_linear_rules(pn_index_map *map, bool inward);

#endif
