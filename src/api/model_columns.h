/* Writes the columns of a problem with rules in their units, and makes them the model's values and
 * constraints. Each column is kept rounded both ways, so that the model can be set outward or
 * inward (scaled.h) with no further pass. */
#ifndef PN_API_MODEL_COLUMNS_H
#define PN_API_MODEL_COLUMNS_H

#include "api/index_map.h"

/* Each is false after an error. Units are chosen from the items that are left, so the values come
 * last, once their copies are known. That step also refuses totals that the model cannot hold. */
bool pn_choose_weight_units(pn_index_map *map);
bool pn_convert_weights(pn_index_map *map);
bool pn_convert_values(pn_index_map *map);

/* Sets the model's values and constraints, and returns the least value that counts. */
pn_wide pn_set_constraints(pn_index_map *map, bool inward);

/* Whether rounding could change which selections obey the capacities and the cutoff. */
bool pn_is_rounded(const pn_input *input);

#endif
