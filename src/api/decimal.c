/* pannier_decimal_parse: reads a decimal number exactly, in any locale. Digits that do not fit 63
 * bits are dropped, and the number is marked as truncated if any of them is not 0. */
#include "api/number.h"

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static bool take_sign(const char **at, const char *end) {
    bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative;
}

static bool take_exponent(const char **at, const char *end, int64_t *exponent) {
    if (*at == end || (**at != 'e' && **at != 'E'))
        return true;
    ++*at;
    bool negative = take_sign(at, end);
    int64_t size = 0;
    if (!is_digit(*at, end))
        return false;
    for (; is_digit(*at, end); ++*at)
        size = pn_min(size * 10 + (**at - '0'), INT32_MAX);
    *exponent += negative ? -size : size;
    return true;
}

pannier_error pannier_decimal_parse(const char *text, size_t length, pannier_decimal *number) {
    if (!text || !number)
        return PANNIER_ERROR_ARGUMENT;
    const char *end = text + length;
    bool negative = take_sign(&text, end);
    int64_t digits = 0;
    int64_t exponent = 0;
    bool any = false;
    bool point = false;
    bool full = false;
    bool truncated = false;
    for (; is_digit(text, end) || (!point && text < end && *text == '.'); text++) {
        if (*text == '.') {
            point = true;
            continue;
        }
        int digit = *text - '0';
        any = true;
        full = full || digits > (INT64_MAX - digit) / 10;
        truncated = truncated || (full && digit != 0);
        digits = full ? digits : digits * 10 + digit;
        exponent += (int)full - (int)point;
    }
    if (!any || !take_exponent(&text, end, &exponent) || text != end)
        return PANNIER_ERROR_ARGUMENT;
    for (; exponent < 0 && digits != 0 && digits % 10 == 0 && !truncated; exponent++)
        digits /= 10;
    if (digits == 0)
        exponent = 0;
    if (exponent > PN_MOST_EXPONENT || exponent < -PN_MOST_EXPONENT)
        return PANNIER_ERROR_ARGUMENT;
    *number = (pannier_decimal){negative ? -digits : digits, (int32_t)exponent, truncated};
    return PANNIER_OK;
}
