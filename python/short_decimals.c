/* Finds the short decimal of each double. It first tries as many decimal places as the earlier
 * numbers had, and otherwise has Python print the double. */
#include <Python.h>

#include "short_decimals.h"

#include <math.h>
#include <string.h>

enum { MOST_PLACES = 22 /* Up to here, a power of ten is an exact double. */ };

static const double TOO_LONG = 1e15;

bool find_printed_decimal(double real, pannier_decimal *decimal) {
    char *text = PyOS_double_to_string(real, 'r', 0, 0, NULL);
    bool read = text && pannier_decimal_parse(text, strlen(text), decimal) == PANNIER_OK;
    PyMem_Free(text);
    return read;
}

static bool is_short(int64_t digits) {
    while (digits != 0 && digits % 10 == 0)
        digits /= 10;
    return fabs((double)digits) < TOO_LONG;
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
        if (!find_printed_decimal(reals[i], &decimals[i]) || !is_short(decimals[i].digits))
            return false;
        for (; - decimals[i].exponent <= MOST_PLACES && places < -decimals[i].exponent; places++)
            scale *= 10;
    }
    return true;
}

/* The double nearest to a narrow float that is not whole, rounded to `length` digits; or to none
 * after the point, if it has more than that before it. NaN if Python fails to print it.
 *
 * The float has at most 24 bits and 5^12 < 2^29, so its product with a scale up to 10^12 is exact.
 */
static double rounded_to(double narrow, int length) {
    double least = 1; /* number with that many digits */
    for (int i = 1; i < length; i++)
        least *= 10;
    for (int64_t scale = 1; scale <= 1000000000000; scale *= 10)
        if (fabs(narrow) * (double)scale >= least)
            return nearbyint(narrow * (double)scale) / (double)scale;
    char *text = PyOS_double_to_string(narrow, 'g', length, 0, NULL);
    double rounded = text ? PyOS_string_to_double(text, NULL, NULL) : NAN;
    PyMem_Free(text);
    return rounded;
}

/* The nearest float of that width. A float16 has 11 bits, of which the last is at least 2^-24. */
static double narrowed(double wide, size_t width) {
    if (width == 4)
        return (float)wide;
    double unit = fmax(exp2(logb(wide) - 10), 0x1p-24);
    return nearbyint(wide / unit) * unit;
}

bool widen_as_printed(const double *narrow, size_t n, size_t width, double *wide) {
    int longest = width == 4 ? 7 : 4;
    for (size_t i = 0; i < n; i++) {
        wide[i] = narrow[i];
        if (narrow[i] == floor(narrow[i]))
            continue;
        int length = longest - 1;
        do {
            if (length > longest || PyErr_Occurred())
                return false;
            wide[i] = rounded_to(narrow[i], length++);
        } while (narrowed(wide[i], width) != narrow[i]);
    }
    return true;
}
