#include "search/tighten.h"

#include "bound/lattice.h"
#include "reduce/alike.h"
#include "reduce/dominance.h"
#include "runtime/tuning.h"

#include <string.h>

void pn_search_accept(pn_search *search) {
    const pn_open *open = &search->open;
    int64_t value = 0;
    for (size_t i = 0; i < open->n; i++)
        value += open->items[i].note ? open->items[i].value : 0;
    value = open->fixed_value + value * open->value_unit;
    if (value <= search->incumbent->value)
        return;
    memcpy(search->incumbent->best, open->taken, search->incumbent->ids);
    for (size_t i = 0; i < open->n; i++)
        search->incumbent->best[open->items[i].id] = open->items[i].note != 0;
    pn_improve(search->incumbent, value);
}

static int64_t open_target(const pn_search *search) {
    return pn_open_target(&search->open, search->incumbent->target);
}

static bool going_on(pn_search *search) {
    return !pn_is_proved(search->incumbent) && !pn_stopped(search->incumbent->run);
}

static int64_t whole_bound(const pn_open *open, int64_t open_bound) {
    return pn_clamp(open->fixed_value + (pn_wide)open->value_unit * open_bound, -1, INT64_MAX);
}

static bool limit(pn_search *search, int64_t open_bound) {
    pn_tighten_bound(search->incumbent, whole_bound(&search->open, open_bound));
    return going_on(search);
}

/* Ends the search if the open items leave no choice. */
static bool still_open(pn_search *search) {
    pn_open *open = &search->open;
    if (open->capacity >= 0 && pn_drop_heavy(open).weight > open->capacity)
        return going_on(search);
    int64_t target = search->incumbent->target;
    if (open->capacity >= 0) {
        for (size_t i = 0; i < open->n; i++)
            open->items[i].note = 1;
        pn_search_accept(search);
    }
    pn_close(search->incumbent, target);
    return false;
}

/* Bounds the search by a relaxation, and fixes the items that cost too much at its prices. */
static bool fix_by(pn_search *search, const pn_relaxation *relaxed) {
    pn_open *open = &search->open;
    pn_lattice_limits limits = pn_lattice_bound(open->items, open->n, relaxed, open_target(search));
    if (!limit(search, limits.bound))
        return false;
    pn_fix_costly(open, &relaxed->prices, limits.cost);
    pn_fix_alike(search->incumbent->run, open, &relaxed->prices, limits.cost);
    return still_open(search);
}

static bool relax(const pn_search *search, const pn_prices *prices, pn_relaxation *relaxed) {
    return pn_relax(prices, search->open.items, search->open.n, (int64_t)search->open.capacity,
                    relaxed);
}

static bool fix_linear(pn_search *search) {
    pn_open *open = &search->open;
    pn_find_break(search->incumbent->run, open->items, open->n, pn_total_of(open->items, open->n),
                  (int64_t)open->capacity, &search->found);
    pn_relaxation relaxed = pn_linear_relaxation(&search->found);
    search->linear = relaxed.prices;
    search->linear_margin = pn_margin(&relaxed, open_target(search));
    return fix_by(search, &relaxed);
}

const pn_prices *pn_tightest_prices(pn_search *search) {
    search->limit.prices.count = search->limit.count - search->open.fixed_in;
    return search->limit.prices.per_item != 0 ? &search->limit.prices : &search->linear;
}

static bool fix_counted(pn_search *search) {
    pn_relaxation relaxed;
    return search->limit.prices.per_item == 0 ||
           !relax(search, pn_tightest_prices(search), &relaxed) || fix_by(search, &relaxed);
}

/* The relaxed optimum at some prices is a selection too, and a good one if it fits. */
static void offer_priced(pn_search *search, const pn_prices *prices) {
    pn_open *open = &search->open;
    pn_wide room = open->capacity;
    for (pn_item *item = open->items; item < open->items + open->n; item++) {
        item->note = pn_reduced_cost(prices, item) > 0;
        room -= item->weight & -(int64_t)item->note;
    }
    for (pn_item *item = open->items; room > 0 && item < open->items + open->n; item++) {
        if (item->weight <= room && !item->note && pn_reduced_cost(prices, item) == 0) {
            item->note = 1;
            room -= item->weight;
        }
    }
    if (room >= 0)
        pn_search_accept(search);
}

/* Sets the limit's prices, and its bound on the whole instance. */
static void price_limit(pn_search *search, pn_count_limit *limit) {
    pn_open *open = &search->open;
    pn_counting problem = {open->items, open->n, (int64_t)open->capacity, &search->found};
    int64_t count = limit->count - open->fixed_in;
    bool binding = (limit->which == PN_AT_MOST) == (count <= (int64_t)search->found.count);
    pn_relaxation relaxed;
    limit->prices.per_item = 0;
    limit->bound = search->incumbent->bound;
    if (!binding)
        return;
    if (count < 0 || (count == 0 && open_target(search) > 0) ||
        !pn_price_count(search->incumbent->run, &problem, limit->which, (size_t)count,
                        &limit->prices))
        limit->bound = -1;
    else if (relax(search, &limit->prices, &relaxed))
        limit->bound = pn_min(
            limit->bound,
            whole_bound(
                open, pn_lattice_bound(open->items, open->n, &relaxed, open_target(search)).bound));
    if (limit->bound > search->incumbent->value && limit->prices.per_item != 0)
        offer_priced(search, &limit->prices);
}

/* Of the two cases, keeps the one that can reach the target. If both can, but lose a good share of
 * the gap, they are worth searching apart. */
static bool find_limit(pn_search *search) {
    const pn_incumbent *incumbent = search->incumbent;
    int64_t greedy = search->open.fixed_in + (int64_t)search->found.count;
    pn_count_limit cases[2] = {{true, PN_AT_MOST, greedy}, {true, PN_AT_LEAST, greedy + 1}};
    price_limit(search, &cases[0]);
    price_limit(search, &cases[1]);
    bool second = cases[1].bound > cases[0].bound;
    double gap = (double)(incumbent->bound - incumbent->target);
    double lost = 2 * (double)incumbent->bound - (double)cases[0].bound - (double)cases[1].bound;
    if (cases[!second].bound < incumbent->target) {
        search->limit = cases[second];
    } else if (lost > gap / 4 && search->open.n > 4 * pn_tuning.first_core) {
        search->branches[0] = cases[second];
        search->branches[1] = cases[!second];
    }
    pn_tighten_bound(search->incumbent, cases[second].bound);
    return going_on(search);
}

/* Pricing takes several passes, so it waits until the open items or the gap have halved. Where the
 * gap is a sliver of one item's value, a small core will probably close it, so it waits for those.
 */
static bool price_count(pn_search *search) {
    pn_open *open = &search->open;
    int64_t gap = search->incumbent->bound - search->incumbent->target;
    bool due = search->counted_among == 0 || open->n < search->counted_among / 2 ||
               (!search->limit.known && gap < search->counted_gap / 2);
    bool sliver = search->linear_margin / search->linear.scale < search->linear.per_weight / 4096;
    if (!due || (sliver && search->thorough_for == 0))
        return true;
    search->counted_among = open->n;
    search->counted_gap = gap;
    pn_find_break(search->incumbent->run, open->items, open->n, pn_total_of(open->items, open->n),
                  (int64_t)open->capacity, &search->found);
    if (!search->limit.known)
        return find_limit(search) && fix_counted(search);
    price_limit(search, &search->limit);
    pn_tighten_bound(search->incumbent, search->limit.bound);
    return going_on(search) && fix_counted(search);
}

static bool fix_dominated(pn_search *search) {
    int64_t target = open_target(search);
    pn_relaxation relaxed;
    if (relax(search, pn_tightest_prices(search), &relaxed) &&
        limit(search, pn_relaxed_bound(&relaxed)))
        pn_fix_dominated(search->incumbent->run, &search->open, &relaxed.prices,
                         pn_margin(&relaxed, target), target);
    return going_on(search) && still_open(search);
}

/* A piece counts as one item, which spoils any limit on the count: `most` says when it is worth it.
 */
static bool merge(pn_search *search, size_t most) {
    if (search->in_branch || search->merged.members ||
        !pn_merge(search->incumbent->run, &search->open, search->capacity, most,
                  search->incumbent->best, &search->merged))
        return true;
    search->limit = search->branches[0] = search->branches[1] = (pn_count_limit){0};
    search->counted_among = 0;
    return still_open(search) && fix_linear(search);
}

static bool divide(pn_search *search) {
    pn_open before = search->open;
    pn_divide(&search->open);
    if (search->open.weight_unit == before.weight_unit &&
        search->open.value_unit == before.value_unit)
        return true;
    search->limit.prices.per_item = 0;
    search->branches[0].known = false;
    search->counted_among = 0;
    return fix_linear(search);
}

static bool tighten_quickly(pn_search *search) {
    bool first = search->tightened_for == 0;
    search->tightened_for = search->incumbent->target;
    return still_open(search) && fix_counted(search) && fix_linear(search) &&
           (!first || merge(search, search->open.n / 24)) && divide(search) && price_count(search);
}

static bool tighten_thoroughly(pn_search *search) {
    search->thorough_for = search->incumbent->target;
    return price_count(search) && fix_dominated(search) &&
           merge(search, search->limit.known ? search->open.n / 3 : search->open.n * 7 / 8) &&
           tighten_quickly(search);
}

bool pn_tighten(pn_search *search, bool thorough) {
    if (search->tightened_for != search->incumbent->target && !tighten_quickly(search))
        return false;
    bool due =
        thorough && search->thorough_for != search->incumbent->target && !search->branches[0].known;
    return due ? tighten_thoroughly(search) : going_on(search);
}
