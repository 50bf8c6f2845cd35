/* One exact form for integers, doubles and decimals, and their conversion to whole units.
 *
 * Every number is digits * radix^exponent, where the radix is 2 for a column of doubles and 10 for
 * any other. A unit is a power of that radix, so converting to it is a multiplication, or a
 * division that is rounded in a stated direction. Floating point serves only for estimates, and for
 * the doubles in a result. */
#ifndef PN_API_NUMBER_H
#define PN_API_NUMBER_H

#include "pannier.h"
#include "runtime/integer.h"

#include <string.h>

/* If it is truncated, its size is between |digits| and |digits| + 1 units of its last place. */
typedef pannier_decimal pn_number;

/* A problem's values or weights: one array is set, unless there are no items. */
typedef struct pn_column {
    const int64_t *whole;
    const double *real;
    const pannier_decimal *decimal;
    /* If so, a number whose size is radix^saturation[is it negative] or more reads as having just
     * that size. saturation.h says why. */
    bool saturated;
    int32_t saturation[2];
} pn_column;

static inline pn_column pn_column_of(const int64_t *whole, const double *real,
                                     const pannier_decimal *decimal) {
    return (pn_column){.whole = whole, .real = real, .decimal = decimal};
}

static inline pn_column pn_unsaturated(pn_column column) {
    return pn_column_of(column.whole, column.real, column.decimal);
}

static inline int pn_radix_of(const pn_column *column) { return column->real ? 2 : 10; }

/* Of a decimal: within the range of a long double, which on Apple silicon is only a double. */
enum { PN_MOST_EXPONENT = __LDBL_MAX_10_EXP__ > 4000 ? 4000 : 280 };

/* Stands for every number of units above INT64_MAX. */
#define PN_TOO_LARGE ((pn_wide)INT64_MAX + 1)

/* radix^exponent, or PN_TOO_LARGE. The exponent is not negative. */
static inline pn_wide pn_power(int radix, int64_t exponent) {
    static const int64_t tens[] = {1,
                                   10,
                                   100,
                                   1000,
                                   10000,
                                   100000,
                                   1000000,
                                   10000000,
                                   100000000,
                                   1000000000,
                                   10000000000,
                                   100000000000,
                                   1000000000000,
                                   10000000000000,
                                   100000000000000,
                                   1000000000000000,
                                   10000000000000000,
                                   100000000000000000,
                                   1000000000000000000};
    if (exponent > (radix == 2 ? 62 : 18))
        return PN_TOO_LARGE;
    return radix == 2 ? INT64_C(1) << exponent : tens[exponent];
}

/* A finite double, in radix 2. */
static inline pn_number pn_number_from_real(double real) {
    const int64_t leading = INT64_C(1) << 52;
    int64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    int64_t digits = (bits & (leading - 1)) | (biased ? leading : 0);
    if (digits == 0)
        return (pn_number){0};
    int zeros = __builtin_ctzll((uint64_t)digits);
    return (pn_number){.digits = (bits < 0 ? -digits : digits) >> zeros,
                       .exponent = biased + !biased - 1075 + zeros};
}

/* A limit, from whichever of its fields is set. */
static inline pn_number pn_number_of(const pannier_number *given) {
    return given->whole            ? (pn_number){.digits = given->whole}
           : given->real != 0      ? pn_number_from_real(given->real)
           : given->decimal.digits ? given->decimal
                                   : (pn_number){0};
}

/* The least m with |number| < radix^m, for a number that is not 0. */
static inline int32_t pn_magnitude(pn_number number, int radix) {
    int places = pn_bit_length(pn_abs(number.digits));
    if (radix == 10) {
        places = places * 1233 >> 12; /* times log10(2), which is too few by at most one */
        places += places < 19 && pn_abs(number.digits) >= pn_power(10, places);
    }
    return number.exponent + places;
}

static inline pn_number pn_given_number(const pn_column *column, size_t i) {
    if (column->whole)
        return (pn_number){.digits = column->whole[i]};
    return column->real ? pn_number_from_real(column->real[i]) : column->decimal[i];
}

/* -1, 0 or 1. */
static inline int pn_sign_at(const pn_column *column, size_t i) {
    if (column->real)
        return (column->real[i] > 0) - (column->real[i] < 0);
    int64_t digits = column->whole ? column->whole[i] : column->decimal[i].digits;
    return (digits > 0) - (digits < 0);
}

static inline bool pn_saturates(const pn_column *column, pn_number number) {
    return column->saturated && number.digits != 0 &&
           pn_magnitude(number, pn_radix_of(column)) > column->saturation[number.digits < 0];
}

/* As the search reads it. */
static inline pn_number pn_column_number(const pn_column *column, size_t i) {
    pn_number number = pn_given_number(column, i);
    if (column->whole || !pn_saturates(column, number))
        return number;
    return (pn_number){.digits = number.digits < 0 ? -1 : 1,
                       .exponent = column->saturation[number.digits < 0]};
}

/* The general case of the next function. */
pn_wide pn_round_slowly(pn_number number, pannier_unit unit, bool up);

/* A number in units of radix^exponent, rounded up or down. Any larger size is PN_TOO_LARGE. */
static inline pn_wide pn_round_to(pn_number number, pannier_unit unit, bool up) {
    int64_t shift = (int64_t)number.exponent - unit.exponent;
    if (number.truncated || number.digits < 0 ||
        (unit.radix == 2 ? shift < -62 || shift > 62 : shift < 0 || shift > 18))
        return pn_round_slowly(number, unit, up);
    if (shift >= 0)
        return pn_min_wide((pn_wide)number.digits * (int64_t)pn_power(unit.radix, shift),
                           PN_TOO_LARGE);
    return (number.digits >> -shift) + (up && (uint64_t)number.digits << (64 + shift) != 0);
}

/* a < b, in the unit of the finer one. */
static inline bool pn_is_below(pn_number a, pn_number b, int radix) {
    if (a.exponent == b.exponent && !(a.truncated | b.truncated))
        return a.digits < b.digits;
    pannier_unit finer = {.radix = radix, .exponent = (int32_t)pn_min(a.exponent, b.exponent)};
    return pn_round_to(a, finer, false) < pn_round_to(b, finer, false);
}

/* INT64_MAX of these units is more than 2^31 items of 2^63 copies each can be worth. */
static inline int32_t pn_exponent_past(const pn_column *values) {
    return values->whole ? 0 : values->real ? 1024 + 31 + 1 : PN_MOST_EXPONENT + 30;
}

/* A number as a long double, for estimates. */
long double pn_number_size(pn_number number, int radix);

/* The same for a column's number, as the search reads it. */
static inline long double pn_size_at(const pn_column *column, size_t i) {
    return column->real && !column->saturated
               ? column->real[i]
               : pn_number_size(pn_column_number(column, i), pn_radix_of(column));
}

/* The nearest double, or for a decimal of many digits perhaps its neighbour. */
double pn_number_to_real(pn_number number, int radix);

/* A double that is at least this many units, for a bound. */
double pn_real_above(int64_t units, pannier_unit unit);

#endif
