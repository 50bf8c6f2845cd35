/* Finds the items' lattice, reduces its basis, and scans its lines through the triangle of
 * lattice.h. */
#include "bound/lattice.h"

#include "runtime/stats.h"

#include <math.h>

enum { MOST_REDUCTION_STEPS = 128, MOST_LINES = 32 };

typedef struct vector {
    pn_wide weight, value;
} vector;

/* The whole combinations of (step, rise) and (0, period), which is the Hermite normal form. With a
 * period, 0 <= rise < period. With none, the lattice is a single line. */
typedef struct lattice {
    int64_t step, rise, period;
} lattice;

/* Coordinates stay below 2^60, so a product with an int64 number is below 2^123, and a sum of a few
 * such products fits. */
static bool is_small(pn_wide x) { return pn_abs(x) < (pn_wide)1 << 60; }

static bool contains(const lattice *grid, const pn_item *item) {
    int64_t steps = grid->step == 1 ? item->weight : item->weight / grid->step;
    int64_t reached = 0;
    if (steps * grid->step != item->weight || __builtin_mul_overflow(steps, grid->rise, &reached))
        return false;
    return grid->period ? (item->value - reached) % grid->period == 0 : item->value == reached;
}

/* Adds an item to the lattice: Euclid's algorithm on the weights, with the values carried along. It
 * leaves a vector of no weight, whose value joins the period. False on overflow. */
static bool extend(lattice *grid, const pn_item *item) {
    vector a = {.weight = grid->step, .value = grid->rise};
    vector b = {.weight = item->weight, .value = item->value};
    while (b.weight != 0) {
        int64_t times = (int64_t)a.weight / (int64_t)b.weight;
        vector rest = {.weight = a.weight - times * b.weight, .value = a.value - times * b.value};
        if (grid->period)
            rest.value %= grid->period;
        if (!is_small(rest.value))
            return false;
        a = b;
        b = rest;
    }
    int64_t period = pn_gcd(grid->period, (int64_t)pn_abs(b.value));
    int64_t rise = (int64_t)a.value;
    if (period)
        rise = rise % period + (rise % period < 0 ? period : 0);
    *grid = (lattice){.step = (int64_t)a.weight, .rise = rise, .period = period};
    return is_small(a.weight) && is_small(rise);
}

typedef struct scan {
    const pn_item *items;
    lattice grid;
    atomic_size_t outside; /* the first item that is not on it */
} scan;

static void find_outside(void *context, pn_block block) {
    scan *s = context;
    const lattice grid = s->grid;
    size_t i = s->outside < block.from ? block.to : block.from;
    while (i < block.to && contains(&grid, &s->items[i]))
        i++;
    for (size_t known = s->outside;
         i < block.to && i < known && !atomic_compare_exchange_weak(&s->outside, &known, i);) {
    }
}

/* The lattice of all the items. False if it is every point, which says nothing, or on overflow or a
 * halt. Each item outside the lattice so far at least doubles its density, so there are few passes.
 */
static bool span(pn_run *run, const pn_item *items, size_t n, lattice *grid) {
    *grid = (lattice){.step = items[0].weight, .rise = items[0].value, .period = 0};
    for (size_t next = 1; grid->step != 1 || grid->period != 1;) { /* else every point is on it */
        scan s = {.items = items + next, .grid = *grid, .outside = n - next};
        if (!pn_pass(run, n - next, find_outside, &s))
            return false;
        next += s.outside;
        if (next == n)
            return true;
        if (!extend(grid, &items[next++]))
            return false;
    }
    return false;
}

/* How far a vector points above the tangent: (value - y * weight) * scale. */
static pn_wide height(vector e, const pn_multipliers *tangent) {
    return e.value * tangent->scale - e.weight * tangent->per_weight;
}

/* The inner product in the coordinates (height, weight * per_weight). In those the triangle has a
 * right angle and two equal sides, whatever y is. */
static double dot(vector a, vector b, const pn_multipliers *tangent) {
    double per_weight = (double)tangent->per_weight;
    return (double)height(a, tangent) * (double)height(b, tangent) +
           (double)a.weight * per_weight * (double)b.weight * per_weight;
}

/* Gauss's reduction, which leaves the shorter vector in `along`. Floating point only picks the
 * steps: each adds a whole multiple of one vector to the other, so any steps leave a basis. */
static void reduce_basis(vector *along, vector *across, const pn_multipliers *tangent) {
    for (int step = 0; step < MOST_REDUCTION_STEPS; step++) {
        if (dot(*across, *across, tangent) < dot(*along, *along, tangent)) {
            vector held = *along;
            *along = *across;
            *across = held;
        }
        double times = round(dot(*along, *across, tangent) / dot(*along, *along, tangent));
        if (times == 0 || fabs(times) > 1e18)
            return;
        vector next = {.weight = across->weight - (int64_t)times * along->weight,
                       .value = across->value - (int64_t)times * along->value};
        if (!is_small(next.weight) || !is_small(next.value))
            return;
        *across = next;
    }
}

/* The whole numbers i from `low` to `high` satisfy some inequalities. `loose` is the real lower end
 * rounded down, so if loose > high, no real number does. */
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

/* The lattice's points are i * along + j * across, and each j is a line. The triangle's apex, which
 * is the relaxed optimum, is between j = middle and the next line. */
typedef struct lines {
    vector along, across;
    pn_wide middle;
    const pn_relaxation *relaxed;
} lines;

/* Points `along` towards greater values. The apex is at dw = slack on the tangent, so by Cramer's
 * rule, with `area` the determinant of the basis, it has
 *
 *     j = (along.weight * count_term - height(along) * slack) / (area * scale).
 */
static bool choose_lines(const lattice *grid, const pn_relaxation *relaxed, lines *l) {
    const pn_multipliers *tangent = &relaxed->multipliers;
    *l = (lines){.along = {.weight = grid->step, .value = grid->rise},
                 .across = {.weight = 0, .value = grid->period},
                 .middle = 0,
                 .relaxed = relaxed};
    if (!is_small(grid->step) || !is_small(grid->rise) || !is_small(relaxed->slack) ||
        tangent->per_weight == 0)
        return false;
    reduce_basis(&l->along, &l->across, tangent);
    if (l->along.value < 0 || (l->along.value == 0 && l->along.weight < 0))
        l->along = (vector){.weight = -l->along.weight, .value = -l->along.value};
    pn_wide area = l->along.weight * l->across.value - l->along.value * l->across.weight;
    pn_wide numerator = 0;
    pn_wide count_part = 0;
    pn_wide denominator = 0;
    if (__builtin_mul_overflow(-height(l->along, tangent), relaxed->slack, &numerator) ||
        __builtin_mul_overflow(l->along.weight, relaxed->count_term, &count_part) ||
        __builtin_add_overflow(numerator, count_part, &numerator) ||
        __builtin_mul_overflow(area, (pn_wide)tangent->scale, &denominator))
        return false;
    l->middle = pn_floor_div(numerator, denominator);
    return true;
}

static bool point_at(const lines *l, pn_wide i, pn_wide j, vector *point) {
    if (!is_small(i) || !is_small(j))
        return false;
    *point = (vector){.weight = i * l->along.weight + j * l->across.weight,
                      .value = i * l->along.value + j * l->across.value};
    return is_small(point->weight) && is_small(point->value);
}

/* Visits the lattice points of the triangle with dv >= *gain, a line at a time, away from the apex.
 * The triangle is convex, so the scan ends at the first line that misses it. On each line, both
 * value and depth are greatest at an end of the range.
 *
 * With `cost`, it finds the greatest depth below the tangent. Without, it raises *gain past each
 * point that it finds. False if the scan does not end soon, or a number grows too large. */
static bool scan_lines(const lines *l, int direction, pn_wide *gain, pn_wide *cost) {
    const pn_multipliers *tangent = &l->relaxed->multipliers;
    const pn_wide count_term = l->relaxed->count_term;
    const pn_wide far = (pn_wide)1 << 125;
    for (int step = 0; step < MOST_LINES; step++) {
        pn_wide j = l->middle + (direction > 0) + (pn_wide)direction * step;
        vector start;
        if (!point_at(l, 0, j, &start))
            return false;
        interval range = {.loose = -far, .low = -far, .high = far};
        require(&range, l->along.weight, l->relaxed->slack - start.weight);
        require(&range, height(l->along, tangent), count_term - height(start, tangent));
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
        else if (count_term - height(end, tangent) > *cost)
            *cost = count_term - height(end, tangent);
    }
    return false;
}

/* Lowers the relaxation's bound. False if no lines were chosen. */
static bool tighten(pn_run *run, const pn_item *items, size_t n, int64_t target, lines *l,
                    int64_t *bound) {
    const pn_relaxation *relaxed = l->relaxed;
    lattice grid;
    if (!pn_uses(PN_LATTICE_BOUND) || *bound < target || !span(run, items, n, &grid))
        return false;
    if (grid.period == 0) { /* one ratio: dv = t * rise, for a whole t <= slack / step */
        pn_wide steps = pn_floor_div(relaxed->slack, grid.step);
        if (is_small(steps))
            *bound = pn_clamp(relaxed->value + steps * grid.rise, -1, *bound);
        return false;
    }
    if (!choose_lines(&grid, relaxed, l))
        return false;
    pn_wide gain = target - relaxed->value;
    if (scan_lines(l, -1, &gain, NULL) && scan_lines(l, 1, &gain, NULL))
        *bound = (int64_t)(relaxed->value + gain - 1);
    return true;
}

int64_t pn_lattice_bound(pn_run *run, const pn_item *items, size_t n, const pn_relaxation *relaxed,
                         int64_t target) {
    int64_t bound = pn_relaxed_bound(relaxed);
    tighten(run, items, n, target, &(lines){.relaxed = relaxed}, &bound);
    return bound;
}

pn_lattice_limits pn_find_lattice_limits(pn_run *run, const pn_item *items, size_t n,
                                         const pn_relaxation *relaxed, int64_t target) {
    pn_lattice_limits limits = {.bound = pn_relaxed_bound(relaxed),
                                .cost = pn_gap(relaxed, target)};
    lines l = {.relaxed = relaxed};
    pn_wide gain = target - relaxed->value;
    pn_wide cost = 0;
    if (tighten(run, items, n, target, &l, &limits.bound) && limits.bound >= target &&
        scan_lines(&l, -1, &gain, &cost) && scan_lines(&l, 1, &gain, &cost))
        limits.cost = cost;
    return limits;
}
