/* Stores a column's numbers as integers in one unit, and widens them to decimals when that
 * fails. */
#include "cli/instance/column.h"

#include "cli/instance/growth.h"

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

static void grow(number_column *c) {
    assert(c->numbers || c->length == 0);
    size_t bytes = room_beyond(column_bytes(c) + column_entry_bytes(c));
    c->numbers = move_to_larger(c->numbers, column_bytes(c), bytes);
    c->room = bytes / column_entry_bytes(c);
}

static void widen(number_column *c) {
    number_column wide = {.length = c->length, .room = c->length + 1, .wide = true};
    pannier_decimal *decimals = wide.numbers = g_new(pannier_decimal, wide.room);
    for (size_t i = 0; i < c->length; i++) {
        pannier_decimal number = column_at(c, i);
        for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
            number.digits /= 10;
        decimals[i] = number;
    }
    column_clear(c);
    *c = wide;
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
        c->bits |= magnitude(((int64_t *)c->numbers)[i] *= factor);
    c->exponent = exponent;
}

/* Stores a number as an integer if it can be one in the column's unit. */
static inline bool add_integer(number_column *c, pannier_decimal number) {
    int64_t digits = number.digits;
    if (c->wide || c->length == c->room ||
        !((c->exponent == 0 && is_whole(number)) ||
          (in_unit(number, c->exponent, &digits) && magnitude(digits) >> SMALL_BITS == 0)))
        return false;
    c->bits |= magnitude(digits);
    ((int64_t *)c->numbers)[c->length++] = digits;
    return true;
}

/* Adds a number that needs more room, a finer unit or decimals. */
G_GNUC_NO_INLINE static void adapt_and_add(number_column *c, pannier_decimal number) {
    if (c->length == c->room)
        grow(c);
    if (!c->wide && number.exponent < c->exponent)
        refine(c, number.exponent);
    if (add_integer(c, number))
        return;
    if (!c->wide)
        widen(c);
    ((pannier_decimal *)c->numbers)[c->length++] = number;
}

void column_add(number_column *c, pannier_decimal number) {
    if (!add_integer(c, number))
        adapt_and_add(c, number);
}

void column_zero(number_column *c, size_t i) {
    assert(i < c->length);
    memset((char *)c->numbers + i * column_entry_bytes(c), 0, column_entry_bytes(c));
}

void column_drop(number_column *c, const uint8_t *dropped) {
    char *entries = c->numbers;
    size_t size = column_entry_bytes(c);
    size_t kept = 0;
    for (size_t i = 0; i < c->length; kept += !dropped[i++])
        memmove(entries + kept * size, entries + i * size, size);
    c->length = kept;
}

void column_clear(number_column *c) {
    g_free(c->numbers);
    *c = (number_column){0};
}

void column_match(number_column *c, pannier_decimal limit, bool scaled) {
    int64_t digits = 0;
    if (!c->numbers) /* The library takes a NULL array for a missing one. */
        grow(c);
    if (!c->wide && !(c->exponent == 0 && is_whole(limit)) &&
        !(scaled && c->bits >> SMALL_BITS == 0 && in_unit(limit, c->exponent, &digits)))
        widen(c);
}

pannier_number column_limit(const number_column *c, pannier_decimal limit) {
    int64_t digits = 0;
    return !c->wide && in_unit(limit, c->exponent, &digits) ? (pannier_number){.whole = digits}
                                                            : (pannier_number){.decimal = limit};
}
