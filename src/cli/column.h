/* A number for each item. It takes half the memory for as long as all are whole. */
#ifndef CLI_COLUMN_H
#define CLI_COLUMN_H

#include <glib.h>
#include <pannier.h>
#include <stdbool.h>

/* Zero is an empty one. At most one of the arrays is set. */
typedef struct column {
    int64_t *wholes;
    pannier_decimal *decimals;
    size_t length, room;
} column;

static inline bool is_whole(pannier_decimal number) {
    return number.exponent == 0 && !number.truncated;
}

static inline pannier_decimal column_at(const column *c, size_t i) {
    return c->decimals ? c->decimals[i] : (pannier_decimal){c->wholes[i]};
}

static inline size_t column_bytes(const column *c) {
    return c->length * (c->decimals ? sizeof *c->decimals : sizeof *c->wholes);
}

void column_set(column *c, size_t i, pannier_decimal number);
void column_add(column *c, pannier_decimal number);
void column_remove(column *c, size_t i);

/* Makes it an array of decimals, or of integers if `whole` and all its numbers are. */
void column_recast(column *c, bool whole);
void column_clear(column *c);

#endif
