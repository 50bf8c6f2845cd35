/* Numbers as people write them: $1,234.50, 1.234,50 €, (12), 1 234, 1.5E+3. */
#ifndef CLI_TEXT_NUMERAL_H
#define CLI_TEXT_NUMERAL_H

#include "cli/text/slice.h"

#include <pannier.h>

enum { NUMERAL_BYTES = 64, PLAIN_DIGITS = 18 };

typedef struct numeral {
    pannier_decimal number;
    char mark;         /* the decimal mark that it proves, or 0 */
    char doubt;        /* the ambiguous mark in 1,234 or 1.234, taken as decimal; or 0 */
    bool sized;        /* It had a unit such as M. */
    char currency[16]; /* the currency's sign or code, or "" */
} numeral;

/* Reads a number from UTF-8 text. `mark` is the decimal mark, or 0 if it is not known. */
bool numeral_read(const char *text, size_t length, char mark, numeral *read);

/* Reads the most common case, which is nothing but a few digits. */
static inline bool numeral_read_digits(slice text, pannier_decimal *number) {
    int64_t digits = 0;
    if (text.length == 0 || text.length > PLAIN_DIGITS)
        return false;
    for (const char *at = text.at; at < text.at + text.length; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit > 9)
            return false;
        digits = 10 * digits + digit;
    }
    *number = (pannier_decimal){.digits = digits};
    return true;
}

/* Reads a number with a percent sign. The sign is dropped, so 5% gives 5. */
bool numeral_read_percent(slice text, char mark, numeral *read);

/* Reads a size as du -h writes it: 700M or 1.5GiB, in powers of 1024. */
bool numeral_read_size(slice text, char mark, numeral *read);

/* Says why a text cannot be read, with a phrase such as "is not a number". */
const char *numeral_fault(slice text);

/* Computes a * b * 10^shift. Returns false if a or b was truncated, or the product is out of
 * range. */
bool numeral_multiply(pannier_decimal a, pannier_decimal b, int32_t shift,
                      pannier_decimal *product);

/* Computes a - b, and fails likewise. */
bool numeral_subtract(pannier_decimal a, pannier_decimal b, pannier_decimal *difference);

/* Reads a number of copies, which is whole or a word such as "unlimited". */
bool numeral_read_count(const char *text, size_t length, char mark, int64_t *count);

/* Writes digits * 10^exponent exactly, as JSON would take it, and returns `text`. */
char *numeral_write(char text[NUMERAL_BYTES], int64_t digits, int32_t exponent);

long double numeral_to_long_double(pannier_decimal number);

/* This is faster than numeral_to_long_double, and less exact. */
static inline double numeral_to_double(pannier_decimal number) {
    static const double units[] = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6};
    return (unsigned)-number.exponent < G_N_ELEMENTS(units)
               ? (double)number.digits * units[-number.exponent]
               : (double)numeral_to_long_double(number);
}

#endif
