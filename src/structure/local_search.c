/* Error diffusion over the weights, and a descent by single flips in whitened coordinates. */
#include "structure/local_search.h"

#include "structure/detection.h"

#include <math.h>

enum {
    AXES = 3,
    MOST_SWEEPS = 12,
    HEAVY = 8, /* times the median weight, beyond which items are not flipped */
    SAMPLE = 256,
};

/* `mean` is the weight that the items after this one are meant to take: half of the lightest, which
 * weigh `light`, and a fixed share of the others. An item is taken if that leaves the room nearer
 * to it. */
void pn_diffuse(pn_draft *draft, uint64_t seed) {
    pn_total total;
    pn_sum(draft->run, draft->items, draft->n, &total);
    pn_wide rest = total.weight;
    double room = (double)draft->room;
    double light = fmax(fmin(room, (double)(rest - draft->room)), 0);
    double share = (room - light / 2) / ((double)rest - light);
    for (const pn_item *item = draft->items; item < draft->items + draft->n; item++) {
        if (pn_stopped_at(draft->run, (size_t)(item - draft->items)))
            return;
        rest -= item->weight;
        double left = rest <= INT64_MAX ? (double)(int64_t)rest : (double)rest;
        double mean = left <= light ? left / 2 : light / 2 + share * (left - light);
        /* Where the lighter items can make up for either choice, chance has a say. */
        double leeway = fmin((double)item->weight * 2, fmin(mean, left - mean) / 4);
        double chance = (double)(int32_t)pn_mix(seed + item->id) * 0x1p-31;
        bool taken =
            item->weight <= draft->room &&
            (double)(int64_t)draft->room - mean + leeway * chance >= (double)item->weight / 2;
        draft->chosen[item->id] = taken;
        draft->room -= taken ? item->weight : 0;
    }
}

typedef struct point {
    double at[AXES];
} point;

static double dot(point a, point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static point features(const pn_side_totals *totals, const pn_item *item) {
    int64_t rest = totals->divisor ? item->weight / item->value % totals->divisor : 0;
    rest -= rest > totals->divisor / 2 ? totals->divisor : 0;
    return (point){.at = {totals->counting, (double)(rest * item->value), (double)item->weight}};
}

/* Axes in which the items' features are uncorrelated and of one size (Gram and Schmidt). The weight
 * comes last and counts least, since exchanges can still repair it. */
static void find_axes(const pn_draft *draft, const pn_side_totals *totals, size_t first,
                      point axes[AXES]) {
    point moments[AXES] = {0};
    for (size_t i = 0; i < SAMPLE; i++) {
        point p = features(totals, &draft->items[first + i * (draft->n - first) / SAMPLE]);
        for (int a = 0; a < AXES * AXES; a++)
            moments[a / AXES].at[a % AXES] += p.at[a / AXES] * p.at[a % AXES] / SAMPLE;
    }
    for (int a = 0; a < AXES; a++) {
        double variance = moments[a].at[a];
        axes[a] = (point){0};
        axes[a].at[a] = 1;
        for (int b = 0; b < a; b++) {
            double along = dot(axes[b], moments[a]);
            variance -= along * along;
            for (int c = 0; c < AXES; c++)
                axes[a].at[c] -= along * axes[b].at[c];
        }
        double scale = variance > moments[a].at[a] * 1e-13 ? 1 / sqrt(variance) : 0;
        for (int c = 0; c < AXES; c++)
            axes[a].at[c] *= a == AXES - 1 ? scale / 4 : scale;
    }
}

static point along(const point axes[AXES], point p) {
    return (point){.at = {dot(axes[0], p), dot(axes[1], p), dot(axes[2], p)}};
}

size_t pn_local_search(pn_draft *draft, pn_side_totals totals, uint64_t seed) {
    size_t first = 0;
    while (draft->items[first].weight / HEAVY > draft->items[draft->n / 2].weight)
        first++;
    point axes[AXES];
    find_axes(draft, &totals, first, axes);
    point lack = features(
        &totals,
        &(pn_item){.weight = totals.divisor ? (int64_t)(draft->room -
                                                        pn_floor_div(draft->room, totals.divisor) *
                                                            totals.divisor)
                                            : 0,
                   .value = 1});
    lack.at[0] = totals.counting ? (double)totals.more_items : 0;
    lack.at[1] -= totals.long_way ? copysign((double)totals.divisor, lack.at[1]) : 0;
    lack.at[2] = (double)draft->room;
    lack = along(axes, lack);
    size_t n = draft->n - first;
    /* A stride near the golden ratio, and coprime to n, visits every item and mixes the magnitudes.
     */
    size_t stride = (size_t)((double)n * 0.618) + 1;
    while (pn_gcd((int64_t)n, (int64_t)stride) != 1)
        stride++;
    size_t visits = 0;
    for (size_t idle = 0, place = seed % n;
         idle < n && visits < MOST_SWEEPS * n && dot(lack, lack) > 0.1; idle++, visits++) {
        if (pn_stopped_at(draft->run, visits))
            break;
        place = (place + stride) % n;
        const pn_item *item = &draft->items[first + place];
        point p = along(axes, features(&totals, item));
        int sign = draft->chosen[item->id] ? -1 : 1;
        /* |lack - sign p| < |lack| exactly if 2 sign (lack . p) > p . p. */
        if (2 * sign * dot(lack, p) <= dot(p, p))
            continue;
        for (int a = 0; a < AXES; a++)
            lack.at[a] -= sign * p.at[a];
        draft->chosen[item->id] ^= 1;
        draft->room -= (pn_wide)sign * item->weight;
        idle = 0;
    }
    return visits;
}
