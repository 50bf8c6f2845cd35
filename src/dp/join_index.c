#include "dp/join_index.h"

#include "runtime/workspace.h"

static size_t end_of_layer(const pn_option_list *list, size_t from) {
    pn_wide end = pn_key(pn_count_in(list->states[from].key), PN_FAR);
    for (size_t span = list->length - from; span > 0; span /= 2)
        from += list->states[from + span / 2].key <= end ? span - span / 2 : 0;
    return from;
}

/* A layer has no more buckets than states. */
static bool index_layer(pn_join_index *p, pn_layer *layer, size_t from) {
    const pn_option_state *states = p->list->states;
    size_t to = end_of_layer(p->list, from);
    *layer = (pn_layer){pn_count_in(states[from].key),
                        INT64_MIN,
                        states[from].key,
                        states[to - 1].key,
                        (uint32_t)from,
                        (uint32_t)to,
                        from + (size_t)(layer - p->layers)};
    layer->bits = (int)pn_max(
        pn_bit_length(layer->last - layer->first) - pn_bit_length((pn_wide)to - from) + 1, 0);
    uint32_t *buckets = p->buckets + layer->first_bucket;
    size_t next = 0;
    for (size_t i = from; i < to; i++) {
        if (pn_stopped_at(p->run, i))
            return false;
        for (size_t own = (size_t)((states[i].key - layer->first) >> layer->bits); next <= own;)
            buckets[next++] = (uint32_t)i;
        p->peaks[i] = layer->peak = pn_max(layer->peak, states[i].value);
    }
    buckets[next] = (uint32_t)to;
    p->least[PN_WEIGHT] = pn_min_wide(p->least[PN_WEIGHT], pn_weight_in(layer->first));
    p->greatest[PN_WEIGHT] = pn_max_wide(p->greatest[PN_WEIGHT], pn_weight_in(layer->last));
    return true;
}

bool pn_join_index_build(pn_run *run, const pn_option_list *list, pn_join_index *p) {
    *p = (pn_join_index){run, list, .least = {PN_FAR, pn_count_in(list->states->key)},
                         .greatest = {-PN_FAR, pn_count_in(list->states[list->length - 1].key)}};
    for (size_t from = 0; from < list->length; from = end_of_layer(list, from))
        p->layer_count++;
    bool done = list->length < UINT32_MAX && PN_NEW(run, p->layers, p->layer_count) &&
                PN_NEW(run, p->buckets, list->length + p->layer_count) &&
                PN_NEW(run, p->peaks, list->length);
    for (size_t i = 0; i < p->layer_count && done; i++)
        done = index_layer(p, &p->layers[i], i > 0 ? p->layers[i - 1].to : 0);
    return done;
}

void pn_join_index_end(pn_join_index *p) {
    PN_DELETE(p->run, p->layers, p->layer_count);
    PN_DELETE(p->run, p->buckets, p->list->length + p->layer_count);
    PN_DELETE(p->run, p->peaks, p->list->length);
}
