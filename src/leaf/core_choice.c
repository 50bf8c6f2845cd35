/* Makes the guess, ranks the items on each side of it by the cost of a flip, and selects the core.
 */
#include "leaf/core_choice.h"

#include "runtime/workspace.h"

typedef struct candidate {
    uint64_t order;
    size_t place;
} candidate;

#define SORT_NAME(verb) verb##_candidates
#define SORT_TYPE candidate
#define SORT_BEFORE(a, b) ((a)->order < (b)->order + ((a)->place < (b)->place))
#include "runtime/sort_template.h"

static float to_float(pn_wide x) {
    return x == (int64_t)x ? (float)(int64_t)x
                           : (float)(int64_t)(x >> 64) * 0x1p64F + (float)(uint64_t)x;
}

/* A key whose order as an integer is that of the floats. */
static uint64_t ascending(float x) {
    union {
        float real;
        int32_t bits;
    } number = {x + 0.0F};
    return (uint32_t)(number.bits ^ (number.bits >> 31 | INT32_MIN));
}

typedef struct choosing {
    const pn_reducer *reducer;
    pn_multipliers multipliers;
    size_t size;
    float band; /* positive linear costs below this are shuffled */
    uint8_t *guess;
    size_t disagreements; /* items on which the relaxation and the incumbent differ */
    bool by_relaxation;
    candidate *candidates;
    pn_total guessed;
} choosing;

static void guess_by_relaxation(void *context, pn_block block) {
    choosing *c = context;
    const choosing own = {
        .reducer = c->reducer, .multipliers = c->multipliers, .band = c->band, .guess = c->guess};
    const pn_item *items = own.reducer->sub->items;
    const uint8_t *best = own.reducer->pool->flags.best;
    size_t disagreements = 0;
    for (size_t i = block.from; i < block.to; i++) {
        pn_wide cost = pn_reduced_cost(&own.multipliers, &items[i]);
        if (cost == 0 && own.band > 0)
            cost = pn_reduced_cost(&own.reducer->linear, &items[i]);
        bool before = best[items[i].id];
        bool taken = cost == 0 ? before : cost > 0;
        own.guess[i] = taken;
        disagreements += taken != before;
    }
    pn_lock(own.reducer->sub->run);
    c->disagreements += disagreements;
    pn_unlock(own.reducer->sub->run);
}

/* By the cost of flipping the item, at the tightest multipliers first. Where costs tie, light items
 * come first, since they fill a capacity soonest. */
static uint64_t order_of(const choosing *c, const pn_item *item, bool taken) {
    float sign = taken ? 1 : -1;
    float linear = sign * to_float(pn_reduced_cost(&c->reducer->linear, item));
    if (linear > 0 && linear < c->band)
        linear = c->band * 0x1p-24F * (float)(pn_mix(item->id + ((uint64_t)c->size << 32)) >> 40);
    if (c->multipliers.per_item == 0)
        return ascending(linear) << 32 | ascending((float)item->weight);
    return ascending(sign * to_float(pn_reduced_cost(&c->multipliers, item))) << 32 |
           ascending(linear);
}

/* Writes the block's candidates, with those that the guess takes at the front. */
static size_t rank_block(void *context, pn_block block) {
    choosing *c = context;
    const pn_item *items = c->reducer->sub->items;
    const uint8_t *best = c->reducer->pool->flags.best;
    pn_total guessed = {0};
    size_t front = block.from;
    size_t back = block.to;
    for (size_t i = block.from; i < block.to; i++) {
        bool taken = c->by_relaxation ? c->guess[i] : best[items[i].id];
        c->guess[i] = taken;
        c->candidates[taken ? front : back - 1] =
            (candidate){.order = order_of(c, &items[i], taken), .place = i};
        front += taken;
        back -= !taken;
        guessed.weight += (uint64_t)(items[i].weight & -(int64_t)taken);
        guessed.value += items[i].value & -(int64_t)taken;
    }
    pn_lock(c->reducer->sub->run);
    c->guessed = pn_plus(c->guessed, guessed);
    pn_unlock(c->reducer->sub->run);
    return front - block.from;
}

static bool take_cheapest(const pn_subproblem *sub, candidate *candidates, size_t n, size_t size,
                          pn_item *core) {
    if (size < n && !select_candidates(sub->run, candidates, n, size))
        return false;
    for (size_t i = 0; i < size; i++) {
        const pn_item *item = &sub->items[candidates[i].place];
        core[i] = (pn_item){
            .weight = item->weight, .value = item->value, .id = (uint32_t)candidates[i].place};
        if (pn_stopped_at(sub->run, i))
            return false;
    }
    return true;
}

/* The guess is the incumbent, if the core has room for the items where that disagrees with the
 * relaxation. Otherwise it is the relaxed optimum. Half the core can leave it and half can join it.
 */
static bool choose(choosing *c, pn_item *core, pn_total *held) {
    const pn_subproblem *sub = c->reducer->sub;
    if (!pn_pass(sub->run, sub->n, guess_by_relaxation, c))
        return false;
    c->by_relaxation = c->disagreements > c->size / pn_tuning.disagreement_share || c->band > 0;
    size_t taken = pn_partition(sub->run, PN_ARRAY(c->candidates, sub->n), rank_block, c);
    if (taken == PN_HALTED)
        return false;
    size_t leaving = pn_min_size(taken, c->size - pn_min_size(sub->n - taken, c->size / 2));
    pn_total movable = {0};
    bool chosen = take_cheapest(sub, c->candidates, taken, leaving, core) &&
                  take_cheapest(sub, c->candidates + taken, sub->n - taken, c->size - leaving,
                                core + leaving) &&
                  pn_sum(sub->run, core, leaving, &movable);
    *held = pn_minus(c->guessed, movable);
    return chosen;
}

/* To fill the capacity exactly, the flips' linear costs must add up to about the gap. The most
 * subsets do that if it takes half the core, so the mean cost should be 2 gap / size, and the band
 * reaches up to 4 gap / size. */
bool pn_choose_core(const pn_reducer *r, size_t size, bool spread, uint8_t *guess, pn_item *core,
                    pn_total *held) {
    choosing c = {.reducer = r,
                  .multipliers = pn_tightest_multipliers(r),
                  .size = size,
                  .band = spread ? 4 * to_float(r->linear_gap) / (float)size : 0};
    c.guess = guess;
    bool chosen = PN_NEW(r->sub->run, c.candidates, r->sub->n) && choose(&c, core, held);
    PN_DELETE(r->sub->run, c.candidates, r->sub->n);
    return chosen;
}
