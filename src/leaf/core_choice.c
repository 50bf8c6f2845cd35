#include "leaf/core_choice.h"

#include "runtime/workspace.h"

/* Floating point only ranks the candidates; a core's optimum is a selection, and bounds nothing. */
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

static uint64_t ascending(float x) {
    union {
        float real;
        int32_t bits;
    } number = {x + 0.0F};
    return (uint32_t)(number.bits ^ (number.bits >> 31 | INT32_MIN));
}

typedef struct picking {
    const pn_reducer *reducer;
    pn_multipliers multipliers;
    size_t size;
    float band;
    uint8_t *guess;
    size_t contrary; /* items on which the prices and the incumbent differ */
    bool by_prices;
    candidate *candidates;
    pn_total guessed;
} picking;

static void guess_by_prices(void *context, pn_block block) {
    picking *p = context;
    const picking own = {p->reducer, p->multipliers, .band = p->band, .guess = p->guess};
    const pn_item *items = own.reducer->sub->items;
    const uint8_t *best = own.reducer->pool->flags.best;
    size_t contrary = 0;
    for (size_t i = block.from; i < block.to; i++) {
        pn_wide cost = pn_reduced_cost(&own.multipliers, &items[i]);
        if (cost == 0 && own.band > 0)
            cost = pn_reduced_cost(&own.reducer->linear, &items[i]);
        bool before = best[items[i].id];
        bool taken = cost == 0 ? before : cost > 0;
        own.guess[i] = taken;
        contrary += taken != before;
    }
    pn_lock(own.reducer->sub->run);
    p->contrary += contrary;
    pn_unlock(own.reducer->sub->run);
}

/* By the cost of changing the item, at the tightest prices first. Costs within the band are
 * shuffled. Where nothing costs anything, light items fill a capacity soonest. */
static uint64_t order_of(const picking *p, const pn_item *item, bool taken) {
    float sign = taken ? 1 : -1;
    float linear = sign * to_float(pn_reduced_cost(&p->reducer->linear, item));
    if (linear > 0 && linear < p->band)
        linear = p->band * 0x1p-24F * (float)(pn_mix(item->id + ((uint64_t)p->size << 32)) >> 40);
    if (p->multipliers.per_item == 0)
        return ascending(linear) << 32 | ascending((float)item->weight);
    return ascending(sign * to_float(pn_reduced_cost(&p->multipliers, item))) << 32 |
           ascending(linear);
}

/* Writes the block's candidates, with those that the guess takes at the front. */
static size_t rank_block(void *context, pn_block block) {
    picking *p = context;
    const pn_item *items = p->reducer->sub->items;
    const uint8_t *best = p->reducer->pool->flags.best;
    pn_total guessed = {0, 0};
    size_t front = block.from;
    size_t back = block.to;
    for (size_t i = block.from; i < block.to; i++) {
        bool taken = p->by_prices ? p->guess[i] : best[items[i].id];
        p->guess[i] = taken;
        p->candidates[taken ? front : back - 1] = (candidate){order_of(p, &items[i], taken), i};
        front += taken;
        back -= !taken;
        guessed.weight += (uint64_t)(items[i].weight & -(int64_t)taken);
        guessed.value += items[i].value & -(int64_t)taken;
    }
    pn_lock(p->reducer->sub->run);
    p->guessed = pn_plus(p->guessed, guessed);
    pn_unlock(p->reducer->sub->run);
    return front - block.from;
}

static bool pick(const pn_subproblem *sub, candidate *candidates, size_t n, size_t size,
                 pn_item *core) {
    if (size < n && !select_candidates(sub->run, candidates, n, size))
        return false;
    for (size_t i = 0; i < size; i++) {
        const pn_item *item = &sub->items[candidates[i].place];
        core[i] = (pn_item){item->weight, item->value, (uint32_t)candidates[i].place};
        if (pn_stopped_at(sub->run, i))
            return false;
    }
    return true;
}

/* The guess is the incumbent, if the core has room for the items where that goes against the
 * prices. Otherwise it follows the prices. Half the core can leave it and half can join it. */
static bool pick_from(picking *p, pn_item *core, pn_total *held) {
    const pn_subproblem *sub = p->reducer->sub;
    if (!pn_pass(sub->run, sub->n, guess_by_prices, p))
        return false;
    p->by_prices = p->contrary > p->size / pn_tuning.disagreement_share || p->band > 0;
    size_t taken = pn_partition(sub->run, PN_ARRAY(p->candidates, sub->n), rank_block, p);
    if (taken == PN_HALTED)
        return false;
    size_t leaving = pn_min_size(taken, p->size - pn_min_size(sub->n - taken, p->size / 2));
    pn_total movable = {0, 0};
    bool picked =
        pick(sub, p->candidates, taken, leaving, core) &&
        pick(sub, p->candidates + taken, sub->n - taken, p->size - leaving, core + leaving) &&
        pn_sum(sub->run, core, leaving, &movable);
    *held = pn_minus(p->guessed, movable);
    return picked;
}

/* To fill the capacity exactly, the changes' linear costs must add up to about the margin. The most
 * subsets do that if about half the core is needed, so costs average twice the margin's share of
 * the core, and reach twice that. */
bool pn_choose_core(const pn_reducer *r, size_t size, bool spread, uint8_t *guess, pn_item *core,
                    pn_total *held) {
    picking p = {r, pn_tightest_multipliers(r), size,
                 spread ? 4 * to_float(r->linear_gap) / (float)size : 0};
    p.guess = guess;
    bool picked = PN_NEW(r->sub->run, p.candidates, r->sub->n) && pick_from(&p, core, held);
    PN_DELETE(r->sub->run, p.candidates, r->sub->n);
    return picked;
}
