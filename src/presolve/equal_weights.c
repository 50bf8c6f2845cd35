/* Samples the common weights, buckets the items by weight and sign, and cuts each bucket at the
 * gap. */
#include "presolve/equal_weights.h"

#include "runtime/workspace.h"

enum { SLOTS = 128, MOST_WEIGHTS = 48, SAMPLE = 96, BUCKETS = 2 * (MOST_WEIGHTS + 1) };

typedef struct flip {
    int64_t loss;  /* in value; it orders a bucket exactly as the costs do */
    uint32_t cost; /* rounded down */
    uint32_t place;
} flip;

#define SORT_NAME(verb) verb##_flips
#define SORT_TYPE flip
#define SORT_BEFORE(a, b) ((a)->loss - ((a)->place < (b)->place) < (b)->loss)
#define SORT_SIZE(a) (a)->cost
#include "runtime/sort_template.h"

/* A hash table that numbers the common weights from 1. Any other weight finds the number 0. */
typedef struct weight_table {
    int64_t weight[SLOTS]; /* 0 in a free slot */
    uint8_t number[SLOTS];
    size_t count;
} weight_table;

static inline size_t slot_of(const weight_table *known, int64_t weight) {
    size_t slot = (uint64_t)weight * UINT64_C(0x9e3779b97f4a7c15) >> 57;
    while (known->weight[slot] != weight && known->weight[slot] != 0)
        slot = (slot + 1) % SLOTS;
    return slot;
}

/* False if a sample has too many different weights. */
static bool sample_weights(const pn_subproblem *sub, weight_table *known) {
    for (size_t i = 0; i < SAMPLE; i++) {
        int64_t weight = sub->items[i * sub->n / SAMPLE].weight;
        size_t slot = slot_of(known, weight);
        if (known->weight[slot] == 0) {
            if (known->count == MOST_WEIGHTS)
                return false;
            known->weight[slot] = weight;
            known->number[slot] = (uint8_t)++known->count;
        }
    }
    return sub->n >= 2 * known->count;
}

/* Bucket 2 m holds the items of weight number m with r[j] <= 0, and the next those with r[j] > 0.
 * Buckets 0 and 1 hold all other weights, and stay free. */
typedef struct bucketing {
    pn_subproblem *sub;
    const pn_multipliers *multipliers;
    weight_table known;
    int shift;        /* costs are rounded down to 31 bits, which can only leave an item free */
    uint8_t *buckets; /* of each item */
    flip *flips;
    size_t ends[BUCKETS + 1];
} bucketing;

static void bucket_block(void *context, pn_block block) {
    bucketing *b = context;
    const pn_multipliers multipliers = *b->multipliers;
    const pn_item *items = b->sub->items;
    uint8_t *buckets = b->buckets;
    size_t counts[BUCKETS] = {0};
    for (size_t i = block.from; i < block.to; i++) {
        buckets[i] = (uint8_t)(2 * b->known.number[slot_of(&b->known, items[i].weight)] +
                               (pn_reduced_cost(&multipliers, &items[i]) > 0));
        counts[buckets[i]]++;
    }
    pn_lock(b->sub->run);
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        b->ends[bucket + 1] += counts[bucket];
    pn_unlock(b->sub->run);
}

/* A counting sort by bucket. */
static bool list_flips(bucketing *b) {
    const pn_subproblem *sub = b->sub;
    if (!pn_pass(sub->run, sub->n, bucket_block, b))
        return false;
    for (size_t bucket = 1; bucket < BUCKETS; bucket++)
        b->ends[bucket] += b->ends[bucket - 1];
    for (uint32_t i = 0; i < sub->n; i++) {
        const pn_item *item = &sub->items[i];
        int64_t sign = 2 * (int64_t)(b->buckets[i] % 2) - 1;
        int64_t cost =
            pn_clamp(sign * pn_reduced_cost(b->multipliers, item) >> b->shift, 0, INT32_MAX);
        b->flips[b->ends[b->buckets[i]]++] =
            (flip){.loss = sign * item->value, .cost = (uint32_t)cost, .place = i};
        if (pn_stopped_at(sub->run, i))
            return false;
    }
    return true;
}

/* The array of buckets becomes the verdicts. */
static pn_outcome fix_buckets(bucketing *b, int64_t gap) {
    pn_run *run = b->sub->run;
    if (!list_flips(b) || !pn_clear(run, b->buckets, b->sub->n))
        return PN_STOPPED;
    for (size_t bucket = 2; bucket < 2 * (b->known.count + 1); bucket++) {
        size_t from = b->ends[bucket - 1];
        size_t flippable = cut_flips(run, b->flips + from, b->ends[bucket] - from, gap);
        if (flippable == PN_HALTED || pn_stopped(run))
            return PN_STOPPED;
        for (size_t i = from + flippable; i < b->ends[bucket] && !pn_stopped_at(run, i); i++)
            b->buckets[b->flips[i].place] = bucket % 2 ? PN_IN : PN_OUT;
    }
    return pn_fix(b->sub, b->buckets);
}

pn_outcome pn_fix_equal_weights(pn_subproblem *sub, const pn_multipliers *multipliers,
                                pn_wide gap) {
    bucketing b = {.sub = sub, .multipliers = multipliers};
    size_t n = sub->n;
    pn_outcome outcome = PN_OPEN;
    while (gap >> b.shift >= INT32_MAX)
        b.shift++;
    if (n > 0 && sample_weights(sub, &b.known) && PN_NEW(sub->run, b.flips, n) &&
        PN_NEW(sub->run, b.buckets, n))
        outcome = fix_buckets(&b, (int64_t)(gap >> b.shift));
    PN_DELETE(sub->run, b.flips, n);
    PN_DELETE(sub->run, b.buckets, n);
    return outcome;
}
