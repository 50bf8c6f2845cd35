/* Parallel passes over items: their total, a numbered copy, and their flags. */
#include "model/item.h"

typedef struct summing {
    pn_run *run;
    const pn_item *items;
    pn_total total;
} summing;

static void sum_block(void *context, pn_block block) {
    summing *s = context;
    pn_total own = pn_total_of(s->items + block.from, block.to - block.from);
    pn_lock(s->run);
    s->total = pn_plus(s->total, own);
    pn_unlock(s->run);
}

bool pn_long_sum(pn_run *run, const pn_item *items, size_t n, pn_total *total) {
    summing s = {.run = run, .items = items};
    bool done = pn_pass(run, n, sum_block, &s);
    *total = s.total;
    return done;
}

typedef struct numbering {
    pn_item *to;
    const pn_item *from;
    size_t first;
} numbering;

static void number_block(void *context, pn_block block) {
    const numbering c = *(const numbering *)context;
    for (size_t i = block.from; i < block.to; i++)
        c.to[i] = (pn_item){
            .weight = c.from[i].weight, .value = c.from[i].value, .id = (uint32_t)(c.first + i)};
}

bool pn_copy_numbered(pn_run *run, pn_item *to, const pn_item *from, size_t n, size_t first) {
    return pn_pass(run, n, number_block, &(numbering){.to = to, .from = from, .first = first});
}

typedef struct flagging {
    const pn_item *items;
    const uint8_t *by_place;
    uint8_t *by_id;
} flagging;

static void flag_block(void *context, pn_block block) {
    const flagging f = *(const flagging *)context;
    for (size_t i = block.from; i < block.to; i++)
        f.by_id[f.items[i].id] = f.by_place ? f.by_place[i] : 1;
}

bool pn_set_flags(pn_run *run, const pn_item *items, size_t n, const uint8_t *by_place,
                  uint8_t *by_id) {
    return pn_pass(run, n, flag_block,
                   &(flagging){.items = items, .by_place = by_place, .by_id = by_id});
}
