/* Rounds the numbers and limits that are not written in their column's unit. */
#include "api/scaled.h"

static inline pn_wide signed_units(const pn_scaled *scaled, pn_number number, bool up) {
    return scaled->sign > 0 ? pn_round_to(number, scaled->unit, up)
                            : -pn_round_to(number, scaled->unit, !up);
}

pn_wide pn_rounded_at(const pn_scaled *scaled, size_t position, bool up) {
    return signed_units(scaled, pn_column_number(&scaled->column, position), up);
}

/* The greatest whole number that is at most the limit. One that has lost digits is less than its
 * rounding up, so that number less 1 may still be within it. */
static pn_wide floor_of(const pn_scaled *scaled, pn_number limit, bool surely) {
    if (surely || !limit.truncated)
        return signed_units(scaled, limit, false);
    pn_wide above = signed_units(scaled, limit, true);
    return above - (pn_abs(above) < PN_TOO_LARGE);
}

/* For a whole total t:  t > low  if  t >= floor(low) + 1,  and  t >= low  if  t >= -floor(-low). */
pn_wide pn_rounded_limit(const pn_scaled *scaled, int side, bool inward) {
    if (side == PN_HIGH)
        return floor_of(scaled, scaled->limits[side], inward);
    if (scaled->strict)
        return floor_of(scaled, scaled->limits[side], !inward) + 1;
    pn_scaled negated = *scaled;
    negated.sign = -scaled->sign;
    return -floor_of(&negated, scaled->limits[side], inward);
}
