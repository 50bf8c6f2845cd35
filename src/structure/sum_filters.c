#include "structure/sum_filters.h"

#include "runtime/workspace.h"

#define SORT_NAME(verb) verb##_copies
#define SORT_TYPE pn_copy_of
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->regular != (b)->regular ? (b)->regular                                                   \
     : (a)->weight != (b)->weight ? (a)->weight > (b)->weight                                      \
                                  : (a)->item < (b)->item)
#include "runtime/sort_template.h"

enum {
    REMAINDERS = 1024,
    TRIALS = 16,
    SAMPLE = 64,
    FILTER_BITS = 4 /* 2 to this many bits for each sum */
};

static int64_t sampled(const pn_model *c, uint64_t turn) {
    return c->constraints[0].amounts[(size_t)((pn_uwide)pn_mix(turn + 1) * c->n >> 64)];
}

/* The greatest modulus that a few weights propose, and that half of a sample agrees with. */
static void find_modulus(const pn_model *c, pn_amounts *a) {
    a->modulus = 1;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        int64_t first = sampled(c, 3 * trial);
        int64_t modulus = (int64_t)pn_wide_gcd(sampled(c, 3 * trial + 1) - first,
                                               sampled(c, 3 * trial + 2) - first);
        size_t agreeing = 0;
        for (uint64_t i = 0; i < SAMPLE && modulus > pn_max(a->modulus, 3); i++)
            agreeing += (sampled(c, i) - first) % modulus == 0;
        if (agreeing > SAMPLE / 2) {
            a->modulus = modulus;
            a->remainder = first % modulus;
        }
    }
}

static size_t free_copies(const pn_model *c, size_t group, size_t item) {
    return (size_t)pn_min(pn_most(c, item) - c->exactly_one[group], PN_MOST_TAKEN);
}

static bool list_copies(const pn_model *c, pn_amounts *a) {
    size_t items = 0;
    pn_copy_of *sorted = NULL;
    if (!PN_NEW(c->run, sorted, c->n))
        return false;
    for (uint32_t group = 0; group < c->groups; group++) {
        for (uint32_t i = c->starts[group]; i < c->starts[group + 1]; i++) {
            int64_t weight = c->constraints[0].amounts[i];
            sorted[items++] =
                (pn_copy_of){weight, i, group, (weight - a->remainder) % a->modulus == 0};
            a->count += free_copies(c, group, i);
            a->partial |= !sorted[items - 1].regular && pn_most(c, i) > PN_MOST_TAKEN;
        }
    }
    bool done = sort_copies(c->run, sorted, items) && PN_NEW(c->run, a->copies, a->count) &&
                PN_NEW(c->run, a->sums, a->count + 1);
    for (size_t i = 0, place = 0, sum = 0; i < items && done; i++) {
        a->sums[place] = sum;
        for (size_t k = free_copies(c, sorted[i].group, sorted[i].item); k > 0; k--) {
            a->stray_count += !sorted[i].regular;
            a->copies[place++] = sorted[i];
            a->sums[place] = sum += (uint64_t)sorted[i].weight;
        }
    }
    PN_DELETE(c->run, sorted, c->n);
    return done;
}

static void add_sums(const pn_amounts *a, pn_sum_filter *filter, size_t from, size_t count,
                     int64_t sum) {
    for (size_t i = from; i < a->count && count == 1; i++) {
        uint64_t hash = pn_hash_sum(filter, sum + a->copies[i].weight);
        filter->words[hash / 64] |= UINT64_C(1) << hash % 64;
    }
    for (size_t i = from; i < a->count && count > 1 && !(count > 2 && pn_stopped(a->run)); i++)
        add_sums(a, filter, i + 1, count - 1, sum + a->copies[i].weight);
}

static size_t words_in(const pn_sum_filter *filter) { return (size_t)1 << filter->bits >> 6; }

bool pn_list_amounts(const pn_model *c, double work, pn_amounts *a) {
    *a = (pn_amounts){c->run};
    find_modulus(c, a);
    if (!list_copies(c, a))
        return false;
    double sums = 1;
    size_t regular = a->count - a->stray_count;
    for (size_t count = 1; count < PN_FILTERS && count <= regular && work > 0; count++) {
        pn_sum_filter *filter = &a->filters[count];
        sums *= (double)(regular - count + 1) / (double)count;
        if (count > 1 && (sums > work || sums > (double)pn_tuning.filtered_sums))
            break;
        filter->bits = (int)pn_max(pn_bit_length((pn_wide)sums) + FILTER_BITS, 6);
        if (!PN_NEW(c->run, filter->words, words_in(filter)))
            break;
        if (pn_clear(c->run, filter->words, words_in(filter) * sizeof(uint64_t)))
            add_sums(a, filter, a->stray_count, count, 0);
    }
    return !c->run->halted;
}

bool pn_may_have_remainder(const pn_amounts *a, int64_t high, int64_t width) {
    int64_t modulus = (int64_t)pn_wide_gcd(a->modulus, a->remainder);
    if (a->partial || modulus > REMAINDERS || a->stray_count > REMAINDERS)
        return true;
    uint16_t strays_for[REMAINDERS] = {1}; /* how many first make each, plus 1; or 0 */
    for (size_t i = 0; i < a->stray_count; i++) {
        int64_t step = a->copies[i].weight % modulus + modulus;
        for (int64_t from = 0; from < modulus; from++)
            if (strays_for[from] > 0 && strays_for[from] <= i + 1 &&
                !strays_for[(from + step) % modulus])
                strays_for[(from + step) % modulus] = (uint16_t)(i + 2);
    }
    for (int64_t less = 0; less <= width && less < modulus; less++)
        if (strays_for[((high - less) % modulus + modulus) % modulus])
            return true;
    return false;
}

void pn_amounts_end(pn_amounts *a) {
    PN_DELETE(a->run, a->copies, a->count);
    PN_DELETE(a->run, a->sums, a->count + 1);
    for (pn_sum_filter *filter = a->filters; filter < a->filters + PN_FILTERS; filter++)
        PN_DELETE(a->run, filter->words, words_in(filter));
}
