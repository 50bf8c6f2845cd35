#include "structure/near_divisor.h"

#include "runtime/workspace.h"

#include <math.h>

enum { STEPS = 14, FINEST = 1 << 16 };

typedef struct rounder {
    pn_attempt *attempt;
    const pn_subproblem *sub;
    int64_t divisor, scale; /* mixes have this much room to be precise */
    int64_t *quotients;
    pn_item *items;
    uint8_t *chosen;
} rounder;

/* weights * (the capacity) + quotients * (their limit). The second is negative for a floor. */
typedef struct mix {
    int64_t weights, quotients, limit;
    int64_t bound; /* linear */
    double total;  /* of the quotients in that relaxation, less the limit */
} mix;

static pn_wide mix_items(const rounder *r, const mix *m) {
    const pn_item *items = r->sub->items;
    for (uint32_t i = 0; i < r->sub->n; i++)
        r->items[i] = (pn_item){m->weights * items[i].weight + m->quotients * r->quotients[i],
                                items[i].value, i};
    return (pn_wide)m->weights * r->sub->capacity + (pn_wide)m->quotients * m->limit;
}

/* Sets the mix's bound and total. */
static mix relax(const rounder *r, mix m) {
    pn_wide capacity = mix_items(r, &m);
    pn_wide total = 0;
    size_t n = 0;
    m.bound = 0;
    for (const pn_item *item = r->items; item < r->items + r->sub->n; item++) {
        if (item->weight > 0) {
            r->items[n++] = *item;
            continue;
        }
        capacity -= item->weight;
        m.bound += item->value;
        total += r->quotients[item->id];
    }
    pn_total all = pn_total_of(r->items, n);
    pn_break found = {n, {1, 0}, all.value};
    r->attempt->work += pn_tuning.start_work * (double)r->sub->n;
    if (capacity < 0 || (all.weight > capacity &&
                         !pn_find_break(r->sub->run, r->items, n, all, (int64_t)capacity, &found)))
        return (mix){m.weights, m.quotients, m.limit, capacity < 0 ? -1 : INT64_MAX, 0};
    for (size_t i = 0; i < found.count; i++)
        total += r->quotients[r->items[i].id];
    m.bound += pn_linear_bound(&found);
    m.total = (double)(total - m.limit) +
              (double)found.slack / (double)found.item.weight * (double)r->quotients[found.item.id];
    return m;
}

/* The limit's share of the mix is sought by bisection, on a scale that is fine at both ends. */
static mix best_mix(const rounder *r, int64_t limit, int sign) {
    double range = log2((double)r->scale * (double)r->divisor);
    mix best = relax(r, sign > 0 ? (mix){0, 1, limit} : (mix){1, -r->divisor, limit});
    double low = -range;
    double high = range;
    for (int step = 0; step < STEPS && best.bound >= pn_needed(r->sub) && !r->sub->run->halted &&
                       (step > 0 || sign * best.total <= 0);
         step++) {
        double middle = (low + high) / 2;
        double share = 1 / (1 + exp2(-middle));
        double whole = (double)r->scale;
        mix next = {sign > 0 ? pn_max((int64_t)(whole * (1 - share)), 1) : r->scale, 0, limit};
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

static int64_t solve_case(const rounder *r, const mix *m) {
    const pn_subproblem *sub = r->sub;
    if (m->bound < pn_needed(sub))
        return m->bound;
    pn_wide capacity = mix_items(r, m);
    pn_wide bound =
        pn_solve_rewritten(r->attempt, &(pn_rewriting){r->items, sub->n, capacity, pn_needed(sub),
                                                       0, r->chosen, .artificial = m->weights > 0});
    return pn_clamp(bound, -1, m->bound);
}

static void round_to_divisor(rounder *r) {
    pn_reducer *reducer = r->attempt->reducer;
    const pn_subproblem *sub = r->sub;
    for (size_t i = 0; i < sub->n; i++) {
        int64_t copies = pn_copies_in(sub, &sub->items[i]);
        r->quotients[i] = copies * pn_quotient(sub->items[i].weight / copies, r->divisor);
    }
    mix linear = relax(r, (mix){1, 0, 0});
    int64_t limit = (int64_t)linear.total;
    limit += (int64_t)floor(relax(r, (mix){1, 0, limit}).total);
    mix cases[2] = {best_mix(r, limit, 1), best_mix(r, limit + 1, -1)};
    bool second = cases[1].bound > cases[0].bound;
    if (sub->run->halted || cases[second].bound >= linear.bound ||
        pn_bound_free_items(reducer, cases[second].bound) == PN_NONE)
        return;
    int64_t bound = solve_case(r, &cases[second]);
    bound = pn_max(bound, solve_case(r, &cases[!second]));
    if (!sub->run->halted)
        pn_bound_free_items(reducer, bound);
}

/* A quotient times the divisor is at most twice the weight. */
void pn_round_to_divisor(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    int64_t divisor = attempt->structure.near_divisor;
    pn_wide most = 4 * (sub->total.weight + 2 * (pn_wide)divisor);
    rounder r = {attempt, sub, divisor, pn_clamp(INT64_MAX / most, 0, FINEST)};
    if (r.scale > 0 && !pn_is_early_for(attempt, divisor) && PN_NEW(run, r.quotients, sub->n) &&
        PN_NEW(run, r.items, sub->n) && PN_NEW(run, r.chosen, sub->n))
        round_to_divisor(&r);
    PN_DELETE(run, r.quotients, sub->n);
    PN_DELETE(run, r.items, sub->n);
    PN_DELETE(run, r.chosen, sub->n);
}
