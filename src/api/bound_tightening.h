/* Limits each item to the copies that can fit, and one of no value to those that can be of use. */
#ifndef PN_API_BOUND_TIGHTENING_H
#define PN_API_BOUND_TIGHTENING_H

#include "api/index_map.h"

/* Converts the weights on the way. No count is unlimited afterwards. False after a setback. */
bool pn_tighten_counts(pn_index_map *map);

#endif
