/* Stores numbers as integers in one unit for as long as it can. */
#include "cli/instance/column.h"

#include <glib.h>
#include <string.h>

/* With at most 2^26 items, no total of small integers overflows, where decimals would be rounded.
 */
enum { MOST_DECIMALS = 9, MOST_SHIFT = 18, SMALL_BITS = 36 };

static inline int64_t power_of_ten(int32_t exponent) {
    int64_t power = 1;
    for (; exponent > 0; exponent--)
        power *= 10;
    return power;
}

static uint64_t magnitude(int64_t digits) {
    return digits < 0 ? -(uint64_t)digits : (uint64_t)digits;
}

static inline bool in_unit(pannier_decimal number, int32_t exponent, int64_t *digits) {
    int32_t shift = number.exponent - exponent;
    return !number.truncated && shift >= 0 && shift <= MOST_SHIFT &&
           !__builtin_mul_overflow(number.digits, power_of_ten(shift), digits);
}

static void widen(number_column *c) {
    char *bytes = buffer_reserve(&c->store, (c->length + 1) * sizeof(pannier_decimal));
    for (size_t i = c->length; i-- > 0;) {
        pannier_decimal number = {0, c->exponent};
        memcpy(&number.digits, bytes + i * sizeof(int64_t), sizeof(int64_t));
        for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
            number.digits /= 10;
        memcpy(bytes + i * sizeof number, &number, sizeof number);
    }
    *c = (number_column){c->store, c->length, true};
}

static void refine(number_column *c, int32_t exponent) {
    if (exponent < -MOST_DECIMALS ||
        c->bits > (UINT64_C(1) << SMALL_BITS) / (uint64_t)power_of_ten(c->exponent - exponent))
        return;
    int64_t *integers = c->store.at;
    c->bits = 0;
    for (size_t i = 0; i < c->length; i++)
        c->bits |= magnitude(integers[i] *= power_of_ten(c->exponent - exponent));
    c->exponent = exponent;
}

void column_add(number_column *c, pannier_decimal number) {
    int64_t digits = 0;
    if (!c->wide && number.exponent < c->exponent)
        refine(c, number.exponent);
    if (!c->wide && in_unit(number, c->exponent, &digits) &&
        ((c->exponent == 0 && number.exponent == 0) || magnitude(digits) >> SMALL_BITS == 0)) {
        c->bits |= magnitude(digits);
        ((int64_t *)buffer_reserve(&c->store, (c->length + 1) * sizeof digits))[c->length] = digits;
    } else {
        if (!c->wide)
            widen(c);
        ((pannier_decimal *)buffer_reserve(&c->store, (c->length + 1) * sizeof number))[c->length] =
            number;
    }
    c->length++;
}

static size_t entry_bytes(const number_column *c) {
    return c->wide ? sizeof(pannier_decimal) : sizeof(int64_t);
}

void column_zero(number_column *c, size_t i) {
    memset((char *)c->store.at + i * entry_bytes(c), 0, entry_bytes(c));
}

void column_drop(number_column *c, const uint8_t *dropped) {
    char *at = c->store.at;
    size_t size = entry_bytes(c);
    size_t kept = 0;
    for (size_t i = 0; i < c->length; kept += !dropped[i++])
        memmove(at + kept * size, at + i * size, size);
    c->length = kept;
}

void column_clear(number_column *c) { buffer_clear(&c->store); }

void column_match(number_column *c, pannier_decimal limit, bool scaled) {
    int64_t digits = 0;
    buffer_reserve(&c->store, 1);
    if (!c->wide && !(c->exponent == 0 && is_whole(limit)) &&
        !(scaled && c->bits >> SMALL_BITS == 0 && in_unit(limit, c->exponent, &digits)))
        widen(c);
}

pannier_number column_limit(const number_column *c, pannier_decimal limit) {
    int64_t digits = 0;
    return !c->wide && in_unit(limit, c->exponent, &digits) ? (pannier_number){digits}
                                                            : (pannier_number){.decimal = limit};
}
