/* An index of an option row, for joins. Given some other flips, it finds the row's matches: the
 * states with which those flips are at the goal and worth a wanted value.
 *
 * Sparse rows of 0/1 items are joined by two pointers. That will not do here: the queries of a meet
 * in the middle come in no order, and under a floor or for the K best, values do not rise with
 * weight. So each count's layer is cut into buckets of equal ranges of weight, which find the
 * heaviest state that fits in about constant time. The search goes down from there, until it passes
 * the floor, or a prefix maximum shows that no lighter state is worth enough. */
#ifndef PN_DP_JOIN_INDEX_H
#define PN_DP_JOIN_INDEX_H

#include "dp/fathoming.h"

/* The states of one count. */
typedef struct pn_layer {
    int64_t count, greatest_value;
    pn_wide first, last; /* keys */
    uint32_t from, to;   /* places in the list */
    size_t first_bucket;
    int bits; /* a bucket has 2^bits keys */
} pn_layer;

static inline size_t pn_bucket_of(const pn_layer *layer, pn_wide key) {
    return (size_t)((key - layer->first) >> layer->bits);
}

typedef struct pn_join_index {
    pn_run *run;
    const pn_option_list *list;
    pn_layer *layers; /* in ascending order of count */
    size_t layer_count;
    uint32_t *buckets;      /* where each starts, and after a layer's last where that ends */
    int64_t *prefix_maxima; /* for each state: the greatest value in its layer up to there */
    pn_wide least[PN_AXES], greatest[PN_AXES]; /* over all states */
} pn_join_index;

/* The list is not empty. False if memory runs out or the run halts; end it either way. */
bool pn_join_index_build(pn_run *run, const pn_option_list *list, pn_join_index *index);
void pn_join_index_end(pn_join_index *index);

/* One past the last state of a layer with at most this key, which is between its first and last. */
static inline size_t pn_layer_within(const pn_join_index *index, const pn_layer *layer,
                                     pn_wide key) {
    const uint32_t *bucket = index->buckets + layer->first_bucket + pn_bucket_of(layer, key);
    size_t low = bucket[0];
    for (size_t span = bucket[1] - low; span > 0; span /= 2)
        low += index->list->states[low + span / 2].key <= key ? span - span / 2 : 0;
    return low;
}

typedef void pn_match_visitor(void *context, const pn_option_state *match);

/* Visits each state s for which low <= s + own <= high on both axes, and v(s) + v(own) >= *wanted.
 * A visit may raise `*wanted`. Returns the number of layers and states looked at. */
static inline size_t pn_visit_matches(const pn_join_index *index, const pn_goal goal[PN_AXES],
                                      const pn_option_state *own, const pn_wide *wanted,
                                      pn_match_visitor *visit, void *context) {
    int64_t count = pn_count_in(own->key);
    pn_wide weight = pn_weight_in(own->key);
    pn_wide high = pn_clamp_wide(goal[PN_WEIGHT].high - weight, -PN_FAR, PN_FAR);
    pn_wide low = pn_clamp_wide(goal[PN_WEIGHT].low - weight, -PN_FAR, PN_FAR);
    const pn_layer *layer = index->layers;
    size_t seen = 0;
    for (size_t span = index->layer_count; span > 0; span /= 2)
        layer += layer[span / 2].count + count < goal[PN_COUNT].low ? span - span / 2 : 0;
    for (;
         layer < index->layers + index->layer_count && layer->count + count <= goal[PN_COUNT].high;
         layer++, seen++) {
        pn_wide highest = pn_key(layer->count, high);
        pn_wide lowest = pn_key(layer->count, low);
        if ((pn_wide)layer->greatest_value + own->value < *wanted || highest < layer->first ||
            lowest > layer->last)
            continue;
        size_t i = highest >= layer->last ? layer->to : pn_layer_within(index, layer, highest);
        for (; i-- > layer->from && (pn_wide)index->prefix_maxima[i] + own->value >= *wanted &&
               index->list->states[i].key >= lowest;
             seen++)
            if ((pn_wide)index->list->states[i].value + own->value >= *wanted)
                visit(context, &index->list->states[i]);
    }
    return seen;
}

#endif
