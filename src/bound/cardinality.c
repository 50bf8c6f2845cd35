#include "bound/cardinality.h"

#include "runtime/workspace.h"

#include <math.h>

/* Floating point only guides the search here: any prices give a valid bound, and whoever prunes
 * with them does so in integers. */
typedef struct scored {
    uint64_t order; /* sorts as the profit does, the greatest first */
    size_t place;
} scored;

#define SORT_NAME(verb) verb##_scored
#define SORT_TYPE scored
#define SORT_BEFORE(a, b) ((a)->order < (b)->order + ((a)->place < (b)->place))
#include "runtime/sort_template.h"

enum { MOST_STEPS = 40 };

/* A selection of the right number of items, and a price on weight at which it is the best. */
typedef struct tangent {
    pn_total total;
    double price;
} tangent;

typedef struct search {
    pn_run *run;
    const pn_item *items;
    scored *scores;  /* of the items that are still in doubt */
    size_t n, count; /* their number, and how many of them to take */
    pn_total settled;
    double spread; /* between the heaviest and the lightest of them */
} search;

static double profit_at(const pn_item *item, double price) {
    return (double)item->value - price * (double)item->weight;
}

static uint64_t descending(double x) {
    union {
        double real;
        int64_t bits;
    } number = {x};
    return (uint64_t)(number.bits ^ (~(number.bits >> 63) & INT64_MAX));
}

/* The most profitable items; at an infinite price, the lightest. The last ends in its place. */
static tangent best_at(const search *s, double price) {
    for (scored *score = s->scores; score < s->scores + s->n; score++) {
        const pn_item *item = &s->items[score->place];
        score->order = isinf(price) ? (uint64_t)item->weight : descending(profit_at(item, price));
    }
    select_scored(s->run, s->scores, s->n, s->count - 1);
    tangent best = {s->settled, price};
    for (size_t i = 0; i < s->count; i++) {
        best.total.weight += s->items[s->scores[i].place].weight;
        best.total.value += s->items[s->scores[i].place].value;
    }
    return best;
}

/* Sets aside the items that stay in, or out, at any price within `range` of this one. */
static void settle(search *s, double price, double range) {
    double last = profit_at(&s->items[s->scores[s->count - 1].place], price);
    double margin = range * s->spread;
    size_t kept = 0;
    size_t count = s->count;
    int64_t lightest = INT64_MAX;
    int64_t heaviest = 0;
    for (size_t i = 0; i < s->n; i++) {
        const pn_item *item = &s->items[s->scores[i].place];
        int64_t doubt =
            -(int64_t)((fabs(profit_at(item, price) - last) <= margin) | (i + 1 == count));
        int64_t in = ~doubt & -(int64_t)(i < count);
        s->settled.weight += item->weight & in;
        s->settled.value += item->value & in;
        s->count += (size_t)in;
        lightest = pn_min(lightest, item->weight | (~doubt & INT64_MAX));
        heaviest = pn_max(heaviest, item->weight & doubt);
        s->scores[kept] = s->scores[i];
        kept -= (size_t)doubt;
    }
    s->n = kept;
    s->spread = (double)(heaviest - lightest);
}

/* The price on weight at which two selections have equal profit; false if there is none. */
static bool price_between(pn_total heavy, pn_total light, pn_prices *prices) {
    pn_wide run = heavy.weight - light.weight;
    int64_t rise = heavy.value - light.value;
    for (; run > INT64_MAX; run /= 2)
        rise /= 2;
    if (run <= 0 || rise < 0)
        return false;
    int64_t common = pn_gcd((int64_t)run, rise);
    prices->scale = (int64_t)run / common;
    prices->per_weight = rise / common;
    return true;
}

/* The bound is convex in the price on weight. Keep one tangent that is too heavy and one that fits,
 * and try the price where they cross. */
static void descend(pn_run *run, search *s, int64_t capacity, tangent heavy, tangent light,
                    pn_prices *prices) {
    for (int step = 0;
         step < MOST_STEPS && !pn_stopped(run) && price_between(heavy.total, light.total, prices);
         step++) {
        tangent next = best_at(s, (double)prices->per_weight / (double)prices->scale);
        double rise = (double)(next.total.value - light.total.value) * (double)prices->scale;
        if (rise <= (double)(next.total.weight - light.total.weight) * (double)prices->per_weight)
            break;
        *(next.total.weight > capacity ? &heavy : &light) = next;
        if (!isinf(light.price))
            settle(s, next.price, light.price - heavy.price);
    }
}

bool pn_price_count(pn_run *run, const pn_counting *problem, pn_count_case which, size_t count,
                    pn_prices *prices) {
    const pn_break *found = problem->found;
    size_t n = problem->n;
    search s = {.run = run, .items = problem->items, .n = n, .count = count};
    *prices = pn_prices_at(&found->item);
    prices->count = (int64_t)count;
    if (count == 0 || count > n || !PN_NEW(run, s.scores, n))
        return count <= n;
    int64_t lightest = INT64_MAX;
    int64_t heaviest = 0;
    for (size_t i = 0; i < n; i++) {
        s.scores[i].place = i;
        lightest = pn_min(lightest, s.items[i].weight);
        heaviest = pn_max(heaviest, s.items[i].weight);
    }
    s.spread = (double)(heaviest - lightest);
    tangent linear = {{problem->capacity - found->slack, found->value},
                      (double)found->item.value / (double)found->item.weight};
    if (count == found->count + 1)
        linear.total =
            (pn_total){linear.total.weight + found->item.weight, found->value + found->item.value};
    else if (count != found->count)
        linear = best_at(&s, linear.price);
    tangent far = best_at(&s, which == PN_AT_MOST ? 0 : INFINITY);
    bool fits = far.total.weight <= problem->capacity;
    if (which == PN_AT_MOST && fits)
        *prices = (pn_prices){.scale = 1, .count = (int64_t)count};
    else if (which == PN_AT_MOST || fits)
        descend(run, &s, problem->capacity, fits ? linear : far, fits ? far : linear, prices);
    pn_wide last = pn_reduced_cost(prices, &s.items[s.scores[s.count - 1].place]);
    prices->per_item = (last > 0) == (which == PN_AT_MOST) ? last : 0;
    PN_DELETE(run, s.scores, n);
    return which == PN_AT_MOST || fits;
}
