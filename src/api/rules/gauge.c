#include "api/rules/gauge.h"

#include "model/model.h"

/* The greatest whole number that is at most the limit. */
static pn_wide at_most(const pn_gauge *g, pn_number limit, bool surely) {
    if (surely || !limit.truncated)
        return pn_signed_units(g, limit, false);
    pn_wide above = pn_signed_units(g, limit, true);
    return above - (pn_abs(above) < PN_TOO_LARGE);
}

pn_wide pn_gauge_limit(const pn_gauge *g, int side, bool inward) {
    if (!g->has[side])
        return side == PN_HIGH ? PN_INFINITY : -PN_INFINITY;
    if (side == PN_HIGH)
        return at_most(g, g->limits[side], inward);
    if (g->strict)
        return at_most(g, g->limits[side], !inward) + 1;
    pn_gauge mirror = *g;
    mirror.sign = -g->sign;
    return -at_most(&mirror, g->limits[side], inward);
}
