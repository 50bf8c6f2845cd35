/* Adds up numbers with no rounding at all: a long accumulator (Kulisch), whose limbs cover every
 * exponent, and whose carries wait until the end. */
#ifndef PN_EXACT_H
#define PN_EXACT_H

#include "api/number.h"

enum { PN_DECIMAL_PLACES = 9, PN_LIMBS = 2 * PN_MOST_EXPONENT / PN_DECIMAL_PLACES + 5 };

typedef struct pn_exact_sum {
    int radix, places;
    int64_t base;
    pn_wide limbs[PN_LIMBS]; /* 2^31 numbers each add less than 2^30 * 2^63 to one */
} pn_exact_sum;

void pn_exact_begin(pn_exact_sum *sum, int radix);

/* Adds the most that the product can be, whatever digits have been truncated. */
void pn_exact_add(pn_exact_sum *sum, pn_number number, int64_t times);

/* -1, 0 or 1. */
int pn_exact_sign(const pn_exact_sum *sum);

#endif
