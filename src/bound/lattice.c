#include "bound/lattice.h"

#include "runtime/stats.h"

#include <math.h>

enum { MOST_REDUCTION_STEPS = 128, MOST_LINES = 32 };

typedef struct vector {
    pn_wide weight, value;
} vector;

/* The whole combinations of (step, rise) and (0, period). With a period, 0 <= rise < period. */
typedef struct lattice {
    int64_t step, rise, period;
} lattice;

/* Coordinates stay below 2^60, so that products with int64 numbers and their sums fit. */
static bool small(pn_wide x) { return pn_abs(x) < (pn_wide)1 << 60; }

static bool contains(const lattice *grid, const pn_item *item) {
    int64_t steps = grid->step == 1 ? item->weight : item->weight / grid->step;
    int64_t reached = 0;
    if (steps * grid->step != item->weight || __builtin_mul_overflow(steps, grid->rise, &reached))
        return false;
    return grid->period ? (item->value - reached) % grid->period == 0 : item->value == reached;
}

/* Euclid's algorithm on the weights, with the values carried along. False on overflow. */
static bool extend(lattice *grid, const pn_item *item) {
    vector a = {grid->step, grid->rise};
    vector b = {item->weight, item->value};
    while (b.weight != 0) {
        int64_t times = (int64_t)a.weight / (int64_t)b.weight;
        vector rest = {a.weight - times * b.weight, a.value - times * b.value};
        if (grid->period)
            rest.value %= grid->period;
        if (!small(rest.value))
            return false;
        a = b;
        b = rest;
    }
    int64_t period = pn_gcd(grid->period, (int64_t)pn_abs(b.value));
    int64_t rise = (int64_t)a.value;
    if (period)
        rise = rise % period + (rise % period < 0 ? period : 0);
    *grid = (lattice){(int64_t)a.weight, rise, period};
    return small(a.weight) && small(rise);
}

typedef struct scan {
    const pn_item *items;
    lattice grid;
    atomic_size_t stray; /* the first item that is not on it */
} scan;

static void find_stray(void *context, pn_block block) {
    scan *s = context;
    const lattice grid = s->grid;
    size_t i = s->stray < block.from ? block.to : block.from;
    while (i < block.to && contains(&grid, &s->items[i]))
        i++;
    for (size_t known = s->stray;
         i < block.to && i < known && !atomic_compare_exchange_weak(&s->stray, &known, i);) {
    }
}

/* Each stray at least doubles the lattice's density, so there are few. */
static bool span(pn_run *run, const pn_item *items, size_t n, lattice *grid) {
    *grid = (lattice){items[0].weight, items[0].value, 0};
    for (size_t next = 1; grid->step != 1 || grid->period != 1;) { /* else every point is on it */
        scan s = {items + next, *grid, n - next};
        if (!pn_pass(run, n - next, find_stray, &s))
            return false;
        next += s.stray;
        if (next == n)
            return true;
        if (!extend(grid, &items[next++]))
            return false;
    }
    return false;
}

/* How far a vector points above the tangent. */
static pn_wide height(vector e, const pn_multipliers *tangent) {
    return e.value * tangent->scale - e.weight * tangent->per_weight;
}

static double dot(vector a, vector b, const pn_multipliers *tangent) {
    double price = (double)tangent->per_weight;
    return (double)height(a, tangent) * (double)height(b, tangent) +
           (double)a.weight * price * (double)b.weight * price;
}

/* Gauss's reduction. Floating point only picks the steps; any steps leave a basis. */
static void shorten(vector *along, vector *across, const pn_multipliers *tangent) {
    for (int step = 0; step < MOST_REDUCTION_STEPS; step++) {
        if (dot(*across, *across, tangent) < dot(*along, *along, tangent)) {
            vector held = *along;
            *along = *across;
            *across = held;
        }
        double times = round(dot(*along, *across, tangent) / dot(*along, *along, tangent));
        if (times == 0 || fabs(times) > 1e18)
            return;
        vector next = {across->weight - (int64_t)times * along->weight,
                       across->value - (int64_t)times * along->value};
        if (!small(next.weight) || !small(next.value))
            return;
        *across = next;
    }
}

/* The whole numbers i that satisfy some inequalities; `loose` is `low` less at most 1. */
typedef struct interval {
    pn_wide loose, low, high;
} interval;

/* Adds the inequality i * slope <= room. */
static void require(interval *range, pn_wide slope, pn_wide room) {
    if (slope == 0) {
        if (room < 0)
            range->low = range->loose = (pn_wide)1 << 126;
        return;
    }
    pn_wide edge = pn_floor_div(room, slope);
    if (slope > 0) {
        range->high = edge < range->high ? edge : range->high;
    } else if (edge >= range->loose) {
        pn_wide low = edge + (edge * slope != room);
        range->loose = edge;
        range->low = low > range->low ? low : range->low;
    }
}

/* The lattice as lines i * along + j * across, measured from the relaxation's items, which are a
 * point of it. The relaxed optimum is between j = middle and the next line. */
typedef struct lines {
    vector along, across;
    pn_wide middle;
    const pn_relaxation *relaxed;
} lines;

static bool lay_lines(const lattice *grid, const pn_relaxation *relaxed, lines *l) {
    const pn_multipliers *tangent = &relaxed->multipliers;
    *l = (lines){{grid->step, grid->rise}, {0, grid->period}, 0, relaxed};
    if (!small(grid->step) || !small(grid->rise) || !small(relaxed->slack) ||
        tangent->per_weight == 0)
        return false;
    shorten(&l->along, &l->across, tangent);
    if (l->along.value < 0 || (l->along.value == 0 && l->along.weight < 0))
        l->along = (vector){-l->along.weight, -l->along.value};
    pn_wide area = l->along.weight * l->across.value - l->along.value * l->across.weight;
    pn_wide above = 0;
    pn_wide lifted = 0;
    pn_wide below = 0;
    if (__builtin_mul_overflow(-height(l->along, tangent), relaxed->slack, &above) ||
        __builtin_mul_overflow(l->along.weight, relaxed->lift, &lifted) ||
        __builtin_add_overflow(above, lifted, &above) ||
        __builtin_mul_overflow(area, (pn_wide)tangent->scale, &below))
        return false;
    l->middle = pn_floor_div(above, below);
    return true;
}

static bool point_at(const lines *l, pn_wide i, pn_wide j, vector *point) {
    if (!small(i) || !small(j))
        return false;
    *point = (vector){i * l->along.weight + j * l->across.weight,
                      i * l->along.value + j * l->across.value};
    return small(point->weight) && small(point->value);
}

/* Visits the points that fit, lie under the tangent and gain at least *gain, a line at a time, away
 * from the optimum. That region is convex, so the walk ends at the first line that misses it. With
 * `cost`, finds the greatest depth under the tangent; else raises *gain past each point that it
 * finds. False if the walk does not end soon, or a number grows too large. */
static bool walk(const lines *l, int direction, pn_wide *gain, pn_wide *cost) {
    const pn_multipliers *tangent = &l->relaxed->multipliers;
    const pn_wide lift = l->relaxed->lift;
    const pn_wide far = (pn_wide)1 << 125;
    for (int step = 0; step < MOST_LINES; step++) {
        pn_wide j = l->middle + (direction > 0) + (pn_wide)direction * step;
        vector start;
        if (!point_at(l, 0, j, &start))
            return false;
        interval range = {-far, -far, far};
        require(&range, l->along.weight, l->relaxed->slack - start.weight);
        require(&range, height(l->along, tangent), lift - height(start, tangent));
        require(&range, -l->along.value, start.value - *gain);
        if (range.loose > range.high)
            return true;
        if (range.low > range.high)
            continue;
        vector end;
        if (!point_at(l, cost && height(l->along, tangent) > 0 ? range.low : range.high, j, &end))
            return false;
        if (!cost)
            *gain = end.value + 1;
        else if (lift - height(end, tangent) > *cost)
            *cost = lift - height(end, tangent);
    }
    return false;
}

pn_lattice_limits pn_lattice_bound(pn_run *run, const pn_item *items, size_t n,
                                   const pn_relaxation *relaxed, int64_t target) {
    pn_lattice_limits limits = {pn_relaxed_bound(relaxed), pn_gap(relaxed, target)};
    lattice grid;
    lines l;
    if (!pn_uses(PN_LATTICE_BOUND) || limits.bound < target || !span(run, items, n, &grid))
        return limits;
    if (grid.period == 0) { /* all items have one ratio */
        pn_wide steps = pn_floor_div(relaxed->slack, grid.step);
        if (small(steps))
            limits.bound = pn_clamp(relaxed->value + steps * grid.rise, -1, limits.bound);
        return limits;
    }
    if (!lay_lines(&grid, relaxed, &l))
        return limits;
    pn_wide gain = target - relaxed->value;
    if (walk(&l, -1, &gain, NULL) && walk(&l, 1, &gain, NULL))
        limits.bound = (int64_t)(relaxed->value + gain - 1);
    pn_wide cost = 0;
    gain = target - relaxed->value;
    if (limits.bound >= target && walk(&l, -1, &gain, &cost) && walk(&l, 1, &gain, &cost))
        limits.cost = cost;
    return limits;
}
