/* Builds a join index: the layers, their buckets and the prefix maxima. Tasks take chunks of the
 * list. Each finds its own prefix maxima, and then raises them to that of the chunks before it. */
#include "dp/join_index.h"

#include "runtime/parallel_for.h"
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
static void describe_layer(pn_join_index *index, pn_layer *layer, size_t from) {
    const pn_option_state *states = index->list->states;
    size_t to = end_of_layer(index->list, from);
    *layer = (pn_layer){.count = pn_count_in(states[from].key),
                        .first = states[from].key,
                        .last = states[to - 1].key,
                        .from = (uint32_t)from,
                        .to = (uint32_t)to,
                        .first_bucket = from + (size_t)(layer - index->layers)};
    layer->bits = (int)pn_max(
        pn_bit_length(layer->last - layer->first) - pn_bit_length((pn_wide)to - from) + 1, 0);
    assert(pn_bucket_of(layer, layer->last) < to - from);
    index->buckets[layer->first_bucket + pn_bucket_of(layer, layer->last) + 1] = (uint32_t)to;
    index->least[PN_WEIGHT] = pn_min_wide(index->least[PN_WEIGHT], pn_weight_in(layer->first));
    index->greatest[PN_WEIGHT] = pn_max_wide(index->greatest[PN_WEIGHT], pn_weight_in(layer->last));
}

/* Some states, and the layer of the first. */
typedef struct chunk {
    size_t from, to;
    const pn_layer *layer;
} chunk;

static chunk chunk_at(const pn_join_index *index, size_t number) {
    size_t from = number * pn_tuning.chunk_states;
    const pn_layer *layer = index->layers;
    for (size_t span = index->layer_count; span > 0; span /= 2)
        layer += layer[span / 2].to <= from ? span - span / 2 : 0;
    return (chunk){.from = from,
                   .to = pn_min_size(from + pn_tuning.chunk_states, index->list->length),
                   .layer = layer};
}

/* A state starts the buckets after that of the state before it, up to its own. */
static void index_chunk(void *context, size_t number) {
    const pn_join_index *index = context;
    const pn_option_state *states = index->list->states;
    if (number > 0 && pn_stopped(index->run))
        return;
    chunk own = chunk_at(index, number);
    for (size_t i = own.from; i < own.to; own.layer++) {
        const pn_layer layer = *own.layer;
        uint32_t *buckets = index->buckets + layer.first_bucket;
        size_t next = i > layer.from ? pn_bucket_of(&layer, states[i - 1].key) + 1 : 0;
        int64_t greatest = INT64_MIN;
        for (size_t end = pn_min_size(own.to, layer.to); i < end; i++) {
            for (size_t last = pn_bucket_of(&layer, states[i].key); next <= last;)
                buckets[next++] = (uint32_t)i;
            greatest = pn_max(greatest, states[i].value);
            index->prefix_maxima[i] = greatest;
        }
    }
}

/* Raises the maxima [from, to) of a chunk to the one before it, as far as its first layer goes. */
static void raise_maxima(const pn_join_index *index, chunk own, size_t from, size_t to) {
    int64_t *maxima = index->prefix_maxima;
    if (own.from == own.layer->from)
        return;
    int64_t before = maxima[own.from - 1];
    for (size_t i = from; i < pn_min_size(to, own.layer->to) && maxima[i] < before; i++)
        maxima[i] = before;
}

static void raise_chunk(void *context, size_t number) {
    chunk own = chunk_at(context, number);
    raise_maxima(context, own, own.from, own.to - 1);
}

/* The last maximum of each chunk is raised first, in order, since the next chunk starts from it. */
static bool index_states(pn_join_index *index) {
    size_t length = index->list->length;
    size_t chunks = (length - 1) / pn_tuning.chunk_states + 1;
    pn_parallel_for(index->run, chunks, (double)length, index_chunk, index);
    if (chunks > 1 && index->run->halted)
        return false;
    for (size_t i = 1; i < chunks; i++) {
        chunk own = chunk_at(index, i);
        raise_maxima(index, own, own.to - 1, own.to);
    }
    if (chunks > 1)
        pn_parallel_for(index->run, chunks, (double)length * pn_tuning.item_work, raise_chunk,
                        index);
    for (pn_layer *layer = index->layers; layer < index->layers + index->layer_count; layer++)
        layer->greatest_value = index->prefix_maxima[layer->to - 1];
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
        describe_layer(index, &index->layers[i], i > 0 ? index->layers[i - 1].to : 0);
    return done && index_states(index);
}

void pn_join_index_end(pn_join_index *index) {
    PN_DELETE(index->run, index->layers, index->layer_count);
    PN_DELETE(index->run, index->buckets, index->list->length + index->layer_count);
    PN_DELETE(index->run, index->prefix_maxima, index->list->length);
}
