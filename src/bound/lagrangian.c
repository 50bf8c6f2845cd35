#include "bound/lagrangian.h"

#include <math.h>

/* Scaled totals stay below 2 to the first power, so sums of a few fit. A determinant makes prices
 * exact only while they stay below the second. */
enum { TOTAL_BITS = 122, EXACT_BITS = 54 };

#define NO_FLIP ((pn_wide)1 << 126)

/* A price keeps its sign only if the side that it holds has an end. */
static void round_multipliers(const pn_model *c, const long double *multipliers, long double scale,
                              pn_lagrangian *p) {
    p->bound = 0;
    for (size_t r = 0; r < c->constraint_count; r++) {
        pn_wide held = multipliers[r] > 0 ? c->constraints[r].high : c->constraints[r].low;
        p->multipliers[r] = pn_abs(held) < PN_INFINITY ? (pn_wide)rintl(multipliers[r] * scale) : 0;
        p->bound += p->multipliers[r] * held;
    }
}

/* Each limit is within its span, so this covers the limits too. */
static long double priced_size(const pn_model *c, const long double *multipliers) {
    long double size = 1;
    for (size_t r = 0; r < c->constraint_count; r++)
        size += fabsl(multipliers[r]) * (long double)(c->constraints[r].span.size + 1);
    return size;
}

static void scale_multipliers(const pn_model *c, const pn_basis *basis, pn_lagrangian *p) {
    static const long double none[PN_MOST_CONSTRAINTS];
    long double size = priced_size(c, basis->multipliers) + (long double)c->value_span.size;
    long double greatest = 1;
    for (size_t r = 0; r < c->constraint_count; r++)
        greatest = fmaxl(greatest, fabsl(basis->multipliers[r]));
    if (!(size < ldexpl(1, TOTAL_BITS))) {
        p->scale = 1;
        round_multipliers(c, none, 1, p);
        return;
    }
    long double scale = rintl(basis->determinant);
    if (!(scale >= 1 && scale * greatest < ldexpl(1, EXACT_BITS) &&
          scale * size < ldexpl(1, TOTAL_BITS)))
        scale = ldexpl(1, TOTAL_BITS - 1 - ilogbl(size));
    p->scale = (pn_wide)scale;
    round_multipliers(c, basis->multipliers, scale, p);
}

typedef struct job {
    const pn_model *c;
    pn_lagrangian *p;
} job;

/* The two greatest profits of a group. */
typedef struct podium {
    pn_wide profits[2];
    pn_assignment assignments[2];
} podium;

static inline void contend(podium *top, pn_wide profit, pn_assignment assignment) {
    if (profit <= top->profits[1])
        return;
    bool first = profit > top->profits[0];
    top->profits[1] = first ? top->profits[0] : profit;
    top->assignments[1] = first ? top->assignments[0] : assignment;
    top->profits[0] = first ? profit : top->profits[0];
    top->assignments[0] = first ? assignment : top->assignments[0];
}

static podium find_podium(const pn_model *c, const pn_lagrangian *p, size_t group) {
    podium top = {{c->exactly_one[group] ? -NO_FLIP : 0, -NO_FLIP},
                  {pn_assignment_of(group, 0, 0)}};
    for (size_t i = c->starts[group]; i < c->starts[group + 1]; i++) {
        pn_wide profit = pn_profit(c, p, i);
        if (pn_most(c, i) == 1) {
            contend(&top, profit, pn_assignment_of(group, i, 1));
            continue;
        }
        int64_t copies = profit > 0 ? c->most[i] : 1;
        int64_t next = profit > 0 ? copies - 1 : 2;
        contend(&top, profit * copies, pn_assignment_of(group, i, copies));
        contend(&top, profit * next, pn_assignment_of(group, i, next));
    }
    return top;
}

/* The common case, with no branches: one constraint, one of each item, and profits within 62 bits.
 */
static inline podium find_narrow_podium(const pn_model *c, const pn_lagrangian *p, size_t group) {
    const int64_t *weights = c->constraints[0].amounts;
    int64_t first = c->exactly_one[group] ? INT64_MIN : 0;
    int64_t second = INT64_MIN;
    uint32_t items[2] = {PN_NOTHING, PN_NOTHING};
    for (uint32_t i = c->starts[group], end = c->starts[group + 1]; i < end; i++) {
        int64_t profit = (int64_t)p->scale * c->values[i] - (int64_t)p->multipliers[0] * weights[i];
        uint32_t beats[2] = {-(uint32_t)(profit > first), -(uint32_t)(profit > second)};
        uint32_t loser = i ^ ((i ^ items[0]) & beats[0]);
        items[1] ^= (items[1] ^ loser) & beats[1];
        items[0] ^= (items[0] ^ i) & beats[0];
        second = pn_max(second, pn_min(first, profit));
        first = pn_max(first, profit);
    }
    return (podium){{first, second == INT64_MIN ? -NO_FLIP : second},
                    {pn_assignment_of(group, items[0], items[0] != PN_NOTHING),
                     pn_assignment_of(group, items[1], items[1] != PN_NOTHING)}};
}

static bool is_narrow(const pn_model *c, const pn_lagrangian *p) {
    return c->constraint_count == 1 && !c->most &&
           p->scale * (c->value_span.size + 1) +
                   pn_abs(p->multipliers[0]) * (c->constraints[0].span.size + 1) <
               INT64_MAX / 2;
}

static pn_wide profit_of(const job *j, pn_assignment assignment) {
    return assignment.copies > 0 ? pn_profit(j->c, j->p, assignment.item) * assignment.copies : 0;
}

static void price_block(void *context, pn_block block) {
    const job *j = context;
    const pn_model *c = j->c;
    const int64_t *weights = c->capacities > 1 ? c->values : c->constraints[0].amounts;
    pn_lagrangian *p = j->p;
    pn_wide bound = 0;
    pn_wide base_cost = 0;
    bool narrow = is_narrow(c, p);
    for (size_t group = block.from; group < block.to; group++) {
        podium top = narrow ? find_narrow_podium(c, p, group) : find_podium(c, p, group);
        pn_assignment base = p->base[group];
        bool best = pn_same_assignment(base, top.assignments[0]);
        pn_wide profit = best ? top.profits[0] : profit_of(j, base);
        bound += top.profits[0];
        base_cost += top.profits[0] - profit;
        if (top.profits[1] == -NO_FLIP)
            p->least_costs[group] = UINT32_MAX;
        else
            p->least_costs[group] =
                2 * pn_grade(pn_max_wide(profit - top.profits[best], 0)) +
                (pn_amount_of(weights, top.assignments[best]) > pn_amount_of(weights, base));
    }
    pn_lock(c->run);
    p->bound += bound;
    p->base_cost += base_cost;
    pn_unlock(c->run);
}

/* An edge between copies of one item stops at a whole number of them, and any other at its lighter
 * end unless it is all but whole. With several capacities, the priced weight goes with the value.
 */
static pn_assignment round_edge(const pn_model *c, pn_assignment from, pn_assignment to,
                                long double share) {
    const int64_t *weights = c->capacities > 1 ? c->values : c->constraints[0].amounts;
    bool heavier = pn_amount_of(weights, to) > pn_amount_of(weights, from);
    bool one_item = from.item == to.item || from.copies == 0 || to.copies == 0;
    int64_t length = one_item ? to.copies - from.copies : 1;
    long double steps = fminl(fmaxl(share, 0), 1) * fabsl((long double)length);
    int64_t taken = pn_clamp((pn_wide)(heavier ? floorl(steps + 1e-9L) : ceill(steps - 1e-9L)), 0,
                             (int64_t)pn_abs(length));
    if (!one_item)
        return taken ? to : from;
    return pn_assignment_of(from.group, from.copies ? from.item : to.item,
                            from.copies + (length < 0 ? -taken : taken));
}

static bool lay_base(const pn_model *c, const pn_basis *basis, pn_lagrangian *p) {
    for (size_t group = 0; group < c->groups; group++) {
        if (pn_stopped_at(c->run, group))
            return false;
        p->base[group] = pn_vertex_assignment(c, group, basis->keys[group]);
    }
    for (size_t r = 0; r < basis->size; r++) {
        pn_basic edge = basis->basics[r];
        if (edge.group != PN_NOTHING)
            p->base[edge.group] =
                round_edge(c, p->base[edge.group], pn_vertex_assignment(c, edge.group, edge.vertex),
                           basis->shares[r]);
    }
    return true;
}

/* Farkas's lemma: with no values at all, a bound below 0 is a contradiction. */
static bool is_contradiction(job *j, const long double *ray) {
    long double size = priced_size(j->c, ray);
    if (!isfinite(size))
        return false;
    j->p->scale = j->p->base_cost = 0;
    round_multipliers(j->c, ray, ldexpl(1, TOTAL_BITS - 1 - ilogbl(size)), j->p);
    return pn_pass_groups(j->c, price_block, j) && j->p->bound < 0;
}

pn_outcome pn_evaluate_lagrangian(const pn_model *c, const pn_basis *basis,
                                  const pn_assignment *preferred, pn_lagrangian *lagrangian) {
    if (preferred ? !pn_copy(c->run, lagrangian->base, preferred, c->groups * sizeof *preferred)
                  : !lay_base(c, basis, lagrangian))
        return PN_STOPPED;
    if (basis->infeasible && is_contradiction(&(job){c, lagrangian}, basis->ray))
        return PN_NONE;
    job j = {c, lagrangian};
    *lagrangian = (pn_lagrangian){.base = lagrangian->base, .least_costs = lagrangian->least_costs};
    scale_multipliers(c, basis, lagrangian);
    if (!pn_pass_groups(c, price_block, &j) ||
        !pn_total_selection(c, lagrangian->base, lagrangian->totals, &lagrangian->value))
        return PN_STOPPED;
    for (size_t r = 0; r < basis->size; r++)
        if (basis->basics[r].group != PN_NOTHING)
            lagrangian->least_costs[basis->basics[r].group] %= 2;
    return PN_OPEN;
}
