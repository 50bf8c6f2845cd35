/* A scaled constraint: one of the caller's columns, the limits on its total, and the whole unit in
 * which the search counts both. The values are one too, with the cutoff for a low limit.
 *
 * Where a number is no multiple of the unit, it is rounded in one of two directions, as in interval
 * arithmetic. Outward, every selection that obeys the caller's limits obeys the scaled ones, so a
 * bound holds for the caller's numbers. Inward it is the other way round, so a selection does. */
#ifndef PN_API_SCALED_H
#define PN_API_SCALED_H

#include "api/number.h"
#include "model/model.h"

enum { PN_LOW, PN_HIGH };

typedef struct pn_scaled {
    pn_column column;
    pannier_unit unit;
    int sign;            /* -1 if it is read negated, limits and all: values to be minimised */
    bool has[2];         /* a limit, on each side */
    bool strict;         /* the total must be beyond its low limit */
    bool negative;       /* some number in the column is */
    pn_number limits[2]; /* as the caller gave them */
} pn_scaled;

/* The general cases of the next two functions. */
pn_wide pn_rounded_at(const pn_scaled *scaled, size_t position, bool up);
pn_wide pn_rounded_limit(const pn_scaled *scaled, int side, bool inward);

/* The number at one of the caller's positions: in the unit, with the sign, and rounded up or down.
 * Any larger size is PN_TOO_LARGE. */
static inline pn_wide pn_scaled_at(const pn_scaled *scaled, size_t position, bool up) {
    const pn_column *column = &scaled->column;
    if (column->whole)
        return (pn_wide)scaled->sign * column->whole[position];
    if (column->real || column->saturated ||
        column->decimal[position].exponent != scaled->unit.exponent ||
        column->decimal[position].truncated)
        return pn_rounded_at(scaled, position, up);
    return (pn_wide)scaled->sign * column->decimal[position].digits;
}

/* The last whole number of units that obeys a limit, or an infinite one if there is no limit. Where
 * the limit has lost digits, it obeys surely if `inward`, and otherwise perhaps. */
static inline pn_wide pn_scaled_limit(const pn_scaled *scaled, int side, bool inward) {
    const pn_number *limit = &scaled->limits[side];
    if (!scaled->has[side])
        return side == PN_HIGH ? PN_INFINITY : -PN_INFINITY;
    if (limit->exponent != scaled->unit.exponent || limit->truncated)
        return pn_rounded_limit(scaled, side, inward);
    return (pn_wide)scaled->sign * limit->digits + (side == PN_LOW && scaled->strict);
}

#endif
