#include "api/exact.h"

enum { LOWEST = -PN_MOST_EXPONENT, BINARY_PLACES = 30 };

static int64_t power(int radix, int exponent) {
    int64_t result = 1;
    while (exponent-- > 0)
        result *= radix;
    return result;
}

void pn_exact_begin(pn_exact_sum *sum, int radix) {
    int places = radix == 2 ? BINARY_PLACES : PN_DECIMAL_PLACES;
    *sum = (pn_exact_sum){radix, places, power(radix, places)};
}

void pn_exact_add(pn_exact_sum *sum, pn_number number, int64_t times) {
    int place = number.exponent - LOWEST;
    times = number.digits < 0 ? -times : times;
    pn_wide digits = pn_abs(number.digits) + (number.truncated && times > 0);
    digits *= power(sum->radix, place % sum->places);
    for (int limb = place / sum->places; digits > 0; limb++, digits /= sum->base)
        sum->limbs[limb] += digits % sum->base * times;
}

int pn_exact_sign(const pn_exact_sum *sum) {
    pn_wide carry = 0;
    bool rest = false;
    for (size_t limb = 0; limb < PN_LIMBS; limb++) {
        pn_wide total = carry + sum->limbs[limb];
        carry = pn_floor_div(total, sum->base);
        rest |= total != carry * sum->base;
    }
    return carry < 0 ? -1 : carry > 0 || rest;
}
