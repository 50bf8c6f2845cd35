/* Rounds numbers to a unit, and converts them to floating point. */
#include "api/number.h"

#include "runtime/run.h"

#include <float.h>
#include <math.h>

/* The size is rounded, so a negative number goes the other way. The size and the factor are at most
 * 2^63 + 1 and 2^63, so their product fits. A factor of PN_TOO_LARGE stands for any greater one. */
pn_wide pn_round_slowly(pn_number number, pannier_unit unit, bool up) {
    int64_t shift = (int64_t)number.exponent - unit.exponent;
    bool away = up == (number.digits >= 0);
    pn_wide factor = pn_power(unit.radix, shift < 0 ? -shift : shift);
    pn_wide size = pn_abs(number.digits) + (away && number.truncated);
    if (shift >= 0)
        size = pn_min_wide(size * factor, PN_TOO_LARGE);
    else if (factor == PN_TOO_LARGE)
        size = away && size > 0;
    else if (unit.radix == 2)
        size = (size + (away ? factor - 1 : 0)) >> -shift;
    else
        size = (size + (away ? factor - 1 : 0)) / factor;
    return number.digits < 0 ? -size : size;
}

long double pn_number_size(pn_number number, int radix) {
    long double digits = (long double)number.digits;
    if (radix == 2)
        return ldexpl(digits, number.exponent);
    pn_wide power = pn_power(10, (int64_t)pn_abs(number.exponent));
    if (power == PN_TOO_LARGE)
        return digits * powl(10, number.exponent);
    return number.exponent < 0 ? digits / (int64_t)power : digits * (int64_t)power;
}

double pn_number_to_real(pn_number number, int radix) {
    if (radix == 2 && number.truncated) /* a last bit that is set keeps it from seeming a tie */
        number.digits = number.digits < 0 ? -(-number.digits | 1) : number.digits | 1;
    while (radix == 10 && number.exponent < 0 && number.digits != 0 && number.digits % 10 == 0) {
        number.digits /= 10;
        number.exponent++;
    }
    return pn_to_real(number.digits, (pannier_unit){.radix = radix, .exponent = number.exponent});
}

double pn_real_above(int64_t units, pannier_unit unit) {
    double nearest = pn_to_real(units, unit);
    if (LDBL_MANT_DIG == DBL_MANT_DIG && (unit.exponent != 0 || pn_abs(units) >> DBL_MANT_DIG))
        return nearest + fabs(nearest) * 4 * DBL_EPSILON;
    long double exact =
        pn_number_size((pn_number){.digits = units, .exponent = unit.exponent}, unit.radix);
    return nearest < exact ? nextafter(nearest, INFINITY) : nearest;
}
