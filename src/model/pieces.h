/* The binary decomposition of a bounded knapsack (Martello and Toth, 1990): any number of copies
 * from 0 to `units`, as a choice among a few 0/1 pieces.
 *
 * With 2^k <= units < 2^(k+1), the pieces hold 1, 2, ..., 2^(k-1) copies, and the remaining
 * units - (2^k - 1). The powers give every number below 2^k, and the remainder, which is at most
 * 2^k, moves that range up to end at `units`. */
#ifndef PN_MODEL_PIECES_H
#define PN_MODEL_PIECES_H

#include "runtime/integer.h"

static inline size_t pn_piece_count(int64_t units) {
    return units > 0 ? (size_t)(64 - __builtin_clzll((uint64_t)units)) : 0;
}

/* The copies in a piece: the remainder, then the powers of two downwards. Taking each piece that
 * fits, in this order, takes as many copies as fit. */
static inline int64_t pn_piece(int64_t units, size_t index) {
    assert(index < pn_piece_count(units));
    int64_t power = INT64_C(1) << (pn_piece_count(units) - 1 - index);
    return index > 0 ? power : units - (power - 1);
}

#endif
