/* Pairs blocks of items with a row in parallel, with the same result on any number of threads. */
#include "leaf/pairing.h"

#include "bound/expansion.h"

enum { AT_ONCE = 8 };

typedef struct job {
    pn_pairing *pairing;
    size_t from, stride;
    pn_pair first; /* the best before this pass */
} job;

/* Finds the best state for each of a few flips. The searches go in step, so that their cache
 * misses overlap. */
static void pair_some(pn_snapshot row, const pn_pair *flips, size_t count, pn_pair *best) {
    const pn_state *found[AT_ONCE];
    for (size_t j = 0; j < count; j++)
        found[j] = row.states;
    for (size_t length = row.length; length > 1; length -= length / 2)
        for (size_t j = 0; j < count; j++)
            found[j] +=
                (length / 2) & -(size_t)(found[j][length / 2].weight <= -flips[j].state.weight);
    for (size_t j = 0; j < count; j++) {
        int64_t value = found[j]->value + flips[j].state.value;
        if (found[j]->weight <= -flips[j].state.weight && value > best->value)
            *best = (pn_pair){.value = value, .state = *found[j], .place = flips[j].place};
    }
}

/* A block may pass over values that an earlier place has reached, but not those of a later one. */
static void pair_block(void *context, pn_block block) {
    const job *j = context;
    pn_pairing *p = j->pairing;
    size_t place = j->from + block.from * j->stride;
    size_t end = j->from + block.to * j->stride;
    pn_lock(p->run);
    pn_pair best = p->best.value > j->first.value && p->best.place < place ? p->best : j->first;
    pn_unlock(p->run);
    ptrdiff_t direction = place < p->prefix->count ? -1 : 1;
    pn_pair flips[AT_ONCE];
    while (place < end && best.value < p->bound) {
        size_t count = 0;
        for (; place < end && count < AT_ONCE; place += j->stride) {
            const pn_item *item = &p->items[place];
            flips[count] = (pn_pair){
                .value = 0,
                .state = {.weight = direction * item->weight, .value = direction * item->value},
                .place = place};
            count += pn_may_flip(p->prefix, item, direction, best.value + 1);
        }
        pair_some(p->row, flips, count, &best);
    }
    pn_lock(p->run);
    if (best.value > p->best.value ||
        (best.value == p->best.value && best.value > j->first.value && best.place < p->best.place))
        p->best = best;
    pn_unlock(p->run);
}

void pn_pair_items(pn_pairing *pairing, size_t from, size_t to, size_t stride) {
    pn_pass(pairing->run, (to - from + stride - 1) / stride, pair_block,
            &(job){.pairing = pairing, .from = from, .stride = stride, .first = pairing->best});
}
