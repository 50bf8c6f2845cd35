/* Finds the short decimal of each double. It first tries as many decimal places as the earlier
 * numbers had, and otherwise has Python print the double. */
#include <Python.h>

#include "short_decimals.h"

#include <math.h>
#include <string.h>

enum { MOST_PLACES = 22 /* Up to here, a power of ten is an exact double. */ };

static const double TOO_LONG = 1e15;

static bool read_printed(double real, pannier_decimal *decimal) {
    char *text = PyOS_double_to_string(real, 'r', 0, 0, NULL);
    bool read = text && pannier_decimal_parse(text, strlen(text), decimal) == PANNIER_OK;
    PyMem_Free(text);
    int64_t digits = read ? decimal->digits : 0;
    while (digits != 0 && digits % 10 == 0)
        digits /= 10;
    return read && fabs((double)digits) < TOO_LONG;
}

/* The digits and the scale are exact, so their quotient is the double nearest to that decimal. */
bool find_short_decimals(const double *reals, size_t n, pannier_decimal *decimals) {
    int32_t places = 0;
    double scale = 1;
    for (size_t i = 0; i < n; i++) {
        double digits = nearbyint(reals[i] * scale);
        if (fabs(digits) < TOO_LONG && digits / scale == reals[i]) {
            decimals[i] = (pannier_decimal){.digits = (int64_t)digits, .exponent = -places};
            for (; decimals[i].exponent < 0 && decimals[i].digits % 10 == 0; decimals[i].exponent++)
                decimals[i].digits /= 10;
            continue;
        }
        if (!read_printed(reals[i], &decimals[i]))
            return false;
        for (; - decimals[i].exponent <= MOST_PLACES && places < -decimals[i].exponent; places++)
            scale *= 10;
    }
    return true;
}
