/* One of the caller's columns with the limits on its total. Its numbers may have any sign. */
#ifndef PN_GAUGE_H
#define PN_GAUGE_H

#include "api/number.h"

#include <math.h>

enum { PN_LOW, PN_HIGH };

typedef struct pn_gauge {
    pn_column column;
    pannier_unit unit;
    int sign; /* -1 if it is read negated, limits and all: values to be minimised */
    bool has[2];
    pn_number limits[2];
    bool strict;   /* the total must be beyond its low limit */
    bool negative; /* some number in the column is */
} pn_gauge;

/* In the unit, with the sign, and rounded up or down. Any larger size is PN_TOO_LARGE. */
static inline pn_wide pn_signed_units(const pn_gauge *g, pn_number number, bool up) {
    if (number.exponent == g->unit.exponent && !number.truncated)
        return (pn_wide)g->sign * number.digits;
    return g->sign * pn_round_to(number, g->unit, up == (g->sign > 0));
}

static inline pn_wide pn_gauge_at(const pn_gauge *g, size_t i, bool up) {
    return pn_signed_units(g, pn_column_number(&g->column, i), up);
}

/* Without its sign, for estimates. */
static inline long double pn_gauge_size(const pn_gauge *g, size_t i) {
    return fabsl(g->column.real && !g->column.saturated
                     ? g->column.real[i]
                     : pn_number_size(pn_column_number(&g->column, i), g->unit.radix));
}

/* The last whole number of units that obeys a limit: surely if `inward`, and else perhaps, where
 * the limit has lost digits. It is endless if there is none. */
pn_wide pn_gauge_limit(const pn_gauge *g, int side, bool inward);

#endif
