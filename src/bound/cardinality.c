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
    pn_total settled, sum;
    double price;  /* of the last scores */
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

static void score_block(void *context, pn_block block) {
    const search *s = context;
    double price = s->price;
    for (scored *score = s->scores + block.from; score < s->scores + block.to; score++) {
        const pn_item *item = &s->items[score->place];
        score->order = isinf(price) ? (uint64_t)item->weight : descending(profit_at(item, price));
    }
}

static void add_block(void *context, pn_block block) {
    search *s = context;
    pn_total total = {0, 0};
    for (size_t i = block.from; i < block.to; i++)
        total = pn_plus(total, pn_total_of(&s->items[s->scores[i].place], 1));
    pn_lock(s->run);
    s->sum = pn_plus(s->sum, total);
    pn_unlock(s->run);
}

/* The most profitable items; at an infinite price, the lightest. The last ends in its place. It
 * means nothing if the run halts. */
static tangent best_at(search *s, double price) {
    s->price = price;
    s->sum = s->settled;
    if (pn_pass(s->run, s->n, score_block, s) &&
        select_scored(s->run, s->scores, s->n, s->count - 1))
        pn_pass(s->run, s->count, add_block, s);
    return (tangent){s->sum, price};
}

typedef struct sifting {
    search *s;
    double last, distance; /* items this far from the last one's profit stay in doubt */
    size_t count;          /* the search's, before */
    int64_t lightest, heaviest;
} sifting;

static size_t set_aside_block(void *context, pn_block block) {
    sifting *all = context;
    search *s = all->s;
    sifting own = {s, all->last, all->distance, all->count, INT64_MAX, 0};
    const double price = s->price;
    pn_total total = {0, 0};
    size_t settled = 0;
    size_t kept = block.from;
    for (size_t i = block.from; i < block.to; i++) {
        const pn_item *item = &s->items[s->scores[i].place];
        int64_t doubt = -(int64_t)((fabs(profit_at(item, price) - own.last) <= own.distance) |
                                   (i + 1 == own.count));
        int64_t in = ~doubt & -(int64_t)(i < own.count);
        total.weight += item->weight & in;
        total.value += item->value & in;
        settled -= (size_t)in;
        own.lightest = pn_min(own.lightest, item->weight | (~doubt & INT64_MAX));
        own.heaviest = pn_max(own.heaviest, item->weight & doubt);
        s->scores[kept] = s->scores[i];
        kept -= (size_t)doubt;
    }
    pn_lock(s->run);
    s->settled = pn_plus(s->settled, total);
    s->count -= settled;
    all->lightest = pn_min(all->lightest, own.lightest);
    all->heaviest = pn_max(all->heaviest, own.heaviest);
    pn_unlock(s->run);
    return kept - block.from;
}

/* Sets aside the items that stay in, or out, at any price within `range` of the last one. */
static void set_aside(search *s, double range) {
    sifting all = {s,
                   profit_at(&s->items[s->scores[s->count - 1].place], s->price),
                   range * s->spread,
                   s->count,
                   INT64_MAX,
                   0};
    s->n = pn_filter(s->run, PN_ARRAY(s->scores, s->n), set_aside_block, &all);
    s->spread = (double)(all.heaviest - all.lightest);
}

static void number_block(void *context, pn_block block) {
    sifting *all = context;
    int64_t lightest = INT64_MAX;
    int64_t heaviest = 0;
    for (size_t i = block.from; i < block.to; i++) {
        all->s->scores[i].place = i;
        lightest = pn_min(lightest, all->s->items[i].weight);
        heaviest = pn_max(heaviest, all->s->items[i].weight);
    }
    pn_lock(all->s->run);
    all->lightest = pn_min(all->lightest, lightest);
    all->heaviest = pn_max(all->heaviest, heaviest);
    pn_unlock(all->s->run);
}

/* The price on weight at which two selections have equal profit; false if there is none. */
static bool price_between(pn_total heavy, pn_total light, pn_multipliers *multipliers) {
    pn_wide run = heavy.weight - light.weight;
    int64_t rise = heavy.value - light.value;
    for (; run > INT64_MAX; run /= 2)
        rise /= 2;
    if (run <= 0 || rise < 0)
        return false;
    int64_t common = pn_gcd((int64_t)run, rise);
    multipliers->scale = (int64_t)run / common;
    multipliers->per_weight = rise / common;
    return true;
}

/* The bound is convex in the price on weight. Keep one tangent that is too heavy and one that fits,
 * and try the price where they cross. */
static void descend(pn_run *run, search *s, int64_t capacity, tangent heavy, tangent light,
                    pn_multipliers *multipliers) {
    for (size_t step = 0; step < pn_tuning.multiplier_steps && !pn_stopped(run) &&
                          price_between(heavy.total, light.total, multipliers);
         step++) {
        tangent next = best_at(s, (double)multipliers->per_weight / (double)multipliers->scale);
        double rise = (double)(next.total.value - light.total.value) * (double)multipliers->scale;
        if (run->halted || rise <= (double)(next.total.weight - light.total.weight) *
                                       (double)multipliers->per_weight)
            break;
        *(next.total.weight > capacity ? &heavy : &light) = next;
        if (!isinf(light.price))
            set_aside(s, light.price - heavy.price);
    }
}

bool pn_find_count_multipliers(pn_run *run, const pn_count_problem *problem, pn_count_case which,
                               size_t count, pn_multipliers *multipliers) {
    const pn_break *found = problem->found;
    size_t n = problem->n;
    search s = {.run = run, .items = problem->items, .n = n, .count = count};
    *multipliers = pn_multipliers_at(&found->item);
    multipliers->count = (int64_t)count;
    if (count == 0 || count > n || !PN_NEW(run, s.scores, n))
        return count <= n;
    sifting all = {&s, .lightest = INT64_MAX};
    pn_pass(run, n, number_block, &all);
    s.spread = (double)(all.heaviest - all.lightest);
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
        *multipliers = (pn_multipliers){.scale = 1, .count = (int64_t)count};
    else if (which == PN_AT_MOST || fits)
        descend(run, &s, problem->capacity, fits ? linear : far, fits ? far : linear, multipliers);
    if (!run->halted) {
        pn_wide last = pn_reduced_cost(multipliers, &s.items[s.scores[s.count - 1].place]);
        multipliers->per_item = (last > 0) == (which == PN_AT_MOST) ? last : 0;
    }
    PN_DELETE(run, s.scores, n);
    return which == PN_AT_MOST || fits || run->halted;
}
