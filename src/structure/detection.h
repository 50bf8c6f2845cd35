/* Looks for structure in a sample of 48 weights, in a time that does not grow with the number of
 * items. It only proposes: every technique that it leads to is sound whatever the numbers are.
 *
 * - A modulus is sought among the common divisors of the differences within triples of weights.
 *   Three weights with one remainder by m have differences that m divides.
 * - A near divisor is sought among fractions of that modulus, powers of 2 and 10, and fractions of
 *   a light weight. The one whose multiples lie nearest to the weights wins.
 * - Clusters, ties and a wide range of magnitudes are counted directly. */
#ifndef PN_STRUCTURE_DETECTION_H
#define PN_STRUCTURE_DETECTION_H

#include "bound/multipliers.h"

typedef struct pn_structure {
    int64_t modulus;      /* most weights leave one of a few remainders by it; or 0 */
    int64_t near_divisor; /* most weights are close to its multiples; or 0 */
    bool clustered;       /* most weights are close to a few others */
    bool tied;            /* many items have no reduced cost */
    bool tiny_gap;        /* beside the break item's value; the caller sets this */
    bool varied;          /* the weights span many magnitudes */
    bool numerous;        /* a pass over the items takes long */
    bool repeated;        /* many weights are the same as another */
    bool in_pieces;       /* many items stand for several copies; the rest is about single ones */
} pn_structure;

pn_structure pn_find_structure(const pn_subproblem *sub, const pn_multipliers *multipliers,
                               int64_t break_weight);

/* The modulus alone, or 0, for weights of either sign whose differences fit 64 bits. It accepts as
 * few as three different weights, so what it finds may be chance. */
int64_t pn_find_modulus(const int64_t *weights, size_t n);

/* The modulus or else the near divisor of the weights without their signs; or 0. It too may be
 * chance. */
int64_t pn_find_divisor(const int64_t *weights, size_t n);

/* The nearest whole multiple, as a quotient. */
static inline int64_t pn_quotient(int64_t weight, int64_t divisor) {
    return weight / divisor + (weight % divisor > divisor / 2);
}

#endif
