#include "search/knapsack_relaxation.h"

#include "leaf/leaf.h"
#include "model/pieces.h"
#include "runtime/workspace.h"

/* The knapsack takes copies of an item away from where it starts, in some direction. */
typedef struct substitute {
    int64_t start, direction, copies;
    pn_wide weight, value; /* of each, and positive */
} substitute;

typedef struct knapsack {
    const pn_plain *plain;
    pn_wide capacity, origin; /* the value at the start */
    pn_subproblem sub;
} knapsack;

static inline substitute substitute_for(const knapsack *k, size_t i) {
    const pn_model *c = k->plain->c;
    pn_wide weight = (pn_wide)k->plain->side * c->constraints[0].amounts[i];
    pn_wide value = k->plain->nearest ? weight : c->values[i];
    int direction = weight < 0 || (weight == 0 && value > 0) ? -1 : 1;
    substitute own = {direction < 0 ? pn_most(c, i) : c->exactly_one[i], direction,
                      pn_most(c, i) - c->exactly_one[i], direction * weight, direction * value};
    if (own.value <= 0 || own.weight == 0 || own.weight > k->capacity)
        own.copies = 0;
    else if (own.copies > 1)
        own.copies = pn_clamp(k->capacity / own.weight, 0, own.copies);
    return own;
}

static pn_wide capacity_for(const pn_plain *plain) {
    const pn_constraint *own = &plain->c->constraints[0];
    return plain->side > 0 ? pn_min_wide(own->high, own->span.greatest) - own->span.least
                           : own->span.greatest - pn_max_wide(own->low, own->span.least);
}

bool pn_can_be_plain(const pn_plain *plain) {
    const pn_model *c = plain->c;
    pn_span span = c->constraints[0].span;
    return c->groups == c->n && capacity_for(plain) <= INT64_MAX &&
           (!c->most || c->n <= INT32_MAX / 64) &&
           (!plain->nearest || span.greatest - span.least <= INT64_MAX);
}

static bool count_pieces(knapsack *k) {
    const pn_model *c = k->plain->c;
    for (size_t i = 0; i < c->n && !pn_stopped_at(c->run, i); i++) {
        substitute own = substitute_for(k, i);
        k->origin += own.value * own.start * own.direction;
        k->sub.ids += pn_piece_count(own.copies);
    }
    return !c->run->halted;
}

static bool load(const pn_plain *plain, knapsack *k) {
    const pn_model *c = plain->c;
    pn_subproblem *sub = &k->sub;
    *k = (knapsack){plain, capacity_for(plain)};
    *sub = (pn_subproblem){c->run, .capacity = (int64_t)k->capacity, .weight_unit = 1,
                           .value_unit = 1};
    if (!count_pieces(k) || !PN_NEW(c->run, sub->items, sub->ids) ||
        (c->most && !PN_NEW(c->run, sub->copies, sub->ids)))
        return false;
    for (size_t i = 0; i < c->n && !pn_stopped_at(c->run, i); i++) {
        substitute own = substitute_for(k, i);
        for (size_t j = 0; j < pn_piece_count(own.copies); j++, sub->n++) {
            int64_t copies = pn_piece(own.copies, j);
            sub->items[sub->n] = (pn_item){(int64_t)own.weight * copies,
                                           (int64_t)own.value * copies, (uint32_t)sub->n};
            if (sub->copies)
                sub->copies[sub->n] = copies;
        }
    }
    return !c->run->halted && pn_sum(c->run, sub->items, sub->n, &sub->total);
}

static void unload(knapsack *k) {
    PN_DELETE(k->sub.run, k->sub.items, k->sub.ids);
    PN_DELETE(k->sub.run, k->sub.copies, k->sub.ids);
}

static void restore(const knapsack *k, const uint8_t *flags, pn_assignment *assignments) {
    for (size_t i = 0; i < k->plain->c->n; i++) {
        substitute own = substitute_for(k, i);
        for (size_t j = 0; j < pn_piece_count(own.copies); j++)
            own.start += own.direction * *flags++ * pn_piece(own.copies, j);
        assignments[i] = pn_assignment_of(i, i, own.start);
    }
}

pn_outcome pn_search_plain(pn_plain *plain) {
    pn_run *run = plain->c->run;
    knapsack k;
    pn_outcome outcome = PN_NO_MEMORY;
    plain->bound = PN_INFINITY;
    plain->found = false;
    int64_t deferral = plain->whole ? pn_defer_stop(run, plain->c->n) : 0;
    bool loaded = load(plain, &k);
    pn_end_deferral(run, deferral);
    if (loaded) {
        pn_leaf_call call = {.knapsack = k.sub,
                             .cutoff = plain->target - k.origin,
                             .step = !plain->whole,
                             .origin = plain->whole ? (int64_t)k.origin : 0,
                             .reported = plain->whole,
                             .work_limit = plain->work_limit};
        outcome = pn_solve_leaf(&call);
        plain->bound = k.origin + call.pool.bound;
        plain->found = call.pool.count > 0;
        if (plain->found)
            restore(&k, call.pool.flags.best, plain->assignments);
        pn_pool_end(&call.pool);
    }
    unload(&k);
    return loaded ? outcome : pn_failure(run);
}

bool pn_load_knapsack(const pn_model *model, pn_subproblem *sub, int64_t *origin) {
    knapsack k;
    bool loaded = load(&(pn_plain){model, .side = 1}, &k);
    *sub = k.sub;
    *origin = (int64_t)k.origin;
    return loaded;
}
