/* A column of numbers, one for each item. While all of them are whole, or are small and have few
 * decimals, it stores integers in one unit. That takes half the memory of decimals, and the library
 * reads integers faster. Any other number widens the whole column to decimals. */
#ifndef CLI_INSTANCE_COLUMN_H
#define CLI_INSTANCE_COLUMN_H

#include <assert.h>
#include <glib.h>
#include <pannier.h>
#include <stdbool.h>

/* A zeroed struct is an empty column. */
typedef struct number_column {
    void *numbers;       /* pannier_decimal if it is wide, otherwise int64_t; NULL at first */
    size_t length, room; /* in entries */
    bool wide;
    int32_t exponent; /* The unit of the integers is 10^exponent. */
    uint64_t bits;    /* the bitwise OR of their magnitudes */
} number_column;

static inline bool is_whole(pannier_decimal number) {
    return number.exponent == 0 && !number.truncated;
}

/* Whether an excluded row may keep this number. The rules that clash are then found with it, so
 * they name the exclusion where that is a cause. A longer number could force its column to be
 * rounded, or its total to overflow. */
static inline bool is_short(pannier_decimal number) {
    const int64_t most_digits = INT64_C(10000000000000);
    return !number.truncated && number.exponent >= -4 && number.exponent <= 0 &&
           number.digits > -most_digits && number.digits < most_digits;
}

static inline size_t column_length(const number_column *c) { return c->length; }

/* One of these two is NULL. Call column_match first if the column may be empty. */
static inline const int64_t *column_integers(const number_column *c) {
    return c->wide ? NULL : c->numbers;
}
static inline const pannier_decimal *column_decimals(const number_column *c) {
    return c->wide ? c->numbers : NULL;
}

static inline pannier_decimal column_at(const number_column *c, size_t i) {
    assert(i < c->length);
    return c->wide ? column_decimals(c)[i]
                   : (pannier_decimal){.digits = column_integers(c)[i], .exponent = c->exponent};
}

static inline size_t column_entry_bytes(const number_column *c) {
    return c->wide ? sizeof(pannier_decimal) : sizeof(int64_t);
}
static inline size_t column_bytes(const number_column *c) {
    return c->length * column_entry_bytes(c);
}

void column_add(number_column *c, pannier_decimal number);
void column_zero(number_column *c, size_t i);

/* Removes each number i for which dropped[i] is set. */
void column_drop(number_column *c, const uint8_t *dropped);

/* Frees the numbers, and leaves the column empty. */
void column_clear(number_column *c);

/* Gives the column a type that also holds a limit on its total. It stays integer if its numbers and
 * the limit are whole, or, where `scaled` allows another unit than 1, whole in its unit. */
void column_match(number_column *c, pannier_decimal limit, bool scaled);

/* Converts a limit that the column has been matched with to the column's type. */
pannier_number column_limit(const number_column *c, pannier_decimal limit);

#endif
