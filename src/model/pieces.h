/* Any number of copies from 0 to `units`, as a choice among a few 0/1 pieces. */
#ifndef PN_MODEL_PIECES_H
#define PN_MODEL_PIECES_H

#include "runtime/integer.h"

static inline size_t pn_piece_count(int64_t units) {
    return units > 0 ? (size_t)(64 - __builtin_clzll((uint64_t)units)) : 0;
}

/* The copies in a piece: the remainder, then the powers of two downwards. Taking each piece that
 * fits, in this order, takes as many copies as fit. */
static inline int64_t pn_piece(int64_t units, size_t index) {
    int64_t power = INT64_C(1) << (pn_piece_count(units) - 1 - index);
    return index > 0 ? power : units - (power - 1);
}

#endif
