#include "api/number.h"

#include <math.h>

/* radix^exponent, or PN_TOO_LARGE. */
static pn_wide power(int radix, int64_t exponent) {
    if (exponent > (radix == 2 ? 62 : 18))
        return PN_TOO_LARGE;
    if (radix == 2)
        return (pn_wide)1 << exponent;
    int64_t result = 1;
    while (exponent-- > 0)
        result *= 10;
    return result;
}

pn_wide pn_number_rescaled(pn_number number, pannier_unit unit, bool up) {
    int64_t shift = (int64_t)number.exponent - unit.exponent;
    pn_wide factor = power(unit.radix, shift < 0 ? -shift : shift);
    pn_wide units = (pn_wide)number.digits + (up && number.truncated);
    if (shift >= 0)
        units *= factor;
    else if (unit.radix == 2 && shift > -63)
        units = (units + (up ? factor - 1 : 0)) >> -shift;
    else
        units = (units + (up ? factor - 1 : 0)) / factor;
    return units < PN_TOO_LARGE ? units : PN_TOO_LARGE;
}

long double pn_number_size(pn_number number, int radix) {
    long double digits = (long double)number.digits;
    return radix == 2 ? ldexpl(digits, number.exponent) : digits * powl(10, number.exponent);
}
