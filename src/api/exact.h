/* Adds up numbers with no rounding at all, in a long accumulator (Kulisch and Miranker, 1981). It
 * is one fixed-point number whose limbs cover every exponent. Each limb has many spare bits, so an
 * addition touches only a few, and the carries wait until the sum is read. */
#ifndef PN_API_EXACT_H
#define PN_API_EXACT_H

#include "api/number.h"

/* A limb has 9 decimal or 30 binary places. The lowest starts at the exponent -4000, and the
 * highest is well past 10^4000 times the digits and the copies of 2^31 items. */
enum { PN_LOWEST_PLACE = -4000, PN_DECIMAL_PLACES = 9, PN_LIMBS = 904 };

typedef struct pn_exact_sum {
    int radix;
    int low, high;           /* only the limbs in [low, high) are in use, or have been cleared */
    pn_wide limbs[PN_LIMBS]; /* 2^31 numbers each add less than 2^30 * 2^63 to one */
} pn_exact_sum;

void pn_exact_begin(pn_exact_sum *sum, int radix);

/* Adds the most that the product can be, whatever digits have been truncated. */
void pn_exact_add(pn_exact_sum *sum, pn_number number, int64_t times);

/* The same with just the digits that the number has. */
static inline void pn_exact_add_digits(pn_exact_sum *sum, pn_number number, int64_t times) {
    number.truncated = 0;
    pn_exact_add(sum, number, times);
}

/* Adds another sum, or with a negative sign takes it away. */
void pn_exact_merge(pn_exact_sum *sum, const pn_exact_sum *other, int sign);

/* -1, 0 or 1. */
int pn_exact_sign(const pn_exact_sum *sum);

/* The sum's leading 63 bits. */
pn_number pn_exact_number(const pn_exact_sum *sum);

#endif
