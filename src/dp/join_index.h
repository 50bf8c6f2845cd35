/* Finds the states of a row that would bring some other changes to the goal. */
#ifndef PN_DP_JOIN_INDEX_H
#define PN_DP_JOIN_INDEX_H

#include "dp/option_row.h"

/* The states of one count, in buckets of equal ranges of weight. */
typedef struct pn_layer {
    int64_t count, peak; /* the greatest value */
    pn_wide first, last; /* keys */
    uint32_t from, to;
    size_t first_bucket;
    int bits; /* of a bucket's range */
} pn_layer;

typedef struct pn_join_index {
    pn_run *run;
    const pn_option_list *list;
    pn_layer *layers;
    size_t layer_count;
    uint32_t *buckets; /* where each starts, and after a layer's last where that ends */
    int64_t *peaks;    /* the greatest value so far in each state's layer */
    pn_wide least[PN_AXES], greatest[PN_AXES];
} pn_join_index;

/* The list is not empty. False if memory runs out or the run halts; end it either way. */
bool pn_join_index_build(pn_run *run, const pn_option_list *list, pn_join_index *index);
void pn_join_index_end(pn_join_index *index);

/* One past the last state of a layer with at most this key, which is between its first and last. */
static inline size_t pn_layer_within(const pn_join_index *p, const pn_layer *layer, pn_wide key) {
    const uint32_t *bucket =
        p->buckets + layer->first_bucket + (size_t)((key - layer->first) >> layer->bits);
    size_t low = bucket[0];
    for (size_t span = bucket[1] - low; span > 0; span /= 2)
        low += p->list->states[low + span / 2].key <= key ? span - span / 2 : 0;
    return low;
}

typedef void pn_match_visitor(void *context, const pn_option_state *match);

/* Visits each partner with which `own` is worth `*wanted`. A visit may raise that. Returns the
 * states looked at. */
static inline size_t pn_visit_matches(const pn_join_index *p, const pn_goal goal[PN_AXES],
                                      const pn_option_state *own, const pn_wide *wanted,
                                      pn_match_visitor *visit, void *context) {
    int64_t count = pn_count_in(own->key);
    pn_wide weight = pn_weight_in(own->key);
    pn_wide high = pn_clamp_wide(goal[PN_WEIGHT].high - weight, -PN_FAR, PN_FAR);
    pn_wide low = pn_clamp_wide(goal[PN_WEIGHT].low - weight, -PN_FAR, PN_FAR);
    const pn_layer *layer = p->layers;
    size_t seen = 0;
    for (size_t span = p->layer_count; span > 0; span /= 2)
        layer += layer[span / 2].count + count < goal[PN_COUNT].low ? span - span / 2 : 0;
    for (; layer < p->layers + p->layer_count && layer->count + count <= goal[PN_COUNT].high;
         layer++, seen++) {
        pn_wide key = pn_key(layer->count, high);
        pn_wide lowest = pn_key(layer->count, low);
        if ((pn_wide)layer->peak + own->value < *wanted || key < layer->first ||
            lowest > layer->last)
            continue;
        size_t i = key >= layer->last ? layer->to : pn_layer_within(p, layer, key);
        for (; i-- > layer->from && (pn_wide)p->peaks[i] + own->value >= *wanted &&
               p->list->states[i].key >= lowest;
             seen++)
            if ((pn_wide)p->list->states[i].value + own->value >= *wanted)
                visit(context, &p->list->states[i]);
    }
    return seen;
}

#endif
