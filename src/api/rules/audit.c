#include "api/rules/audit.h"

#include "api/exact.h"

static inline void add_to_sum(pn_sum_of *sum, const pn_gauge *g, size_t position, int64_t copies) {
    pn_wide amount = pn_gauge_at(g, position, false) * copies;
    sum->rounded[0] += amount;
    sum->rounded[1] += g->unit.rounded ? pn_gauge_at(g, position, true) * copies : amount;
    if (g->unit.rounded && g->column.real)
        sum->real += (long double)g->column.real[position] * (long double)copies;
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

void pn_total_reference(const pn_layout *l, const pn_ranking *ranking, pn_totals *totals) {
    *totals = (pn_totals){0};
    for (size_t choice = 0; choice < l->c.choices && ranking->count > 0; choice++)
        add_pick(l, ranking->reference[choice], 1, totals);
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
            pn_exact_add(&sum, pn_column_number(&g->column, pn_position(t->l, pick.item)),
                         factor * pick.copies);
    }
    return pn_exact_sign(&sum);
}

static pn_verdict judge_side(const trial *t, const pn_gauge *g, const pn_sum_of *sum, int side) {
    int outward = side == PN_HIGH ? 1 : -1;
    if (outward * sum->rounded[side] <= outward * pn_gauge_limit(g, side, true))
        return PN_OBEYS;
    if (!g->unit.rounded)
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
