/* Finds the usual remainder, sorts the copies, and tests which remainders they can total. */
#include "structure/free_copies.h"

#include "runtime/workspace.h"
#include "structure/detection.h"

#define SORT_NAME(verb) verb##_copies
#define SORT_TYPE pn_free_copy
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->regular != (b)->regular ? (b)->regular                                                   \
     : (a)->weight != (b)->weight ? (a)->weight > (b)->weight                                      \
                                  : (a)->item < (b)->item)
#include "runtime/sort_template.h"

enum {
    LEAST_MODULUS = 4,     /* a smaller one prunes too little to pay for two kinds of copy */
    MOST_REMAINDERS = 1024 /* and outliers, for a table of the remainders that they total */
};

static int64_t remainder_of(int64_t weight, int64_t modulus) {
    int64_t remainder = weight % modulus;
    return remainder < 0 ? remainder + modulus : remainder;
}

/* The remainder of most weights, if there is one, by Boyer and Moore's majority vote. */
static void find_remainder(const pn_model *model, pn_free_copies *copies) {
    const int64_t *weights = model->constraints[0].amounts;
    int64_t modulus = pn_find_modulus(weights, model->n);
    if (modulus < LEAST_MODULUS)
        return;
    int64_t leader = 0;
    for (size_t j = 0, lead = 0; j < model->n; j++) {
        int64_t remainder = remainder_of(weights[j], modulus);
        leader = lead == 0 ? remainder : leader;
        lead = remainder == leader ? lead + 1 : lead - 1;
    }
    size_t votes = 0;
    for (size_t j = 0; j < model->n; j++)
        votes += remainder_of(weights[j], modulus) == leader;
    if (votes > model->n / 2) {
        copies->modulus = modulus;
        copies->remainder = leader;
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
        int64_t step = remainder_of(copies->list[i].weight, divisor);
        for (int64_t from = 0; from < divisor; from++)
            if (reached[from] > 0 && reached[from] <= i + 1 && !reached[(from + step) % divisor])
                reached[(from + step) % divisor] = (uint16_t)(i + 2);
    }
    for (int64_t less = 0; less <= width && less < divisor; less++)
        if (reached[remainder_of(high - less, divisor)])
            return true;
    return false;
}
