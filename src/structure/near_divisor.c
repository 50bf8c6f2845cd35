/* Chooses each case's surrogate multipliers by bisection on its linear bound, and solves the two
 * surrogate knapsacks. */
#include "structure/near_divisor.h"

#include "runtime/workspace.h"

#include <math.h>

enum { STEPS = 14, FINEST = 1 << 16 };

typedef struct rounding {
    pn_attempt *attempt;
    const pn_subproblem *sub;
    int64_t divisor;
    int64_t scale; /* a <= scale, and |b| <= scale * divisor */
    int64_t *quotients;
    pn_item *items;
    uint8_t *chosen;
} rounding;

typedef struct surrogate {
    int64_t weights, quotients, limit; /* a, b and T */
    int64_t bound;                     /* linear */
    double total;                      /* Q - T, at that linear optimum */
} surrogate;

/* Writes the items of the surrogate knapsack, and returns its capacity. */
static pn_wide write_surrogate(const rounding *r, const surrogate *s) {
    const pn_item *items = r->sub->items;
    for (uint32_t i = 0; i < r->sub->n; i++)
        r->items[i] =
            (pn_item){.weight = s->weights * items[i].weight + s->quotients * r->quotients[i],
                      .value = items[i].value,
                      .id = i};
    return (pn_wide)s->weights * r->sub->capacity + (pn_wide)s->quotients * s->limit;
}

/* Solves the linear relaxation of a surrogate, to set its bound and total. Items of no positive
 * weight are simply taken. */
static surrogate relax(const rounding *r, surrogate s) {
    pn_wide capacity = write_surrogate(r, &s);
    pn_wide total = 0;
    size_t n = 0;
    s.bound = 0;
    for (const pn_item *item = r->items; item < r->items + r->sub->n; item++) {
        if (item->weight > 0) {
            r->items[n++] = *item;
            continue;
        }
        capacity -= item->weight;
        s.bound += item->value;
        total += r->quotients[item->id];
    }
    pn_total all = pn_total_of(r->items, n);
    pn_break found = {.count = n, .item = {.weight = 1, .value = 0}, .value = all.value};
    r->attempt->work += pn_tuning.start_work * (double)r->sub->n;
    if (capacity < 0 || (all.weight > capacity &&
                         !pn_find_break(r->sub->run, r->items, n, all, (int64_t)capacity, &found)))
        return (surrogate){.weights = s.weights,
                           .quotients = s.quotients,
                           .limit = s.limit,
                           .bound = capacity < 0 ? -1 : INT64_MAX,
                           .total = 0};
    for (size_t i = 0; i < found.count; i++)
        total += r->quotients[r->items[i].id];
    s.bound += pn_linear_bound(&found);
    s.total = (double)(total - s.limit) +
              (double)found.slack / (double)found.item.weight * (double)r->quotients[found.item.id];
    return s;
}

/* `sign` is that of b. While the surrogate's linear optimum violates the limit on Q, the limit
 * needs a greater share of the sum. That share is sought by bisection, on a logistic scale that is
 * fine at both ends. */
static surrogate best_surrogate(const rounding *r, int64_t limit, int sign) {
    double range = log2((double)r->scale * (double)r->divisor);
    surrogate best =
        relax(r, sign > 0 ? (surrogate){.weights = 0, .quotients = 1, .limit = limit}
                          : (surrogate){.weights = 1, .quotients = -r->divisor, .limit = limit});
    double low = -range;
    double high = range;
    for (int step = 0; step < STEPS && best.bound >= pn_needed(r->sub) && !r->sub->run->halted &&
                       (step > 0 || sign * best.total <= 0);
         step++) {
        double middle = (low + high) / 2;
        double share = 1 / (1 + exp2(-middle));
        double whole = (double)r->scale;
        surrogate next = {.weights =
                              sign > 0 ? pn_max((int64_t)(whole * (1 - share)), 1) : r->scale,
                          .quotients = 0,
                          .limit = limit};
        next.quotients = sign * (int64_t)((double)next.weights * (double)r->divisor *
                                          (sign > 0 ? share / (1 - share) : share));
        if ((double)pn_abs(next.quotients) > whole * (double)r->divisor)
            next.quotients = r->scale * r->divisor;
        next = relax(r, next);
        best = next.bound < best.bound ? next : best;
        *(sign * next.total > 0 ? &low : &high) = middle;
    }
    return best;
}

static int64_t solve_case(const rounding *r, const surrogate *s) {
    const pn_subproblem *sub = r->sub;
    if (s->bound < pn_needed(sub))
        return s->bound;
    pn_wide capacity = write_surrogate(r, s);
    pn_wide bound = pn_solve_rewritten(r->attempt, &(pn_rewriting){.items = r->items,
                                                                   .n = sub->n,
                                                                   .capacity = capacity,
                                                                   .target = pn_needed(sub),
                                                                   .step = 0,
                                                                   .chosen = r->chosen,
                                                                   .artificial = s->weights > 0});
    return pn_clamp(bound, -1, s->bound);
}

static void round_to_divisor(rounding *r) {
    pn_reducer *reducer = r->attempt->reducer;
    const pn_subproblem *sub = r->sub;
    for (size_t i = 0; i < sub->n; i++) {
        int64_t copies = pn_copies_in(sub, &sub->items[i]);
        r->quotients[i] = copies * pn_quotient(sub->items[i].weight / copies, r->divisor);
    }
    surrogate linear = relax(r, (surrogate){.weights = 1, .quotients = 0, .limit = 0});
    /* A double may be too coarse for Q, so a second pass finds what the first one missed. */
    int64_t limit = (int64_t)linear.total;
    limit +=
        (int64_t)floor(relax(r, (surrogate){.weights = 1, .quotients = 0, .limit = limit}).total);
    surrogate cases[2] = {best_surrogate(r, limit, 1), best_surrogate(r, limit + 1, -1)};
    bool second = cases[1].bound > cases[0].bound;
    if (sub->run->halted || cases[second].bound >= linear.bound ||
        pn_bound_free_items(reducer, cases[second].bound) == PN_NONE)
        return;
    int64_t bound = solve_case(r, &cases[second]);
    bound = pn_max(bound, solve_case(r, &cases[!second]));
    if (!sub->run->halted)
        pn_bound_free_items(reducer, bound);
}

/* q[j] d <= 2 w[j], so a surrogate weight is within +-3 scale w[j]. The scale keeps their total
 * within int64. */
void pn_round_to_divisor(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    int64_t divisor = attempt->structure.near_divisor;
    pn_wide most = 4 * (sub->total.weight + 2 * (pn_wide)divisor);
    rounding r = {.attempt = attempt,
                  .sub = sub,
                  .divisor = divisor,
                  .scale = pn_clamp(INT64_MAX / most, 0, FINEST)};
    if (r.scale > 0 && !pn_is_early_for(attempt, divisor) && PN_NEW(run, r.quotients, sub->n) &&
        PN_NEW(run, r.items, sub->n) && PN_NEW(run, r.chosen, sub->n))
        round_to_divisor(&r);
    PN_DELETE(run, r.quotients, sub->n);
    PN_DELETE(run, r.items, sub->n);
    PN_DELETE(run, r.chosen, sub->n);
}
