/* Activity bounds on every side of a program's constraints at once, for a tree that decides binary
 * variables in a fixed order. Each side is written as sum a[k] x[k] <= b, shifted to fit 16 bits
 * and rounded down, which allows no less, and has one lane of a vector. After deciding the first k,
 *
 *     total <= allowed[k] = b - the sum of min(a[i], 0) over i >= k. */
#ifndef PN_TREE_SIDE_VECTORS_H
#define PN_TREE_SIDE_VECTORS_H

#include "bound/decision_diagram.h"

enum { PN_SIDE_LANES = 8 };
typedef int16_t pn_sides __attribute__((vector_size(PN_SIDE_LANES * sizeof(int16_t))));

typedef struct pn_side_vectors {
    size_t n, width; /* variables, and vectors for each */
    pn_arrays arrays;
    pn_sides *amounts, *allowed; /* [k][vector] */
} pn_side_vectors;

/* In the diagram's order. Sides beyond the first few thousand are left out. False if memory runs
 * out; end them either way. */
bool pn_find_side_vectors(const pn_diagram *diagram, pn_side_vectors *sides);
void pn_side_vectors_end(pn_side_vectors *sides);

/* Writes the totals after taking variable k, and returns whether they are allowed. */
static inline bool pn_take_within_sides(const pn_side_vectors *sides, size_t k,
                                        const pn_sides *before, pn_sides *after) {
    const pn_sides *amounts = sides->amounts + k * sides->width;
    const pn_sides *allowed = sides->allowed + (k + 1) * sides->width;
    union {
        pn_sides lanes;
        uint64_t words[2];
    } excess = {.words = {0, 0}};
    for (size_t i = 0; i < sides->width; i++) {
        after[i] = before[i] + amounts[i];
        excess.lanes |= after[i] > allowed[i];
    }
    return (excess.words[0] | excess.words[1]) == 0;
}

#endif
