/* Adds up each selection in the caller's numbers, and holds it to every rule. */
#include "api/rules/audit.h"

#include "api/exact.h"

static inline void add_to_sum(pn_sum_of *sum, const pn_gauge *g, size_t position, int64_t copies) {
    pn_wide amount = pn_gauge_at(g, position, false) * copies;
    sum->rounded[0] += amount;
    sum->rounded[1] += g->unit.rounded ? pn_gauge_at(g, position, true) * copies : amount;
}

/* `times` is 1, or -1 to take it out again. */
static void add_pick(const pn_layout *l, pn_pick pick, int times, pn_totals *totals) {
    const pn_terms *t = l->terms;
    if (pick.copies == 0) {
        totals->faults += (pn_wide)times * l->forced[pick.choice];
        return;
    }
    size_t position = pn_position(l, pick.item);
    bool allowed = pick.item >= l->starts[pick.choice] && pick.item < l->starts[pick.choice + 1] &&
                   pick.copies > 0 && pick.copies <= (t->counts ? t->counts[position] : 1);
    totals->faults += (pn_wide)times * !allowed;
    totals->copies += (pn_wide)times * pick.copies;
    add_to_sum(&totals->value, &t->value, position, times * pick.copies);
    for (size_t r = 0; r < t->capacities; r++)
        add_to_sum(&totals->weights[r], &t->weights[r], position, times * pick.copies);
}

typedef struct summing {
    const pn_layout *l;
    const pn_ranking *ranking;
    pn_totals *totals;
} summing;

static void add_sums(pn_sum_of *to, pn_sum_of sum) {
    to->rounded[0] += sum.rounded[0];
    to->rounded[1] += sum.rounded[1];
}

static void total_block(void *context, pn_block block) {
    const summing *s = context;
    pn_totals own = {0};
    for (size_t choice = block.from; choice < block.to; choice++)
        add_pick(s->l, s->ranking->reference[choice], 1, &own);
    pn_lock(s->l->c.run);
    s->totals->copies += own.copies;
    s->totals->faults += own.faults;
    add_sums(&s->totals->value, own.value);
    for (size_t r = 0; r < s->l->terms->capacities; r++)
        add_sums(&s->totals->weights[r], own.weights[r]);
    pn_unlock(s->l->c.run);
}

void pn_total_reference(const pn_layout *l, const pn_ranking *ranking, pn_totals *totals) {
    *totals = (pn_totals){0};
    pn_pass(l->c.run, ranking->count > 0 ? l->c.choices : 0, total_block,
            &(summing){.l = l, .ranking = ranking, .totals = totals});
}

void pn_total_ranked(const pn_layout *l, const pn_ranking *ranking, const pn_ranked *ranked,
                     const pn_totals *reference, pn_totals *totals) {
    memcpy(totals, reference,
           offsetof(pn_totals, weights) + l->terms->capacities * sizeof(pn_sum_of));
    for (const pn_pick *pick = ranked->picks; pick < ranked->picks + ranked->count; pick++) {
        add_pick(l, ranking->reference[pick->choice], -1, totals);
        add_pick(l, *pick, 1, totals);
    }
}

typedef struct trial {
    const pn_layout *l;
    const pn_ranking *ranking;
    const pn_ranked *ranked;
} trial;

/* The sign of the most that `factor` times (total - limit) can be. */
static int sign_of_excess(const trial *t, const pn_gauge *g, int side, int factor) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, g->unit.radix);
    pn_exact_add(&sum, g->limits[side], -factor);
    for (size_t choice = 0, next = 0; choice < t->l->c.choices; choice++) {
        pn_pick pick = pn_ranked_pick(t->ranking, t->ranked, choice, &next);
        if (pick.copies > 0)
            pn_exact_add(&sum, pn_given_number(&g->column, pn_position(t->l, pick.item)),
                         factor * pick.copies);
    }
    return pn_exact_sign(&sum);
}

static pn_verdict judge_side(const trial *t, const pn_gauge *g, const pn_sum_of *sum, int side) {
    int outward = side == PN_HIGH ? 1 : -1;
    if (!g->has[side] || (!g->column.saturated &&
                          outward * sum->rounded[side] <= outward * pn_gauge_limit(g, side, true)))
        return PN_OBEYS;
    if (!g->unit.rounded && !g->column.saturated)
        return PN_FAULTY;
    if (sign_of_excess(t, g, side, outward * g->sign) <= -g->strict)
        return PN_OBEYS;
    return sign_of_excess(t, g, side, -outward * g->sign) < g->strict ? PN_BREAKS : PN_UNSURE;
}

pn_verdict pn_judge(const pn_layout *l, const pn_ranking *ranking, const pn_ranked *ranked,
                    const pn_totals *totals) {
    const pn_terms *terms = l->terms;
    const pannier_rules *rules = &terms->rules;
    if (totals->faults != 0 || totals->value.rounded[1] != ranked->value ||
        totals->copies < rules->min_items ||
        (totals->copies > rules->max_items && rules->max_items < PANNIER_UNLIMITED))
        return PN_FAULTY;
    trial t = {l, ranking, ranked};
    pn_verdict verdict = judge_side(&t, &terms->value, &totals->value, PN_LOW);
    for (size_t r = 0; r < terms->capacities; r++) {
        for (int side = PN_LOW; side <= PN_HIGH; side++) {
            pn_verdict own = judge_side(&t, &terms->weights[r], &totals->weights[r], side);
            verdict = own > verdict ? own : verdict;
        }
    }
    return verdict;
}

static void add_given_value(const pn_layout *l, pn_pick pick, int times, pn_exact_sum *sum) {
    const pn_gauge *value = &l->terms->value;
    if (pick.copies > 0)
        pn_exact_add_digits(sum, pn_given_number(&value->column, pn_position(l, pick.item)),
                            pick.copies * times * value->sign);
}

/* An integer that rises with the number: its magnitude, and then its leading 63 bits. */
static pn_wide key_of(pn_number number, int radix) {
    if (number.digits == 0)
        return 0;
    int32_t magnitude = pn_magnitude(number, radix);
    pn_wide leading = pn_abs(number.digits) *
                      pn_power(radix, (radix == 2 ? 63 : 19) - (magnitude - number.exponent));
    pn_wide key = ((pn_wide)(magnitude - PN_LOWEST_PLACE) << 64) + leading;
    return number.digits < 0 ? -key : key;
}

/* Of a rank's value, where `origin` stands for the reference's. */
__attribute__((noinline)) static pn_number given_value(const pn_layout *l,
                                                       const pn_ranking *ranking, size_t rank,
                                                       const pn_exact_sum *origin) {
    const pn_ranked *own = ranking->heap[rank];
    pn_exact_sum sum;
    pn_exact_begin(&sum, origin->radix);
    pn_exact_merge(&sum, origin, 1);
    for (const pn_pick *pick = own->picks; pick < own->picks + own->count; pick++) {
        add_given_value(l, ranking->reference[pick->choice], -1, &sum);
        add_given_value(l, *pick, 1, &sum);
    }
    return pn_exact_number(&sum);
}

/* A radix sort: by the leading digits, and where those tie, by what is left without them. */
static void order_ranks(const pn_layout *l, pn_ranking *ranking, size_t from, size_t to,
                        pn_exact_sum *origin) {
    pn_ranked **ranks = ranking->heap;
    for (size_t rank = from; rank < to; rank++)
        ranks[rank]->key = key_of(given_value(l, ranking, rank, origin), origin->radix);
    pn_sort_by_keys(ranking, from, to);
    for (size_t end = from; from < to; from = end) {
        while (end < to && ranks[end]->key == ranks[from]->key)
            end++;
        if (end - from == 1 || ranks[from]->key == 0)
            continue;
        pn_number leading = given_value(l, ranking, from, origin);
        pn_exact_add_digits(origin, leading, -1);
        order_ranks(l, ranking, from, end, origin);
        pn_exact_add_digits(origin, leading, 1);
    }
}

void pn_order_by_given_values(const pn_layout *l, pn_ranking *ranking, size_t count) {
    const pn_gauge *value = &l->terms->value;
    if (count < 2 || !(value->unit.rounded || value->column.saturated))
        return;
    pn_exact_sum origin;
    pn_exact_begin(&origin, value->unit.radix);
    for (size_t choice = 0; choice < l->c.choices; choice++)
        add_given_value(l, ranking->reference[choice], 1, &origin);
    order_ranks(l, ranking, 0, count, &origin);
}
