/* Finds the multipliers for fixed counts, tries an exact fill, and solves the rewritten knapsack of
 * fixed_counts.h. */
#include "structure/fixed_counts.h"

#include "runtime/workspace.h"
#include "structure/local_search.h"
#include "structure/repair.h"

#include <math.h>

enum {
    VALUE_BITS = 59,    /* see plan_lifting */
    FRACTION_BITS = 10, /* of the scale, at most */
    MOST_LIFT_BITS = 44,
    FILL_SHARE = 4, /* filling gets the work that is left over this */
};

typedef struct scored {
    double profit;
    const pn_item *item;
} scored;

#define SORT_NAME(verb) verb##_scored
#define SORT_TYPE scored
#define SORT_BEFORE(a, b)                                                                          \
    (((a)->profit > (b)->profit) | (((a)->profit == (b)->profit) & ((a)->item < (b)->item)))
#include "runtime/sort_template.h"

typedef struct solver {
    pn_attempt *attempt;
    const pn_subproblem *sub;
    const pn_classes *classes;
    const pn_counts *counts;
    scored *scores;
    pn_item *items;
    uint8_t *chosen;
    double y;                  /* the multiplier of the capacity */
    double *count_multipliers; /* of each class: between its profits that are taken and left */
    pn_segment *segments;
    double position; /* of the capacity, from the lightest selection to the most valuable */
} solver;

/* Whether the class still has a choice to make, with a count to keep. */
static bool is_open(const solver *s, size_t which) {
    return which > 0 && s->counts->counts[which] > 0 &&
           s->counts->counts[which] < s->classes->list[which].n;
}

static double profit_at(const pn_item *item, int64_t base, double y) {
    return isinf(y) ? -(double)item->weight
                    : (double)item->value - y * (double)(item->weight - base);
}

static void choose_in(solver *s, size_t which) {
    const pn_class *c = &s->classes->list[which];
    size_t count = s->counts->counts[which];
    for (size_t i = 0; i < c->n; i++)
        s->scores[i] =
            (scored){.profit = profit_at(&c->items[i], c->base, s->y), .item = &c->items[i]};
    s->count_multipliers[which] = 0;
    if (is_open(s, which) && select_scored(s->sub->run, s->scores, c->n, count)) {
        double least = INFINITY;
        for (size_t i = 0; i < count; i++)
            least = s->scores[i].profit < least ? s->scores[i].profit : least;
        s->count_multipliers[which] = (least + s->scores[count].profit) / 2;
    }
    for (size_t i = 0; i < c->n; i++)
        s->chosen[s->scores[i].item->id] = which > 0 ? i < count : s->scores[i].profit > 0;
}

/* Chooses the most profitable items of each class. */
static pn_total choose_at(solver *s, double y) {
    s->y = y;
    for (size_t which = 0; which < s->classes->count; which++)
        choose_in(s, which);
    s->attempt->work += pn_tuning.sort_work * (double)s->sub->n;
    return pn_total_chosen(s->sub, s->chosen);
}

/* The bound is convex in y. As in bound/cardinality.c, this keeps one tangent that is too heavy and
 * one that fits, and tries the y where they cross. */
static void find_multipliers(solver *s) {
    pn_total light = choose_at(s, INFINITY);
    pn_total heavy = choose_at(s, 0);
    s->position =
        (double)(s->sub->capacity - light.weight) / fmax((double)(heavy.weight - light.weight), 1);
    for (size_t step = 0; step < pn_tuning.multiplier_steps && heavy.weight > s->sub->capacity &&
                          heavy.weight > light.weight && !pn_stopped(s->sub->run);
         step++) {
        pn_total change = pn_minus(heavy, light);
        pn_total next = choose_at(s, fmax((double)change.value / (double)change.weight, 0));
        if ((next.value - light.value) * change.weight <=
            (next.weight - light.weight) * change.value)
            return;
        *(next.weight > s->sub->capacity ? &heavy : &light) = next;
    }
}

static bool is_closed(const solver *s) { return s->counts->bound < pn_needed(s->sub); }

/* Less a margin for the rounding, so that a tied item's is not positive. */
static double cost_of(const solver *s, size_t which, const pn_item *item) {
    return fabs(profit_at(item, s->classes->list[which].base, s->y) - s->count_multipliers[which]) -
           (double)item->value * 0x1p-48;
}

/* Lists each class's items whose reduced cost is from `least` to `most`, or with a `seed` half of
 * them. Returns their number. */
static size_t list_by_cost(const solver *s, double least, double most, uint64_t seed,
                           pn_item *items, pn_segment *segments) {
    pn_item *next = items;
    for (size_t which = 0; which < s->classes->count; which++) {
        const pn_class *c = &s->classes->list[which];
        segments[which].items = next;
        for (const pn_item *item = c->items;
             item < c->items + c->n && (which == 0 || is_open(s, which)); item++) {
            double cost = cost_of(s, which, item);
            if (cost > least && cost <= most && (seed == 0 || pn_mix(seed + item->id) % 2))
                *next++ = *item;
        }
        segments[which].n = (size_t)(next - segments[which].items);
    }
    return (size_t)(next - items);
}

static void reverse(pn_segment *segment) {
    for (size_t i = 0; i < segment->n / 2; i++)
        pn_swap_by_weight(&segment->items[i], &segment->items[segment->n - 1 - i]);
}

/* Shuffles the flags of each class, and lets the uncounted items make up the weight. */
static pn_wide scatter(solver *s, pn_wide room, uint64_t seed) {
    for (pn_segment *segment = s->segments + 1; segment < s->segments + s->classes->count;
         segment++) {
        for (size_t i = 1; i < segment->n; i++) {
            const pn_item *a = &segment->items[i];
            const pn_item *b = &segment->items[pn_mix(seed++) % (i + 1)];
            int change = s->chosen[b->id] - s->chosen[a->id];
            room -= (pn_wide)change * (a->weight - b->weight);
            s->chosen[a->id] += change;
            s->chosen[b->id] -= change;
        }
    }
    pn_draft loose = {.run = s->sub->run,
                      .items = s->segments->items,
                      .n = s->segments->n,
                      .chosen = s->chosen,
                      .room = room};
    for (size_t i = 0; i < loose.n; i++)
        loose.room += s->chosen[loose.items[i].id] ? loose.items[i].weight : 0;
    reverse(s->segments);
    pn_diffuse(&loose, seed);
    reverse(s->segments);
    return loose.room;
}

/* The cost up to which items count as tied (repair.h). The gap is from the relaxed optimum, which
 * must be in `chosen`, to a little below the counts' bound. */
static double find_tolerance(solver *s) {
    pn_total relaxed = pn_total_chosen(s->sub, s->chosen);
    double gap = (double)(relaxed.value - s->counts->bound) +
                 s->y * (double)(s->sub->capacity - relaxed.weight);
    int64_t drop = (s->counts->bound - pn_needed(s->sub)) / pn_tuning.aim_share;
    gap = gap - floor(gap) + (double)drop;
    if (gap <= 0)
        return 0;
    size_t n = list_by_cost(s, -INFINITY, gap, 0, s->items, s->segments);
    for (size_t which = 0; which < s->classes->count; which++)
        for (pn_item *item = s->segments[which].items;
             item < s->segments[which].items + s->segments[which].n; item++)
            item->weight = pn_cost_as_weight(fmax(cost_of(s, which, item), 0), gap);
    return pn_tie_tolerance(s->sub->run, s->items, n, gap);
}

/* A selection at the counts' bound may spend up to a unit of value on items that are not tied. */
static void fill(solver *s, double tolerance) {
    size_t tied = list_by_cost(s, -INFINITY, tolerance, 0, s->items, s->segments);
    pn_attempt *attempt = s->attempt;
    pn_segment *cheap = s->segments + s->classes->count;
    double end = attempt->work + (attempt->work_limit - attempt->work) / FILL_SHARE;
    for (size_t moves = pn_tuning.first_moves;
         moves <= pn_min_size(tied, pn_tuning.most_moves) && !is_closed(s) && attempt->work < end &&
         !pn_stopped(s->sub->run);
         moves += 2) {
        uint64_t seed = pn_mix(moves + ((uint64_t)attempt->turn << 32));
        size_t count =
            list_by_cost(s, tolerance, 4 / (double)moves, seed | 1, s->items + tied, cheap);
        size_t cheap_moves = pn_min_size(moves / 2, count / 4);
        pn_wide room = scatter(s, pn_offer_if_it_fits(attempt->reducer, s->chosen), seed);
        if (!pn_repair(attempt, &(pn_repair_problem){.segments = s->segments,
                                                     .count = s->classes->count,
                                                     .chosen = s->chosen,
                                                     .room = room,
                                                     .moves = moves - cheap_moves,
                                                     .singly = false,
                                                     .seed = seed,
                                                     .cheap = cheap,
                                                     .cheap_moves = cheap_moves}))
            return;
    }
}

/* How the classes' numbers are rewritten: weights are divided by the lattice and lifted by about
 * `lift`, and values are multiplied by `scale` before they are lifted. */
typedef struct lifting {
    int64_t lift, scale;
} lifting;

/* The scale is 0 if the numbers are too large. Otherwise, with u a count's multiplier, the terms of
 * the rewritten values (solve_rewritten) total less than 2^63:
 *
 *     scale sum v[j] < 2^59,    scale y sum (base - m) < 2^60,    scale n |u| < 2^60,
 *     scale n y g lift <= 2^59,    scale n y g <= 2^61.
 *
 * The second holds because half of a class weighs at least its base. The last is needed because a
 * class is lifted by up to lift + 1, even if `lift` rounds to 0. */
static lifting plan_lifting(const solver *s) {
    int64_t lattice = s->classes->lattice;
    double n = (double)s->sub->n;
    double extent = (double)s->sub->total.value + s->y * (double)s->sub->total.weight;
    int spare = VALUE_BITS - ilogb(extent * 2 + n);
    for (size_t which = 1; which < s->classes->count; which++)
        spare = (int)pn_min(spare, VALUE_BITS - ilogb(n + n * fabs(s->count_multipliers[which])));
    int bits = (int)pn_min(spare / 2, FRACTION_BITS);
    double lift = ldexp(1, VALUE_BITS) / n / fmax(ldexp(s->y * (double)lattice, bits), 1);
    return (lifting){.lift = (int64_t)fmin(lift, ldexp(1, MOST_LIFT_BITS)),
                     .scale = spare < 0 || lift < 0.25 ? 0 : INT64_C(1) << bits};
}

/* Classes that are taken wholly or not at all are left out. The others get
 * bonus = scale (y (g lift + base - m) - u), with u the multiplier of their count, so that
 * v' / scale - y g w' = v - y (w - base) - u. */
static int64_t solve_rewritten(solver *s, lifting plan) {
    const pn_subproblem *sub = s->sub;
    int64_t lattice = s->classes->lattice;
    pn_rewriting problem = {.items = s->items,
                            .n = 0,
                            .step = plan.scale,
                            .chosen = s->chosen,
                            .artificial = plan.lift > 0};
    pn_wide room = sub->capacity;
    pn_wide lifted = 0; /* the rewritten value, less `scale` times the true one */
    for (size_t which = 0; which < s->classes->count; which++) {
        const pn_class *c = &s->classes->list[which];
        int64_t count = s->counts->counts[which];
        if (which > 0 && !is_open(s, which)) {
            pn_total taken = pn_total_of(c->items, (size_t)count);
            room -= taken.weight;
            lifted -= (pn_wide)taken.value * plan.scale;
            continue;
        }
        int64_t least = which > 0 ? c->items[0].weight : 0;
        int64_t lift =
            which > 0 ? 1 + plan.lift / 2 + (int64_t)(pn_mix(which) % (uint64_t)(plan.lift / 2 + 1))
                      : 0;
        double rise = s->y * ((double)lattice * (double)lift + (double)(c->base - least)) -
                      s->count_multipliers[which];
        int64_t bonus = (int64_t)rint(rise * (double)plan.scale);
        for (const pn_item *item = c->items; item < c->items + c->n; item++)
            s->items[problem.n++] = (pn_item){.weight = (item->weight - least) / lattice + lift,
                                              .value = item->value * plan.scale + bonus,
                                              .id = item->id};
        room -= (pn_wide)count * least;
        problem.capacity += (pn_wide)count * lift;
        lifted += (pn_wide)count * bonus;
    }
    problem.capacity += pn_floor_div(room, lattice);
    problem.ceiling = (pn_wide)s->counts->bound * plan.scale + lifted;
    problem.target = (pn_wide)pn_needed(sub) * plan.scale + lifted;
    return pn_clamp(pn_floor_div(pn_solve_rewritten(s->attempt, &problem) - lifted, plan.scale), -1,
                    s->counts->bound);
}

static int64_t solve(solver *s) {
    bool open = false;
    for (size_t which = 1; which < s->classes->count; which++)
        open |= is_open(s, which);
    if (!open) {
        choose_at(s, 0);
        return solve_rewritten(s, (lifting){.lift = 0, .scale = 1});
    }
    find_multipliers(s);
    pn_offer_if_it_fits(s->attempt->reducer, s->chosen);
    size_t tied = list_by_cost(s, -INFINITY, 0, 0, s->items, s->segments);
    bool few_ties = tied < pn_tuning.most_moves && s->sub->n > pn_tuning.many_items;
    if (!is_closed(s))
        fill(s, few_ties ? find_tolerance(s) : 0);
    /* Ties prune nothing. But near either end few items can be flipped, and another y shows which.
     */
    if (2 * tied > s->sub->n && fmin(s->position, 1 - s->position) < pn_tuning.end_share)
        choose_at(s, s->position < 0.5 ? s->y * 2 : s->y / 2);
    lifting plan = plan_lifting(s);
    return is_closed(s) || plan.scale == 0 || s->sub->run->halted ? s->counts->bound
                                                                  : solve_rewritten(s, plan);
}

int64_t pn_solve_fixed_counts(pn_attempt *attempt, const pn_classes *classes,
                              const pn_counts *counts, double *y) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    solver s = {.attempt = attempt, .sub = sub, .classes = classes, .counts = counts};
    bool ready = PN_NEW(run, s.scores, sub->n) && PN_NEW(run, s.items, sub->n) &&
                 PN_NEW(run, s.chosen, sub->n) &&
                 PN_NEW(run, s.count_multipliers, classes->count) &&
                 PN_NEW(run, s.segments, 2 * classes->count);
    int64_t bound = ready ? solve(&s) : counts->bound;
    *y = isinf(s.y) ? 0 : s.y;
    PN_DELETE(run, s.scores, sub->n);
    PN_DELETE(run, s.items, sub->n);
    PN_DELETE(run, s.chosen, sub->n);
    PN_DELETE(run, s.count_multipliers, classes->count);
    PN_DELETE(run, s.segments, 2 * classes->count);
    return bound;
}
