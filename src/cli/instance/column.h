/* A number for each item. It takes half the memory for as long as all are whole, or are small and
 * have few decimals: it then holds integers in one unit. */
#ifndef CLI_INSTANCE_COLUMN_H
#define CLI_INSTANCE_COLUMN_H

#include "cli/instance/buffer.h"

#include <pannier.h>
#include <stdbool.h>

/* Zero is an empty one. */
typedef struct number_column {
    buffer store; /* of pannier_decimal if it is wide, else of int64_t */
    size_t length;
    bool wide;
    int32_t exponent; /* of the unit */
    uint64_t bits;    /* that any integer's magnitude has */
} number_column;

static inline bool is_whole(pannier_decimal number) {
    return number.exponent == 0 && !number.truncated;
}

static inline const int64_t *column_integers(const number_column *c) {
    return c->wide ? NULL : c->store.at;
}
static inline const pannier_decimal *column_decimals(const number_column *c) {
    return c->wide ? c->store.at : NULL;
}

static inline pannier_decimal column_at(const number_column *c, size_t i) {
    return c->wide ? ((pannier_decimal *)c->store.at)[i]
                   : (pannier_decimal){((int64_t *)c->store.at)[i], c->exponent};
}

static inline size_t column_bytes(const number_column *c) {
    return c->length * (c->wide ? sizeof(pannier_decimal) : sizeof(int64_t));
}

void column_add(number_column *c, pannier_decimal number);
void column_zero(number_column *c, size_t i);

/* Removes the numbers whose flags are set. */
void column_drop(number_column *c, const uint8_t *dropped);

void column_clear(number_column *c);

/* Widens it, unless it and a limit on its total are whole numbers, or, if they may be `scaled`, are
 * whole in its unit. */
void column_match(number_column *c, pannier_decimal limit, bool scaled);

/* A limit that it has been matched with, as the library takes it. */
pannier_number column_limit(const number_column *c, pannier_decimal limit);

#endif
