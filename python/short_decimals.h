/* Finds the decimals that doubles were read from. Two decimals of at most 15 digits never give the
 * same double, so if there is one, it is the one that Python prints. */
#ifndef SHORT_DECIMALS_H
#define SHORT_DECIMALS_H

#include <pannier.h>
#include <stdbool.h>

/* The decimal that Python prints, however long. Returns false if the double is not finite. */
bool find_printed_decimal(double real, pannier_decimal *decimal);

/* Returns false if some number is not finite, or needs more digits. */
bool find_short_decimals(const double *reals, size_t n, pannier_decimal *decimals);

/* A float32 of 1.1 is 1.100000023841858 as a double. Given floats of `width` bytes, 4 or 2, this
 * finds the doubles that print as they do. Returns false if some number needs over 7 digits, or
 * over 4 for a width of 2. */
bool widen_as_printed(const double *narrow, size_t n, size_t width, double *wide);

#endif
