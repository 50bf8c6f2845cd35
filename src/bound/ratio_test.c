/* Finds how far the prices move in one dual step. */
#include "bound/ratio_test.h"

#include <math.h>

/* Slopes within this share of each other count as tied. */
static const double BLUR = 0x1p-49;

static const pn_breakpoint STAY = {0, 0, {PN_NOTHING, PN_NOTHING}};

static double pivot_slope(const pn_breakpoint *climbs, size_t n) {
    double slopes[3];
    for (size_t i = 0; i < 3; i++) {
        const pn_breakpoint *climb = climbs + (size_t)((pn_uwide)pn_mix(3 * n + i) * n >> 64);
        slopes[i] = climb->cost / climb->gain;
    }
    return fmax(fmin(slopes[0], slopes[1]), fmin(fmax(slopes[0], slopes[1]), slopes[2]));
}

/* The climb of one group that pays best at a slope, or STAY. Sets the end of that group. */
static inline const pn_breakpoint *summit(const pn_breakpoint *first, const pn_breakpoint *last,
                                          double slope, const pn_breakpoint **end) {
    const pn_breakpoint *best = &STAY;
    const pn_breakpoint *at = first;
    for (double most = 0; at < last && at->to.group == first->to.group; at++) {
        double profit = slope * at->gain - at->cost;
        best = profit > most ? at : best;
        most = profit > most ? profit : most;
    }
    *end = at;
    return best;
}

/* For the loops over the groups. What they leave means nothing once this is false. */
static inline bool goes_on(pn_run *run, size_t *turn) {
    ++*turn;
    return !pn_stopped_at(run, *turn);
}

static double gain_at(pn_run *run, const pn_breakpoint *at, const pn_breakpoint *last,
                      double slope) {
    double gain = 0;
    for (size_t turn = 0; at < last && goes_on(run, &turn);)
        gain += summit(at, last, slope, &at)->gain;
    return gain;
}

/* The step ends below this slope, so only what leads to each summit still matters. */
static size_t keep_below(pn_run *run, pn_breakpoint *climbs, size_t n, double slope) {
    size_t kept = 0;
    size_t turn = 0;
    for (const pn_breakpoint *at = climbs, *end = at; at < climbs + n && goes_on(run, &turn);) {
        double reach = summit(at, climbs + n, slope, &end)->gain;
        for (; at < end; at++) {
            bool matters = (slope * at->gain > at->cost) & (at->gain <= reach);
            climbs[kept] = *at;
            kept += matters;
        }
    }
    return kept;
}

typedef struct ascent {
    double need;
    uint32_t *keys;
    pn_basic entering;
} ascent;

/* Every group climbs to its summit at the slope. Then the ties are taken in order, until one would
 * meet the need. */
static size_t climb_to(pn_run *run, ascent *a, pn_breakpoint *climbs, size_t n, double slope) {
    double beyond = slope * (1 + 2 * BLUR);
    size_t kept = 0;
    size_t turn = 0;
    for (const pn_breakpoint *at = climbs, *end = at; at < climbs + n && goes_on(run, &turn);) {
        pn_breakpoint reached = *summit(at, climbs + n, slope, &end);
        const pn_breakpoint *tie = &reached;
        for (const pn_breakpoint *other = at; other < end; other++)
            if ((other->gain > tie->gain) &
                (other->cost - reached.cost <= beyond * (other->gain - reached.gain)))
                tie = other;
        if (tie != &reached && a->entering.group == PN_NOTHING) {
            a->need -= tie->gain - reached.gain;
            if (a->need <= 0)
                a->entering = tie->to;
            else
                reached = *tie;
        }
        if (reached.gain > 0)
            a->keys[reached.to.group] = reached.to.vertex;
        for (; at < end; at++) {
            double cost = at->cost - reached.cost;
            climbs[kept] = (pn_breakpoint){cost > 0 ? cost : 0, at->gain - reached.gain, at->to};
            kept += climbs[kept].gain > 0;
        }
    }
    return kept;
}

pn_basic pn_take_long_step(pn_run *run, pn_breakpoint *climbs, size_t n, double need,
                           const pn_breakpoint *barrier, uint32_t *keys) {
    ascent a = {need, NULL, STAY.to};
    a.keys = keys;
    bool barred = barrier->gain > 0;
    while (n > 0 && a.entering.group == PN_NOTHING && !run->halted) {
        size_t before = n;
        double slope =
            (barred ? barrier->cost / barrier->gain : pivot_slope(climbs, n)) * (1 - BLUR);
        double gain = gain_at(run, climbs, climbs + n, slope);
        if (gain >= a.need) {
            n = keep_below(run, climbs, n, slope);
        } else {
            a.need -= gain;
            n = climb_to(run, &a, climbs, n, slope);
            if (barred)
                break;
        }
        if (n == before && !barred && a.entering.group == PN_NOTHING)
            return climbs->to; /* rounding has kept the pivot itself */
        barred = false;
    }
    return a.entering.group == PN_NOTHING ? barrier->to : a.entering;
}
