/* Builds a join index: the layers, their buckets and the prefix maxima. */
#include "dp/join_index.h"

#include "runtime/workspace.h"

#include <assert.h>

static size_t end_of_layer(const pn_option_list *list, size_t from) {
    pn_wide end = pn_end_of_count(list->states[from].key);
    for (size_t span = list->length - from; span > 0; span /= 2)
        from += list->states[from + span / 2].key <= end ? span - span / 2 : 0;
    return from;
}

/* With m states, (last - first) >> bits < 2^(bit_length(m) - 1) <= m. So a layer has no more
 * buckets than states, and needs one more place for its end. */
static bool index_layer(pn_join_index *index, pn_layer *layer, size_t from) {
    const pn_option_state *states = index->list->states;
    size_t to = end_of_layer(index->list, from);
    *layer = (pn_layer){.count = pn_count_in(states[from].key),
                        .greatest_value = INT64_MIN,
                        .first = states[from].key,
                        .last = states[to - 1].key,
                        .from = (uint32_t)from,
                        .to = (uint32_t)to,
                        .first_bucket = from + (size_t)(layer - index->layers)};
    layer->bits = (int)pn_max(
        pn_bit_length(layer->last - layer->first) - pn_bit_length((pn_wide)to - from) + 1, 0);
    uint32_t *buckets = index->buckets + layer->first_bucket;
    size_t next = 0;
    for (size_t i = from; i < to; i++) {
        if (pn_stopped_at(index->run, i))
            return false;
        for (size_t own = (size_t)((states[i].key - layer->first) >> layer->bits); next <= own;)
            buckets[next++] = (uint32_t)i;
        layer->greatest_value = pn_max(layer->greatest_value, states[i].value);
        index->prefix_maxima[i] = layer->greatest_value;
    }
    assert(next <= to - from);
    buckets[next] = (uint32_t)to;
    index->least[PN_WEIGHT] = pn_min_wide(index->least[PN_WEIGHT], pn_weight_in(layer->first));
    index->greatest[PN_WEIGHT] = pn_max_wide(index->greatest[PN_WEIGHT], pn_weight_in(layer->last));
    return true;
}

bool pn_join_index_build(pn_run *run, const pn_option_list *list, pn_join_index *index) {
    assert(list->length > 0);
    const pn_option_state *last = &list->states[list->length - 1];
    *index = (pn_join_index){
        .run = run,
        .list = list,
        .least = {[PN_WEIGHT] = PN_FAR, [PN_COUNT] = pn_count_in(list->states->key)},
        .greatest = {[PN_WEIGHT] = -PN_FAR, [PN_COUNT] = pn_count_in(last->key)}};
    for (size_t from = 0; from < list->length; from = end_of_layer(list, from))
        index->layer_count++;
    bool done = list->length < UINT32_MAX && PN_NEW(run, index->layers, index->layer_count) &&
                PN_NEW(run, index->buckets, list->length + index->layer_count) &&
                PN_NEW(run, index->prefix_maxima, list->length);
    for (size_t i = 0; i < index->layer_count && done; i++)
        done = index_layer(index, &index->layers[i], i > 0 ? index->layers[i - 1].to : 0);
    return done;
}

void pn_join_index_end(pn_join_index *index) {
    PN_DELETE(index->run, index->layers, index->layer_count);
    PN_DELETE(index->run, index->buckets, index->list->length + index->layer_count);
    PN_DELETE(index->run, index->prefix_maxima, index->list->length);
}
