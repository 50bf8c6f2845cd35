/* Minimises the cardinality bound over y by Kelley's cutting-plane method in one dimension. Each
 * evaluation selects the k most profitable items, among those that earlier ones have left
 * undecided. */
#include "bound/cardinality.h"

#include "runtime/workspace.h"

#include <math.h>

typedef struct scored {
    uint64_t order; /* sorts as the profit does, the greatest first */
    size_t place;
} scored;

#define SORT_NAME(verb) verb##_scored
#define SORT_TYPE scored
#define SORT_BEFORE(a, b) ((a)->order < (b)->order + ((a)->place < (b)->place))
#include "runtime/sort_template.h"

/* A set S of k items that is the most profitable at `y`. The line v(S) + y (W - w(S)) touches L
 * there, and is nowhere above it. */
typedef struct tangent {
    pn_total total;
    double y;
} tangent;

typedef struct search {
    pn_run *run;
    const pn_item *items;
    scored *scores;   /* of the items that are still undecided */
    size_t n, count;  /* their number, and how many of them to take */
    pn_total settled; /* of the items that are taken at every y that is left to try */
    pn_total sum;     /* of those and the best undecided ones */
    double y;         /* of the last scores */
    double spread;    /* between the heaviest and the lightest of them */
} search;

static double profit_at(const pn_item *item, double y) {
    return (double)item->value - y * (double)item->weight;
}

/* A key whose order as an integer is the reverse of the order of the doubles. */
static uint64_t descending(double x) {
    union {
        double real;
        int64_t bits;
    } number = {x};
    return (uint64_t)(number.bits ^ (~(number.bits >> 63) & INT64_MAX));
}

static void score_block(void *context, pn_block block) {
    const search *s = context;
    double y = s->y;
    for (scored *score = s->scores + block.from; score < s->scores + block.to; score++) {
        const pn_item *item = &s->items[score->place];
        score->order = isinf(y) ? (uint64_t)item->weight : descending(profit_at(item, y));
    }
}

static void add_block(void *context, pn_block block) {
    search *s = context;
    pn_total total = {0};
    for (size_t i = block.from; i < block.to; i++)
        total = pn_plus(total, pn_total_of(&s->items[s->scores[i].place], 1));
    pn_lock(s->run);
    s->sum = pn_plus(s->sum, total);
    pn_unlock(s->run);
}

/* The most profitable items; at an infinite y, the lightest. The last of them ends in its sorted
 * place. It means nothing if the run halts. */
static tangent best_at(search *s, double y) {
    s->y = y;
    s->sum = s->settled;
    if (pn_pass(s->run, s->n, score_block, s) &&
        select_scored(s->run, s->scores, s->n, s->count - 1))
        pn_pass(s->run, s->count, add_block, s);
    return (tangent){.total = s->sum, .y = y};
}

typedef struct settling {
    search *s;
    double last, distance; /* items this far from the last one's profit stay undecided */
    size_t count;          /* the search's, before */
    int64_t lightest, heaviest;
} settling;

static size_t settle_block(void *context, pn_block block) {
    settling *all = context;
    search *s = all->s;
    settling own = {.s = s,
                    .last = all->last,
                    .distance = all->distance,
                    .count = all->count,
                    .lightest = INT64_MAX,
                    .heaviest = 0};
    const double y = s->y;
    pn_total total = {0};
    size_t settled = 0;
    size_t kept = block.from;
    for (size_t i = block.from; i < block.to; i++) {
        const pn_item *item = &s->items[s->scores[i].place];
        int64_t undecided = -(int64_t)((fabs(profit_at(item, y) - own.last) <= own.distance) |
                                       (i + 1 == own.count));
        int64_t in = ~undecided & -(int64_t)(i < own.count);
        total.weight += item->weight & in;
        total.value += item->value & in;
        settled -= (size_t)in;
        own.lightest = pn_min(own.lightest, item->weight | (~undecided & INT64_MAX));
        own.heaviest = pn_max(own.heaviest, item->weight & undecided);
        s->scores[kept] = s->scores[i];
        kept -= (size_t)undecided;
    }
    pn_lock(s->run);
    s->settled = pn_plus(s->settled, total);
    s->count -= settled;
    all->lightest = pn_min(all->lightest, own.lightest);
    all->heaviest = pn_max(all->heaviest, own.heaviest);
    pn_unlock(s->run);
    return kept - block.from;
}

/* Sets aside the items that stay in, or out, at any y within `range` of the last one. Over that
 * range, the difference between two profits changes by at most range * spread. */
static void settle(search *s, double range) {
    settling all = {.s = s,
                    .last = profit_at(&s->items[s->scores[s->count - 1].place], s->y),
                    .distance = range * s->spread,
                    .count = s->count,
                    .lightest = INT64_MAX,
                    .heaviest = 0};
    s->n = pn_filter(s->run, PN_ARRAY(s->scores, s->n), settle_block, &all);
    s->spread = (double)(all.heaviest - all.lightest);
}

static void number_block(void *context, pn_block block) {
    settling *all = context;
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

/* Sets y to where two tangents cross: (v(heavy) - v(light)) / (w(heavy) - w(light)). False if that
 * is negative, or there is no such place. */
static bool crossing(pn_total heavy, pn_total light, pn_multipliers *multipliers) {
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

/* L is convex. Keeps one tangent that falls, whose set is too heavy, and one that rises, whose set
 * fits, and evaluates L where they cross. If L is no higher there than they are, that is the
 * minimum. */
static void minimise(pn_run *run, search *s, int64_t capacity, tangent heavy, tangent light,
                     pn_multipliers *multipliers) {
    for (size_t step = 0; step < pn_tuning.multiplier_steps && !pn_stopped(run) &&
                          crossing(heavy.total, light.total, multipliers);
         step++) {
        tangent next = best_at(s, (double)multipliers->per_weight / (double)multipliers->scale);
        double rise = (double)(next.total.value - light.total.value) * (double)multipliers->scale;
        if (run->halted || rise <= (double)(next.total.weight - light.total.weight) *
                                       (double)multipliers->per_weight)
            break;
        *(next.total.weight > capacity ? &heavy : &light) = next;
        if (!isinf(light.y))
            settle(s, light.y - heavy.y);
    }
}

bool pn_find_count_multipliers(pn_run *run, const pn_count_problem *problem, pn_count_case which,
                               size_t count, pn_multipliers *multipliers) {
    const pn_break *prefix = problem->prefix;
    size_t n = problem->n;
    search s = {.run = run, .items = problem->items, .n = n, .count = count};
    *multipliers = pn_multipliers_at(&prefix->item);
    multipliers->count = (int64_t)count;
    if (count == 0 || count > n || !PN_NEW(run, s.scores, n))
        return count <= n;
    settling all = {.s = &s, .lightest = INT64_MAX};
    pn_pass(run, n, number_block, &all);
    s.spread = (double)(all.heaviest - all.lightest);
    tangent linear = {
        .total = {.weight = problem->capacity - prefix->slack, .value = prefix->value},
        .y = (double)prefix->item.value / (double)prefix->item.weight};
    if (count == prefix->count + 1)
        linear.total = (pn_total){.weight = linear.total.weight + prefix->item.weight,
                                  .value = prefix->value + prefix->item.value};
    else if (count != prefix->count)
        linear = best_at(&s, linear.y);
    /* The linear optimum's y is one end of the search. With at most k items the best y is lower,
     * and with at least k it is higher. */
    tangent far = best_at(&s, which == PN_AT_MOST ? 0 : INFINITY);
    bool fits = far.total.weight <= problem->capacity;
    if (which == PN_AT_MOST && fits)
        *multipliers = (pn_multipliers){.scale = 1, .count = (int64_t)count};
    else if (which == PN_AT_MOST || fits)
        minimise(run, &s, problem->capacity, fits ? linear : far, fits ? far : linear, multipliers);
    if (!run->halted) {
        /* u is the k-th greatest profit, unless that has the wrong sign for the limit. */
        pn_wide last = pn_reduced_cost(multipliers, &s.items[s.scores[s.count - 1].place]);
        multipliers->per_item = (last > 0) == (which == PN_AT_MOST) ? last : 0;
    }
    PN_DELETE(run, s.scores, n);
    return which == PN_AT_MOST || fits || run->halted;
}
