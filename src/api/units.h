/* Chooses the units in which doubles and decimals are counted. */
#ifndef PN_UNITS_H
#define PN_UNITS_H

#include "api/plain_root.h"

/* The coarsest unit that is exact, given the least exponent of any number: INT32_MAX for none. */
void pn_set_exact_unit(pannier_unit *unit, int32_t finest, bool truncated);

/* Grows the unit until `size` stays clear of INT64_MAX, with room to round. */
void pn_coarsen(pannier_unit *unit, long double size, int32_t finest);

/* The unit is that of the finest weight, if the capacity can be counted in it. A larger capacity is
 * cut down to the weights' total, and failing that the unit is made coarser. Sets the capacity. */
void pn_choose_weight_unit(pn_plain_root *root);

/* The capacity in that unit, for either way of rounding. */
int64_t pn_capacity_in_units(const pn_plain_root *root, bool inward);

/* Whole numbers are never rounded; other values get the finest unit that fits. Returns as
 * pn_take_stock, which it calls. */
bool pn_choose_value_unit(pn_plain_root *root);

#endif
