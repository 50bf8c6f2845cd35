/* Stores a column's numbers as integers in one unit, and widens them to decimals when that
 * fails. */
#include "cli/instance/column.h"

#include <string.h>

/* There are at most 2^26 items, so integers below 2^36 total less than 2^62. Scaling to a finer
 * unit must keep to that, since the library refuses integers that overflow but rounds decimals. */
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

/* The library takes a NULL array for a missing one, so even an empty column has room. */
static GArray *new_array(size_t entry_bytes, size_t room) {
    return g_array_sized_new(false, false, (unsigned)entry_bytes, (unsigned)room + 1);
}

static void widen(number_column *c) {
    GArray *decimals = new_array(sizeof(pannier_decimal), column_length(c));
    for (size_t i = 0; i < column_length(c); i++) {
        pannier_decimal number = column_at(c, i);
        for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
            number.digits /= 10;
        g_array_append_val(decimals, number);
    }
    column_clear(c);
    *c = (number_column){.numbers = decimals, .wide = true};
}

/* Moves to the finer unit 10^exponent, if the integers stay small in it. */
static void refine(number_column *c, int32_t exponent) {
    assert(!c->wide && exponent < c->exponent);
    if (exponent < -MOST_DECIMALS)
        return;
    int64_t factor = power_of_ten(c->exponent - exponent);
    if (c->bits > (UINT64_C(1) << SMALL_BITS) / (uint64_t)factor)
        return;
    c->bits = 0;
    for (size_t i = 0; i < column_length(c); i++)
        c->bits |= magnitude(g_array_index(c->numbers, int64_t, i) *= factor);
    c->exponent = exponent;
}

void column_add(number_column *c, pannier_decimal number) {
    int64_t digits = number.digits;
    if (!c->numbers)
        c->numbers = new_array(sizeof digits, 0);
    if (!c->wide && number.exponent < c->exponent)
        refine(c, number.exponent);
    bool whole = c->exponent == 0 && is_whole(number);
    if (!c->wide && (whole || (in_unit(number, c->exponent, &digits) &&
                               magnitude(digits) >> SMALL_BITS == 0))) {
        c->bits |= magnitude(digits);
        g_array_append_val(c->numbers, digits);
        return;
    }
    if (!c->wide)
        widen(c);
    g_array_append_val(c->numbers, number);
}

void column_zero(number_column *c, size_t i) {
    assert(i < column_length(c));
    size_t size = g_array_get_element_size(c->numbers);
    memset(c->numbers->data + i * size, 0, size);
}

void column_drop(number_column *c, const uint8_t *dropped) {
    if (!c->numbers)
        return;
    size_t size = g_array_get_element_size(c->numbers);
    unsigned kept = 0;
    for (size_t i = 0; i < c->numbers->len; kept += !dropped[i++])
        memmove(c->numbers->data + kept * size, c->numbers->data + i * size, size);
    g_array_set_size(c->numbers, kept);
}

void column_clear(number_column *c) {
    g_clear_pointer(&c->numbers, g_array_unref);
    *c = (number_column){0};
}

void column_match(number_column *c, pannier_decimal limit, bool scaled) {
    int64_t digits = 0;
    if (!c->numbers)
        c->numbers = new_array(sizeof digits, 0);
    if (!c->wide && !(c->exponent == 0 && is_whole(limit)) &&
        !(scaled && c->bits >> SMALL_BITS == 0 && in_unit(limit, c->exponent, &digits)))
        widen(c);
}

pannier_number column_limit(const number_column *c, pannier_decimal limit) {
    int64_t digits = 0;
    return !c->wide && in_unit(limit, c->exponent, &digits) ? (pannier_number){.whole = digits}
                                                            : (pannier_number){.decimal = limit};
}
