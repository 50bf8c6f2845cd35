/* Each round tries a step length, and discards the breakpoints on one side of it. */
#include "bound/ratio_test.h"

#include <math.h>

/* Lengths within this share of each other count as tied. */
static const double TIE_TOLERANCE = 0x1p-49;

static const pn_breakpoint KEY = {.variable = {.group = PN_NOTHING, .vertex = PN_NOTHING}};

/* The median of three breakpoints' lengths. */
static double sample_length(const pn_breakpoint *breakpoints, size_t count) {
    double lengths[3];
    for (size_t i = 0; i < 3; i++) {
        size_t place = (size_t)((pn_uwide)pn_mix(3 * count + i) * count >> 64);
        lengths[i] = breakpoints[place].cost / breakpoints[place].gain;
    }
    return fmax(fmin(lengths[0], lengths[1]), fmin(fmax(lengths[0], lengths[1]), lengths[2]));
}

/* Of the group that starts at `first`: the breakpoint with the greatest length gain - cost, or KEY
 * if none is above 0. Sets the group's end. */
static inline const pn_breakpoint *best_vertex(const pn_breakpoint *first, const pn_breakpoint *end,
                                               double length, const pn_breakpoint **group_end) {
    const pn_breakpoint *best = &KEY;
    const pn_breakpoint *at = first;
    for (double greatest = 0; at < end && at->variable.group == first->variable.group; at++) {
        double lead = length * at->gain - at->cost;
        best = lead > greatest ? at : best;
        greatest = lead > greatest ? lead : greatest;
    }
    *group_end = at;
    return best;
}

/* Counts a group, and now and then polls. What a loop leaves means nothing once this is false. */
static inline bool goes_on(pn_run *run, size_t *groups) {
    ++*groups;
    return !pn_stopped_at(run, *groups);
}

static double total_gain(pn_run *run, const pn_breakpoint *at, const pn_breakpoint *end,
                         double length) {
    double gain = 0;
    for (size_t groups = 0; at < end && goes_on(run, &groups);)
        gain += best_vertex(at, end, length, &at)->gain;
    return gain;
}

/* The step is shorter than this length. So a breakpoint still matters only if cost / gain < length,
 * and it gains no more than its group's best vertex there. Returns how many are kept. */
static size_t keep_earlier(pn_run *run, pn_breakpoint *breakpoints, size_t count, double length) {
    const pn_breakpoint *end = breakpoints + count;
    size_t kept = 0;
    size_t groups = 0;
    for (const pn_breakpoint *at = breakpoints, *group_end; at < end && goes_on(run, &groups);) {
        double best_gain = best_vertex(at, end, length, &group_end)->gain;
        for (; at < group_end; at++) {
            bool matters = (length * at->gain > at->cost) & (at->gain <= best_gain);
            breakpoints[kept] = *at;
            kept += matters;
        }
    }
    return kept;
}

typedef struct long_step {
    double needed; /* the infeasibility that is left */
    uint32_t *keys;
    pn_basic entering; /* not an edge until it is found */
} long_step;

/* The step is at least this long, so each group's key moves to its best vertex there. Vertices that
 * tie with those are then taken in order, until one would gain all that is needed, and enters.
 * Keeps the later breakpoints, measured from the new keys, and returns how many they are. */
static size_t advance(pn_run *run, long_step *step, pn_breakpoint *breakpoints, size_t count,
                      double length) {
    const pn_breakpoint *end = breakpoints + count;
    double tied_length = length * (1 + 2 * TIE_TOLERANCE);
    size_t kept = 0;
    size_t groups = 0;
    for (const pn_breakpoint *at = breakpoints, *group_end; at < end && goes_on(run, &groups);) {
        pn_breakpoint key = *best_vertex(at, end, length, &group_end);
        const pn_breakpoint *tie = &key;
        for (const pn_breakpoint *other = at; other < group_end; other++)
            if ((other->gain > tie->gain) &
                (other->cost - key.cost <= tied_length * (other->gain - key.gain)))
                tie = other;
        if (tie != &key && !pn_is_edge(step->entering)) {
            step->needed -= tie->gain - key.gain;
            if (step->needed <= 0)
                step->entering = tie->variable;
            else
                key = *tie;
        }
        if (key.gain > 0)
            step->keys[key.variable.group] = key.variable.vertex;
        for (; at < group_end; at++) {
            double cost = at->cost - key.cost;
            breakpoints[kept] = (pn_breakpoint){
                .cost = cost > 0 ? cost : 0, .gain = at->gain - key.gain, .variable = at->variable};
            kept += breakpoints[kept].gain > 0;
        }
    }
    return kept;
}

/* The first length that it tries is the blocking one, if there is one. */
pn_basic pn_take_long_step(pn_run *run, pn_breakpoint *breakpoints, size_t count, double needed,
                           const pn_breakpoint *blocking, uint32_t *keys) {
    long_step step = {.needed = needed, .entering = PN_NO_VARIABLE};
    step.keys = keys;
    bool at_blocking = blocking->gain > 0;
    while (count > 0 && !pn_is_edge(step.entering) && !run->halted) {
        size_t before = count;
        double length =
            at_blocking ? blocking->cost / blocking->gain : sample_length(breakpoints, count);
        length *= 1 - TIE_TOLERANCE;
        double gain = total_gain(run, breakpoints, breakpoints + count, length);
        if (gain >= step.needed) {
            count = keep_earlier(run, breakpoints, count, length);
        } else {
            step.needed -= gain;
            count = advance(run, &step, breakpoints, count, length);
            if (at_blocking)
                break;
        }
        if (count == before && !at_blocking && !pn_is_edge(step.entering))
            return breakpoints->variable; /* rounding has kept even the sampled one */
        at_blocking = false;
    }
    return pn_is_edge(step.entering) ? step.entering : blocking->variable;
}
