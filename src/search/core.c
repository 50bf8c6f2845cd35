#include "search/core.h"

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

enum { TAKEN = 1, PICKED = 2 };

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

/* To fill the capacity exactly, the changes' linear costs must add up to about the gap. The most
 * subsets do that if about half the core is needed: this is the highest cost for such a core. */
static float band_for(const pn_search *search, size_t size) {
    return 4 * to_float(search->linear_margin) / (float)size;
}

bool pn_is_filling(const pn_search *search) {
    int64_t room = (search->incumbent->bound - search->incumbent->target) / search->open.value_unit;
    return room < 64 || room < search->linear_margin / search->linear.scale / 64;
}

/* The guess is the incumbent, if the core has room for the items where that goes against the
 * prices. Otherwise it follows the prices. */
static void guess(pn_search *search, const pn_prices *prices, bool banded, size_t size) {
    pn_open *open = &search->open;
    const uint8_t *best = search->incumbent->best;
    size_t contrary = 0;
    for (pn_item *item = open->items; item < open->items + open->n; item++) {
        pn_wide profit = pn_reduced_cost(prices, item);
        if (profit == 0 && banded)
            profit = pn_reduced_cost(&search->linear, item);
        item->note = profit == 0 ? best[item->id] : profit > 0;
        contrary += item->note != best[item->id];
    }
    if (contrary <= size / 3 && !banded)
        for (pn_item *item = open->items; item < open->items + open->n; item++)
            item->note = best[item->id];
}

/* By the cost of changing the item, at the tightest prices first. Costs within the band are
 * shuffled. Where nothing costs anything, light items fill a capacity soonest. */
static uint64_t order_of(const pn_search *search, const pn_prices *prices, const pn_item *item,
                         float band, size_t size) {
    float sign = item->note ? 1 : -1;
    float linear = sign * to_float(pn_reduced_cost(&search->linear, item));
    if (linear > 0 && linear < band)
        linear = band * 0x1p-24F * (float)(pn_mix(item->id + ((uint64_t)size << 32)) >> 40);
    if (prices == &search->linear)
        return ascending(linear) << 32 | ascending((float)item->weight);
    return ascending(sign * to_float(pn_reduced_cost(prices, item))) << 32 | ascending(linear);
}

static void pick(pn_run *run, pn_item *items, candidate *candidates, size_t n, size_t size) {
    if (size < n)
        select_candidates(run, candidates, n, size);
    for (size_t i = 0; i < size; i++)
        items[candidates[i].place].note |= PICKED;
}

bool pn_pick_core(pn_search *search, size_t size, bool spread) {
    pn_run *run = search->incumbent->run;
    pn_item *items = search->open.items;
    size_t n = search->open.n;
    candidate *candidates = NULL;
    if (!PN_NEW(run, candidates, n))
        return false;
    const pn_prices *prices = pn_tightest_prices(search);
    float band = spread ? band_for(search, size) : 0;
    guess(search, prices, band > 0, size);
    size_t taken = 0;
    size_t left = n;
    for (size_t i = 0; i < n; i++)
        candidates[items[i].note ? taken++ : --left] =
            (candidate){order_of(search, prices, &items[i], band, size), i};
    /* Half the core can leave the guess and half can join it. */
    size_t from_taken = pn_fewer(taken, size - pn_fewer(n - taken, size / 2));
    pick(run, items, candidates, taken, from_taken);
    pick(run, items, candidates + taken, n - taken, size - from_taken);
    PN_DELETE(run, candidates, n);
    for (size_t i = 0, picked = 0; i < n; i++) {
        if (items[i].note & PICKED) {
            items[i].note &= TAKEN;
            pn_swap_by_weight(&items[i], &items[picked++]);
        }
    }
    return true;
}
