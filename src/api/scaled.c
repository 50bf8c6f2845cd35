#include "api/scaled.h"

#include "model/model.h"

/* The greatest whole number that is at most the limit. */
static pn_wide at_most(const pn_scaled *scaled, pn_number limit, bool surely) {
    if (surely || !limit.truncated)
        return pn_signed_units(scaled, limit, false);
    pn_wide above = pn_signed_units(scaled, limit, true);
    return above - (pn_abs(above) < PN_TOO_LARGE);
}

pn_wide pn_scaled_limit(const pn_scaled *scaled, int side, bool inward) {
    if (!scaled->has[side])
        return side == PN_HIGH ? PN_INFINITY : -PN_INFINITY;
    if (side == PN_HIGH)
        return at_most(scaled, scaled->limits[side], inward);
    if (scaled->strict)
        return at_most(scaled, scaled->limits[side], !inward) + 1;
    pn_scaled mirror = *scaled;
    mirror.sign = -scaled->sign;
    return -at_most(&mirror, scaled->limits[side], inward);
}
