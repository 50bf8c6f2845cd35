/* Chooses the directions of hulls and their fixed point, and finds the hulls of a class's options.
 */
#include "structure/hull.h"

#include "runtime/workspace.h"

#include <math.h>

/* Of the multipliers from their centre, in units of the classes' own spread of ratios. */
static const double OFFSETS[PN_HULL_MULTIPLIERS] = {0, -0.12, 0.12, -0.3, 0.3, -0.6, 0.6, 1.5};

enum { PROFIT_BITS = 59 };

/* How the members of a class differ, per unit of weight: in value, and in profit at a ratio. */
typedef struct variation {
    double slope, spread;
} variation;

static variation variation_at(const pn_classes *classes, double ratio) {
    variation sums = {.slope = 0, .spread = 0};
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
    return weights > 0 ? (variation){.slope = sums.slope / weights,
                                     .spread = fmin(sums.spread / weights, ratio)}
                       : (variation){.slope = ratio, .spread = 0};
}

/* The classes may have a slope of their own, as with a fee on each item. */
pn_real_multipliers pn_multipliers_around(const pn_classes *classes, double ratio) {
    variation usual = variation_at(classes, ratio);
    variation own = variation_at(classes, fmax(usual.slope, 0));
    bool sloped = usual.slope > ratio / 2 && own.spread < usual.spread / 2;
    pn_real_multipliers real;
    for (int i = 0; i < PN_HULL_MULTIPLIERS; i++)
        real.each[i] =
            sloped ? usual.slope + own.spread * OFFSETS[i] : ratio + usual.spread * OFFSETS[i];
    if (sloped)
        real.each[PN_HULL_MULTIPLIERS - 1] = ratio;
    return real;
}

/* The bits are the most for which, with y the greatest multiplier,
 *
 *     y 2^multiplier_bits < 2^61,    (sum v[j] + y sum w[j]) 2^profit_bits < 2^59.
 *
 * So an exact profit fits 128 bits, and the sum of a few hulls fits int64. */
bool pn_round_multipliers(const pn_subproblem *sub, const pn_real_multipliers *real,
                          pn_hull_multipliers *multipliers) {
    double most = 0x1p-63;
    for (int i = 0; i < PN_HULL_MULTIPLIERS; i++)
        most = fmax(most, real->each[i]);
    double largest = (double)sub->total.value + most * (double)sub->total.weight;
    multipliers->multiplier_bits = (int)pn_min(60 - ilogb(most), 62);
    multipliers->profit_bits =
        (int)pn_min(PROFIT_BITS - 1 - ilogb(largest), multipliers->multiplier_bits);
    if (multipliers->profit_bits < 0 || sub->total.weight >> PROFIT_BITS > 0)
        return false;
    multipliers->scaled[0] = multipliers->scaled[1] = 0;
    for (int i = 2; i < PN_DIRECTIONS; i++)
        multipliers->scaled[i] = (int64_t)ldexp(real->each[i - 2], multipliers->multiplier_bits);
    return true;
}

/* (value - y * weight) * 2^multiplier_bits, exactly. */
static pn_wide profit_of(const pn_hull_multipliers *multipliers, int d, int64_t weight,
                         int64_t value) {
    return d == 0 ? -weight
                  : value * ((pn_wide)1 << multipliers->multiplier_bits) -
                        (pn_wide)multipliers->scaled[d] * weight;
}

static int64_t round_up(const pn_hull_multipliers *multipliers, int d, pn_wide profit) {
    return (int64_t)(d == 0
                         ? profit
                         : -(-profit >> (multipliers->multiplier_bits - multipliers->profit_bits)));
}

pn_hull pn_capacity_hull(const pn_hull_multipliers *multipliers, int64_t capacity, int64_t target) {
    pn_hull hull = {.key = 0};
    for (int d = 0; d < PN_DIRECTIONS; d++)
        hull.profits[d] = round_up(multipliers, d, profit_of(multipliers, d, -capacity, -target));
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

/* Prefix sums of the profits in falling order. The members are sorted by weight, so the profits are
 * often monotone already. */
static bool list_direction(pn_run *run, const pn_hull_multipliers *multipliers, int d,
                           const pn_class *members, ranked *order, pn_class_options *options) {
    size_t n = members->n;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 0; i < n; i++) {
        order[i] = (ranked){
            .profit = profit_of(multipliers, d, members->items[i].weight, members->items[i].value),
            .place = i};
        rises += i > 0 && order[i].profit > order[i - 1].profit;
        falls += i > 0 && order[i].profit < order[i - 1].profit;
    }
    if (rises > 0 && falls > 0 && !sort_profits(run, order, n))
        return false;
    pn_wide total = 0;
    options->peaks[d] = 0;
    for (size_t k = 1; k <= n; k++) {
        pn_wide profit = order[falls == 0 ? n - k : k - 1].profit;
        options->peaks[d] += profit > 0;
        options->hulls[k].profits[d] = round_up(multipliers, d, total += profit);
    }
    return !pn_stopped(run);
}

bool pn_list_options(pn_run *run, const pn_hull_multipliers *multipliers, const pn_class *members,
                     bool counted, pn_class_options *options) {
    *options = (pn_class_options){.hulls = options->hulls, .n = counted ? members->n + 1 : 1};
    for (size_t k = 0; k < options->n; k++)
        options->hulls[k] = (pn_hull){.key = (int64_t)k * members->base};
    for (int d = 0; d < PN_DIRECTIONS && !counted; d++) {
        pn_wide total = 0;
        for (const pn_item *item = members->items; item < members->items + members->n; item++) {
            pn_wide profit = profit_of(multipliers, d, item->weight, item->value);
            total += profit > 0 ? profit : 0;
        }
        options->hulls->profits[d] = round_up(multipliers, d, total);
    }
    ranked *order = NULL;
    bool done = !counted || PN_NEW(run, order, members->n);
    for (int d = 0; d < PN_DIRECTIONS && counted && done; d++)
        done = list_direction(run, multipliers, d, members, order, options);
    PN_DELETE(run, order, members->n);
    return done;
}

pn_hull pn_any_option(const pn_class_options *options) {
    pn_hull hull = {.key = 0};
    for (int d = 0; d < PN_DIRECTIONS; d++)
        hull.profits[d] = options->hulls[options->peaks[d]].profits[d];
    return hull;
}

/* The first k in [from, to) at which profit + rest >= 0 is `wanted`; that changes only once. */
static size_t first_where(const pn_hull *hulls, int d, int64_t rest, size_t from, size_t to,
                          bool wanted) {
    while (from < to) {
        size_t middle = (from + to) / 2;
        if ((hulls[middle].profits[d] + rest >= 0) == wanted)
            to = middle;
        else
            from = middle + 1;
    }
    return from;
}

/* By concavity, the options that suffice in one direction are a range around its peak. This
 * intersects those ranges. */
pn_block pn_sufficient_options(const pn_class_options *options, const pn_hull *rest) {
    const pn_hull *hulls = options->hulls;
    pn_block range = {.to = options->n};
    for (int d = 0; d < PN_DIRECTIONS && range.from < range.to; d++) {
        int64_t more = rest->profits[d];
        size_t peak = pn_min_size(pn_max_size(options->peaks[d], range.from), range.to - 1);
        if (hulls[peak].profits[d] + more < 0)
            return (pn_block){0};
        if (hulls[range.from].profits[d] + more < 0)
            range.from = first_where(hulls, d, more, range.from, peak, true);
        if (hulls[range.to - 1].profits[d] + more < 0)
            range.to = first_where(hulls, d, more, peak, range.to, false);
    }
    return range;
}
