/* The copies of items that a model leaves free to take, sorted for finding a few with a given total
 * weight.
 *
 * Amounts of money often leave one remainder by some modulus: most are whole, or end in 99. Those
 * are the regular copies, and the rest are outliers. Any k regular copies total k remainder modulo
 * the modulus, so the outliers alone must make up the difference. */
#ifndef PN_STRUCTURE_FREE_COPIES_H
#define PN_STRUCTURE_FREE_COPIES_H

#include "model/model.h"

enum { PN_MOST_TAKEN = 24 /* copies in a selection, beyond those that the groups require */ };

typedef struct pn_free_copy {
    int64_t weight;
    uint32_t item, group;
    bool regular;
} pn_free_copy;

typedef struct pn_free_copies {
    pn_run *run;
    /* The outliers and then the regular ones, each by descending weight. An item's copies are
     * adjacent, and at most PN_MOST_TAKEN. */
    pn_free_copy *list;
    size_t count, outliers;
    bool partial;               /* some outlier has more copies than are listed */
    int64_t modulus, remainder; /* 1 and 0 if it has found none */
    uint64_t *prefix_sums;      /* of the weights, modulo 2^64 */
} pn_free_copies;

/* The weights are those of the first constraint, whose size is at most INT64_MAX / 8. False if
 * memory runs out or the run halts; end them either way. */
bool pn_list_free_copies(const pn_model *model, pn_free_copies *copies);
void pn_free_copies_end(pn_free_copies *copies);

/* False only if the remainders show that no number of copies totals from high - width to high. */
bool pn_may_have_remainder(const pn_free_copies *copies, int64_t high, int64_t width);

/* The total weight of `count` copies from a place on. */
static inline int64_t pn_sum_from(const pn_free_copies *copies, size_t place, size_t count) {
    assert(place + count <= copies->count);
    return (int64_t)(copies->prefix_sums[place + count] - copies->prefix_sums[place]);
}

#endif
