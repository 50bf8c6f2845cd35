/* Finds the decimals that doubles were read from. Two decimals of at most 15 digits never give the
 * same double, so if there is one, it is the one that Python prints. */
#ifndef SHORT_DECIMALS_H
#define SHORT_DECIMALS_H

#include <pannier.h>
#include <stdbool.h>

/* Returns false if some number is not finite, or needs more digits. */
bool find_short_decimals(const double *reals, size_t n, pannier_decimal *decimals);

#endif
