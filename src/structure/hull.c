#include "structure/hull.h"

#include "runtime/workspace.h"

#include <math.h>

/* Of the lanes from the third on, in units of the classes' own spread of ratios. */
static const double OFFSETS[PN_HULL_MULTIPLIERS] = {0, -0.12, 0.12, -0.3, 0.3, -0.6, 0.6, 1.5};

enum { LANE_BITS = 59 /* so that sums of a few lanes fit */ };

/* How the members of a class differ, per unit of weight: in value, and in profit at a ratio. */
typedef struct variation {
    double slope, spread;
} variation;

static variation variation_at(const pn_classes *classes, double ratio) {
    variation sums = {0, 0};
    double weights = 0;
    for (const pn_class *c = classes->list + 1; c < classes->list + classes->count; c++) {
        const pn_item *middle = &c->items[c->n / 2];
        for (const pn_item *item = c->items; item < c->items + c->n; item++) {
            double weight = (double)(item->weight - middle->weight);
            double value = (double)(item->value - middle->value);
            sums.slope += weight > 0 ? value : weight < 0 ? -value : 0;
            sums.spread += fabs(value - ratio * weight);
            weights += fabs(weight);
        }
    }
    return weights > 0 ? (variation){sums.slope / weights, fmin(sums.spread / weights, ratio)}
                       : (variation){ratio, 0};
}

/* The classes may have a slope of their own, as with a fee on each item. */
pn_real_multipliers pn_multipliers_around(const pn_classes *classes, double ratio) {
    variation usual = variation_at(classes, ratio);
    variation own = variation_at(classes, fmax(usual.slope, 0));
    bool sloped = usual.slope > ratio / 2 && own.spread < usual.spread / 2;
    pn_real_multipliers ratios;
    for (int i = 0; i < PN_HULL_MULTIPLIERS; i++)
        ratios.each[i] =
            sloped ? usual.slope + own.spread * OFFSETS[i] : ratio + usual.spread * OFFSETS[i];
    if (sloped)
        ratios.each[PN_HULL_MULTIPLIERS - 1] = ratio;
    return ratios;
}

bool pn_set_prices(const pn_subproblem *sub, const pn_real_multipliers *ratios,
                   pn_hull_multipliers *pricing) {
    double most = 0x1p-63;
    for (int i = 0; i < PN_HULL_MULTIPLIERS; i++)
        most = fmax(most, ratios->each[i]);
    double largest = (double)sub->total.value + most * (double)sub->total.weight;
    pricing->price_bits = (int)pn_min(60 - ilogb(most), 62);
    pricing->lane_bits = (int)pn_min(LANE_BITS - 1 - ilogb(largest), pricing->price_bits);
    if (pricing->lane_bits < 0 || sub->total.weight >> LANE_BITS > 0)
        return false;
    pricing->multipliers[0] = pricing->multipliers[1] = 0;
    for (int i = 2; i < PN_DIRECTIONS; i++)
        pricing->multipliers[i] = (int64_t)ldexp(ratios->each[i - 2], pricing->price_bits);
    return true;
}

static pn_wide profit_of(const pn_hull_multipliers *pricing, int lane, int64_t weight,
                         int64_t value) {
    return lane == 0 ? -weight
                     : value * ((pn_wide)1 << pricing->price_bits) -
                           (pn_wide)pricing->multipliers[lane] * weight;
}

static int64_t round_up(const pn_hull_multipliers *pricing, int lane, pn_wide profit) {
    return (int64_t)(lane == 0 ? profit : -(-profit >> (pricing->price_bits - pricing->lane_bits)));
}

pn_hull pn_allowance(const pn_hull_multipliers *pricing, int64_t capacity, int64_t target) {
    pn_hull hull = {.key = 0};
    for (int lane = 0; lane < PN_DIRECTIONS; lane++)
        hull.lanes[lane] = round_up(pricing, lane, profit_of(pricing, lane, -capacity, -target));
    return hull;
}

typedef struct ranked {
    pn_wide profit;
    size_t place;
} __attribute__((packed, aligned(8))) ranked;

#define SORT_NAME(verb) verb##_profits
#define SORT_TYPE ranked
#define SORT_BEFORE(a, b) ((a)->profit + ((a)->place < (b)->place) > (b)->profit)
#include "runtime/sort_template.h"

static bool list_lane(pn_run *run, const pn_hull_multipliers *pricing, int lane,
                      const pn_class *members, ranked *order, pn_options *options) {
    size_t n = members->n;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 0; i < n; i++) {
        order[i] = (ranked){
            profit_of(pricing, lane, members->items[i].weight, members->items[i].value), i};
        rises += i > 0 && order[i].profit > order[i - 1].profit;
        falls += i > 0 && order[i].profit < order[i - 1].profit;
    }
    if (rises > 0 && falls > 0 && !sort_profits(run, order, n))
        return false;
    pn_wide total = 0;
    options->peaks[lane] = 0;
    for (size_t k = 1; k <= n; k++) {
        pn_wide profit = order[falls == 0 ? n - k : k - 1].profit;
        options->peaks[lane] += profit > 0;
        options->hulls[k].lanes[lane] = round_up(pricing, lane, total += profit);
    }
    return !pn_stopped(run);
}

bool pn_list_options(pn_run *run, const pn_hull_multipliers *pricing, const pn_class *members,
                     bool counted, pn_options *options) {
    *options = (pn_options){options->hulls, counted ? members->n + 1 : 1};
    for (size_t k = 0; k < options->n; k++)
        options->hulls[k] = (pn_hull){.key = (int64_t)k * members->base};
    for (int lane = 0; lane < PN_DIRECTIONS && !counted; lane++) {
        pn_wide total = 0;
        for (const pn_item *item = members->items; item < members->items + members->n; item++) {
            pn_wide profit = profit_of(pricing, lane, item->weight, item->value);
            total += profit > 0 ? profit : 0;
        }
        options->hulls->lanes[lane] = round_up(pricing, lane, total);
    }
    ranked *order = NULL;
    bool done = !counted || PN_NEW(run, order, members->n);
    for (int lane = 0; lane < PN_DIRECTIONS && counted && done; lane++)
        done = list_lane(run, pricing, lane, members, order, options);
    PN_DELETE(run, order, members->n);
    return done;
}

pn_hull pn_any_option(const pn_options *options) {
    pn_hull hull = {.key = 0};
    for (int lane = 0; lane < PN_DIRECTIONS; lane++)
        hull.lanes[lane] = options->hulls[options->peaks[lane]].lanes[lane];
    return hull;
}

/* The first count in [from, to) at which a lane's sufficing is `wanted`; it changes only once. */
static size_t first_where(const pn_hull *hulls, int lane, int64_t rest, size_t from, size_t to,
                          bool wanted) {
    while (from < to) {
        size_t middle = (from + to) / 2;
        if ((hulls[middle].lanes[lane] + rest >= 0) == wanted)
            to = middle;
        else
            from = middle + 1;
    }
    return from;
}

pn_block pn_sufficient_options(const pn_options *options, const pn_hull *rest) {
    const pn_hull *hulls = options->hulls;
    pn_block range = {0, 0, options->n};
    for (int lane = 0; lane < PN_DIRECTIONS && range.from < range.to; lane++) {
        int64_t more = rest->lanes[lane];
        size_t peak = pn_min_size(pn_max_size(options->peaks[lane], range.from), range.to - 1);
        if (hulls[peak].lanes[lane] + more < 0)
            return (pn_block){0};
        if (hulls[range.from].lanes[lane] + more < 0)
            range.from = first_where(hulls, lane, more, range.from, peak, true);
        if (hulls[range.to - 1].lanes[lane] + more < 0)
            range.to = first_where(hulls, lane, more, peak, range.to, false);
    }
    return range;
}
