/* Finds the usual remainder, sorts the copies, and tests which remainders they can total. */
#include "structure/free_copies.h"

#include "runtime/workspace.h"

#define SORT_NAME(verb) verb##_copies
#define SORT_TYPE pn_free_copy
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->regular != (b)->regular ? (b)->regular                                                   \
     : (a)->weight != (b)->weight ? (a)->weight > (b)->weight                                      \
                                  : (a)->item < (b)->item)
#include "runtime/sort_template.h"

enum { MOST_REMAINDERS = 1024 /* and outliers, for a table of the remainders that they total */ };

enum { TRIALS = 16, SAMPLE = 64 };

static int64_t sampled(const pn_model *model, uint64_t turn) {
    return model->constraints[0].amounts[(size_t)((pn_uwide)pn_mix(turn + 1) * model->n >> 64)];
}

/* The greatest modulus that a few weights propose, and that half of a sample agrees with. */
static void find_remainder(const pn_model *model, pn_free_copies *copies) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        int64_t first = sampled(model, 3 * trial);
        int64_t modulus = (int64_t)pn_wide_gcd(sampled(model, 3 * trial + 1) - first,
                                               sampled(model, 3 * trial + 2) - first);
        size_t agreeing = 0;
        for (uint64_t i = 0; i < SAMPLE && modulus > pn_max(copies->modulus, 3); i++)
            agreeing += (sampled(model, i) - first) % modulus == 0;
        if (agreeing > SAMPLE / 2) {
            copies->modulus = modulus;
            copies->remainder = first % modulus;
        }
    }
}

static size_t copies_to_list(const pn_model *model, size_t group, size_t item) {
    return (size_t)pn_min(pn_most(model, item) - model->exactly_one[group], PN_MOST_TAKEN);
}

/* Writes one copy of each item, and counts those that will be listed. */
static void classify_items(const pn_model *model, pn_free_copies *copies, pn_free_copy *items) {
    for (uint32_t group = 0; group < model->groups; group++) {
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            int64_t weight = model->constraints[0].amounts[j];
            bool regular = (weight - copies->remainder) % copies->modulus == 0;
            items[j] =
                (pn_free_copy){.weight = weight, .item = j, .group = group, .regular = regular};
            copies->count += copies_to_list(model, group, j);
            copies->partial |= !regular && pn_most(model, j) > PN_MOST_TAKEN;
        }
    }
}

bool pn_list_free_copies(const pn_model *model, pn_free_copies *copies) {
    pn_run *run = model->run;
    pn_free_copy *items = NULL;
    *copies = (pn_free_copies){.run = run, .modulus = 1};
    if (!PN_NEW(run, items, model->n))
        return false;
    find_remainder(model, copies);
    classify_items(model, copies, items);
    bool done = sort_copies(run, items, model->n) && PN_NEW(run, copies->list, copies->count) &&
                PN_NEW(run, copies->prefix_sums, copies->count + 1);
    uint64_t sum = 0;
    for (size_t i = 0, place = 0; i < model->n && done; i++) {
        copies->prefix_sums[place] = sum;
        for (size_t k = copies_to_list(model, items[i].group, items[i].item); k > 0; k--) {
            copies->outliers += !items[i].regular;
            copies->list[place++] = items[i];
            copies->prefix_sums[place] = sum += (uint64_t)items[i].weight;
        }
    }
    PN_DELETE(run, items, model->n);
    return done;
}

void pn_free_copies_end(pn_free_copies *copies) {
    PN_DELETE(copies->run, copies->list, copies->count);
    PN_DELETE(copies->run, copies->prefix_sums, copies->count + 1);
}

/* Every regular weight is a multiple of d = gcd(modulus, remainder), so a total's remainder by d is
 * that of its outliers. A subset sum modulo d finds those that are possible. */
bool pn_may_have_remainder(const pn_free_copies *copies, int64_t high, int64_t width) {
    int64_t divisor = (int64_t)pn_wide_gcd(copies->modulus, copies->remainder);
    if (copies->partial || divisor > MOST_REMAINDERS || copies->outliers > MOST_REMAINDERS)
        return true;
    /* 0 for a remainder that is not reached, and else 1 + the outliers that had been seen then. */
    uint16_t reached[MOST_REMAINDERS] = {1};
    for (size_t i = 0; i < copies->outliers; i++) {
        int64_t step = copies->list[i].weight % divisor + divisor;
        for (int64_t from = 0; from < divisor; from++)
            if (reached[from] > 0 && reached[from] <= i + 1 && !reached[(from + step) % divisor])
                reached[(from + step) % divisor] = (uint16_t)(i + 2);
    }
    for (int64_t less = 0; less <= width && less < divisor; less++)
        if (reached[((high - less) % divisor + divisor) % divisor])
            return true;
    return false;
}
