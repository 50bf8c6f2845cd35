/* Bloom filters (Bloom, 1970), each with one hash function, of the sums of k regular copies for a
 * few small k. A search for an exact total asks them whether its last k copies can exist, and so
 * meets those in the middle. */
#ifndef PN_STRUCTURE_SUM_FILTERS_H
#define PN_STRUCTURE_SUM_FILTERS_H

#include "structure/free_copies.h"

enum { PN_FILTERS = 6 };

typedef struct pn_sum_filter {
    uint64_t *words; /* a bit for each hash; NULL if the filter has not been made */
    int hash_bits;
} pn_sum_filter;

typedef struct pn_sum_filters {
    pn_sum_filter of_count[PN_FILTERS];
} pn_sum_filters;

/* Fills in zeroed filters: that of single copies, and those with no more sums than the work, as far
 * as memory allows. False if the run halts; end them either way. */
bool pn_make_sum_filters(const pn_free_copies *copies, double work, pn_sum_filters *filters);
void pn_sum_filters_end(pn_run *run, pn_sum_filters *filters);

static inline uint64_t pn_hash_sum(const pn_sum_filter *filter, int64_t sum) {
    return (uint64_t)sum * UINT64_C(0x9e3779b97f4a7c15) >> (64 - filter->hash_bits);
}

/* False only if no `count` regular copies have this sum. */
static inline bool pn_may_be_a_sum(const pn_sum_filters *filters, size_t count, int64_t sum) {
    if (count >= PN_FILTERS || !filters->of_count[count].words)
        return true;
    uint64_t hash = pn_hash_sum(&filters->of_count[count], sum);
    return filters->of_count[count].words[hash / 64] >> hash % 64 & 1;
}

#endif
