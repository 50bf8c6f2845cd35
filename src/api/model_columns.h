/* Chooses the units of a problem with rules, and writes its columns in them. */
#ifndef PN_API_MODEL_COLUMNS_H
#define PN_API_MODEL_COLUMNS_H

#include "api/index_map.h"

/* Each is false after a setback. The units are chosen as for a plain problem, from the items that
 * are left, so the values' comes once their copies are known. */
bool pn_choose_weight_units(pn_index_map *map);
bool pn_convert_weights(pn_index_map *map);
bool pn_convert_values(pn_index_map *map);

/* Sets the model's values and constraints, and returns the least value that counts. Outward,
 * every selection that obeys the caller's rules obeys these. Inward it is the other way round. */
pn_wide pn_set_constraints(pn_index_map *map, bool inward);

bool pn_is_rounded(const pn_input *input);

#endif
