/* Sets of a tree's binary variables, with a bit for each, and the selections that they stand for.
 */
#ifndef PN_TREE_BINARY_SETS_H
#define PN_TREE_BINARY_SETS_H

#include "tree/binaries.h"

/* There is always a spare bit at the end, which no set has. */
static inline size_t pn_set_words(const pn_binaries *binaries) { return binaries->count / 64 + 1; }

static inline bool pn_has(const uint64_t *set, size_t k) { return set[k / 64] >> k % 64 & 1; }
static inline void pn_toggle(uint64_t *set, size_t k) { set[k / 64] ^= UINT64_C(1) << k % 64; }

/* The first member from k on, or the number of variables. */
static inline size_t pn_next_in(const pn_binaries *binaries, const uint64_t *set, size_t k) {
    size_t word = k / 64;
    uint64_t bits = set[word] & UINT64_MAX << k % 64;
    while (bits == 0 && ++word < pn_set_words(binaries))
        bits = set[word];
    return bits ? word * 64 + (size_t)__builtin_ctzll(bits) : binaries->count;
}

/* PN_NOTHING if the set stands for a selection. Otherwise a variable to branch on: a head that a
 * piece lacks, or one of two members from different flips of a group, an unfixed one if it can. */
uint32_t pn_conflict_in_set(const pn_binaries *binaries, const uint64_t *set,
                            const uint64_t *unfixed);

/* For a set with no conflict: what it adds to the base's value if the selection is feasible, and
 * else -PN_INFINITY. */
pn_wide pn_value_of_set(const pn_binaries *binaries, const uint64_t *set);

/* Writes the flips of such a set, and returns how many, which is no more than it has members. */
size_t pn_flips_of_set(const pn_binaries *binaries, const uint64_t *set, pn_assignment *flips);

#endif
