/* What the linear rules mean for each item's copies, for bound tightening (bound_tightening.h).
 *
 * Each side of a constraint is written as sum a[j] x[j] <= b. Propagation of the least activities
 * gives the most copies that the rules allow. An item of negative a[j], or one that another needs,
 * has a down-lock (Achterberg, 2007): taking fewer copies may break the rule. Its need is the
 * number of copies beyond which no rule gains by another.
 *
 * The search propagates too. This is for what cannot wait until then: counts that are unlimited or
 * would overflow a total, the units, and the name of a rule that leaves no selection. An item that
 * is listed twice is read as two, which only weakens the bounds. */
#ifndef PN_API_LINEAR_BOUNDS_H
#define PN_API_LINEAR_BOUNDS_H

#include "api/incidence.h"
#include "api/index_map.h"

/* Set the map, and leave the rest zero. */
typedef struct pn_linear_bounds {
    pn_index_map *map;
    int64_t *most, *needs; /* for each of the caller's positions; either may be unlimited */
    bool has_unlimited;    /* the map has an unlimited count */
    pn_incidence incidence;
} pn_linear_bounds;

/* Starts from the map's items and copies, and leaves those as they are. False after an error. */
bool pn_find_linear_bounds(pn_linear_bounds *bounds);

/* Sets each constraint's unit for the map's items and copies. False after an error. */
bool pn_choose_constraint_units(pn_linear_bounds *bounds);

void pn_linear_bounds_end(pn_linear_bounds *bounds);

#endif
