/* The copies that a model leaves free to take, arranged for finding a few with a given total.
 */
#ifndef PN_STRUCTURE_SUM_FILTERS_H
#define PN_STRUCTURE_SUM_FILTERS_H

#include "model/model.h"

enum { PN_MOST_TAKEN = 24, PN_FILTERS = 6 };

typedef struct pn_copy_of {
    int64_t weight;
    uint32_t item, group;
    bool regular;
} pn_copy_of;

/* A bit for the hash of each sum of some number of regular copies. */
typedef struct pn_sum_filter {
    uint64_t *words;
    int bits; /* of a hash */
} pn_sum_filter;

typedef struct pn_amounts {
    pn_run *run;
    /* Most weights may leave one remainder by a modulus. The strays, which do not, come first. Each
     * kind descends, and has at most PN_MOST_TAKEN copies of an item, as neighbours. */
    pn_copy_of *copies;
    size_t count, stray_count;
    bool partial; /* some stray has more copies than are here */
    int64_t modulus, remainder;
    uint64_t *sums;                    /* of the copies before each place */
    pn_sum_filter filters[PN_FILTERS]; /* by the number of copies; some are missing */
} pn_amounts;

/* Makes the filters that take a share of the work. The weights' size is within INT64_MAX / 8. False
 * if memory runs out or the run halts; end it either way. */
bool pn_list_amounts(const pn_model *c, double work, pn_amounts *amounts);
void pn_amounts_end(pn_amounts *amounts);

/* False only if no number of copies has a sum from `high - width` to `high`, by its remainder. It
 * knows nothing where copies have been left out. */
bool pn_may_have_remainder(const pn_amounts *a, int64_t high, int64_t width);

static inline int64_t pn_sum_from(const pn_amounts *a, size_t place, size_t count) {
    return (int64_t)(a->sums[place + count] - a->sums[place]);
}

static inline uint64_t pn_hash_sum(const pn_sum_filter *filter, int64_t sum) {
    return (uint64_t)sum * UINT64_C(0x9e3779b97f4a7c15) >> (64 - filter->bits);
}

/* False only if no regular copies of this number have the sum. */
static inline bool pn_may_be_a_sum(const pn_amounts *a, size_t count, int64_t sum) {
    if (count >= PN_FILTERS || !a->filters[count].words)
        return true;
    uint64_t hash = pn_hash_sum(&a->filters[count], sum);
    return a->filters[count].words[hash / 64] >> hash % 64 & 1;
}

#endif
