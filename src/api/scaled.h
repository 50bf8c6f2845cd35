/* One of the caller's columns with the limits on its total. Its numbers may have any sign. */
#ifndef PN_API_SCALED_H
#define PN_API_SCALED_H

#include "api/number.h"

#include <math.h>

enum { PN_LOW, PN_HIGH };

typedef struct pn_scaled {
    pn_column column;
    pannier_unit unit;
    int sign; /* -1 if it is read negated, limits and all: values to be minimised */
    bool has[2];
    pn_number limits[2];
    bool strict;   /* the total must be beyond its low limit */
    bool negative; /* some number in the column is */
} pn_scaled;

/* In the unit, with the sign, and rounded up or down. Any larger size is PN_TOO_LARGE. */
static inline pn_wide pn_signed_units(const pn_scaled *scaled, pn_number number, bool up) {
    if (number.exponent == scaled->unit.exponent && !number.truncated)
        return (pn_wide)scaled->sign * number.digits;
    return scaled->sign * pn_round_to(number, scaled->unit, up == (scaled->sign > 0));
}

static inline pn_wide pn_scaled_at(const pn_scaled *scaled, size_t i, bool up) {
    return pn_signed_units(scaled, pn_column_number(&scaled->column, i), up);
}

/* Without its sign, for estimates. */
static inline long double pn_scaled_size(const pn_scaled *scaled, size_t i) {
    return fabsl(scaled->column.real && !scaled->column.saturated
                     ? scaled->column.real[i]
                     : pn_number_size(pn_column_number(&scaled->column, i), scaled->unit.radix));
}

/* The last whole number of units that obeys a limit: surely if `inward`, and else perhaps, where
 * the limit has lost digits. It is endless if there is none. */
pn_wide pn_scaled_limit(const pn_scaled *scaled, int side, bool inward);

#endif
