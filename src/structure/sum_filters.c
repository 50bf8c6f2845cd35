/* Sizes each filter by its number of sums, and enumerates them. */
#include "structure/sum_filters.h"

#include "runtime/workspace.h"

/* A filter has over 2^SPARE_BITS bits for each sum, so it passes under 1 in 16 of other numbers. */
enum { SPARE_BITS = 4 };

static size_t word_count(const pn_sum_filter *filter) {
    return (size_t)1 << filter->hash_bits >> 6;
}

/* Adds `sum` plus each sum of `count` copies from a place on. */
static void add_sums(const pn_free_copies *copies, pn_sum_filter *filter, size_t from, size_t count,
                     int64_t sum) {
    if (count == 1) {
        for (size_t i = from; i < copies->count; i++) {
            uint64_t hash = pn_hash_sum(filter, sum + copies->list[i].weight);
            filter->words[hash / 64] |= UINT64_C(1) << hash % 64;
        }
        return;
    }
    for (size_t i = from; i < copies->count && !(count > 2 && pn_stopped(copies->run)); i++)
        add_sums(copies, filter, i + 1, count - 1, sum + copies->list[i].weight);
}

bool pn_make_sum_filters(const pn_free_copies *copies, double work, pn_sum_filters *filters) {
    pn_run *run = copies->run;
    size_t regular = copies->count - copies->outliers;
    double sums = 1; /* the binomial coefficient (regular, count) */
    for (size_t count = 1; count < PN_FILTERS && count <= regular; count++) {
        pn_sum_filter *filter = &filters->of_count[count];
        sums *= (double)(regular - count + 1) / (double)count;
        if (count > 1 && (sums > work || sums > (double)pn_tuning.filtered_sums))
            break;
        filter->hash_bits = (int)pn_max(pn_bit_length((pn_wide)sums) + SPARE_BITS, 6);
        if (!PN_NEW(run, filter->words, word_count(filter)))
            break;
        if (pn_clear(run, filter->words, word_count(filter) * sizeof *filter->words))
            add_sums(copies, filter, copies->outliers, count, 0);
    }
    return !run->halted;
}

void pn_sum_filters_end(pn_run *run, pn_sum_filters *filters) {
    for (size_t count = 0; count < PN_FILTERS; count++)
        PN_DELETE(run, filters->of_count[count].words, word_count(&filters->of_count[count]));
}
