/* A constraint binds if it is the only rule without room for another copy of some item of value.
 * The caller's items and rules are asked, since presolve has removed those that never fit. */
#ifndef PN_API_OBSTACLES_H
#define PN_API_OBSTACLES_H

#include "api/index_map.h"
#include "api/rank_lookup.h"

/* Marks those among the stated constraints, whose activities have their totals; or none, if memory
 * runs out. The map is NULL for a plain problem. The run must not halt. */
void pn_mark_sole_obstacles(const pn_input *input, const pn_index_map *map,
                            const pn_rank_lookup *lookup, pannier_activity *activities);

#endif
