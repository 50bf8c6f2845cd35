#include "api/rules/convert.h"

#include "api/units.h"
#include "runtime/workspace.h"

typedef struct survey {
    const pn_layout *l;
    const pn_gauge *g;
    long double reach; /* if positive, no item is taken far beyond this total */
    int32_t finest;
    bool truncated, scaled;
    long double sizes[PN_MOST_BLOCKS]; /* of each block, so that they add up in one order */
} survey;

static void survey_block(void *context, pn_block block) {
    survey *s = context;
    const pannier_rules *rules = &s->l->terms->rules;
    long double spare = (long double)rules->min_items + (long double)rules->best;
    long double total = 0;
    int32_t finest = INT32_MAX;
    bool truncated = false;
    bool scaled = false;
    for (size_t i = block.from; i < block.to; i++) {
        size_t position = pn_position(s->l, i);
        pn_number number = pn_column_number(&s->g->column, position);
        if (number.digits == 0 && !number.truncated)
            continue;
        finest = (int32_t)pn_min(finest, number.exponent);
        truncated |= number.truncated != 0;
        scaled |= number.exponent != 0;
        long double size = pn_gauge_size(s->g, position);
        int64_t copies = pn_min(pn_most(&s->l->c, i), rules->max_items);
        total += copies == PANNIER_UNLIMITED ? s->reach + size * spare : size * (long double)copies;
    }
    s->sizes[block.index] = total;
    pn_lock(s->l->c.run);
    s->finest = (int32_t)pn_min(s->finest, finest);
    s->truncated |= truncated;
    s->scaled |= scaled;
    pn_unlock(s->l->c.run);
}

static long double limit_size(const pn_gauge *g, int side) {
    return g->has[side] ? fabsl(pn_number_size(g->limits[side], g->unit.radix)) : 0;
}

/* The unit is exact unless the total would pass `most` of it. Whole values are never rounded. */
static bool choose_unit(const pn_layout *l, pn_gauge *g, long double most) {
    if (g->column.whole || l->terms->n == 0)
        return true;
    bool valued = g == &l->terms->value;
    survey s = {l, g, valued ? 0 : limit_size(g, PN_LOW) + limit_size(g, PN_HIGH), INT32_MAX};
    if (!pn_pass(l->c.run, l->c.n, survey_block, &s))
        return false;
    long double size = 0;
    for (size_t i = 0; i < pn_block_count(l->c.n); i++)
        size += s.sizes[i];
    if (g->has[PN_HIGH] && !g->negative)
        size = fminl(size, limit_size(g, PN_HIGH));
    pn_set_exact_unit(&g->unit, s.finest, s.truncated);
    if (size > most * pn_number_size((pn_number){1, g->unit.exponent}, g->unit.radix) &&
        (!valued || s.scaled || g->column.real))
        pn_coarsen(&g->unit, size, s.finest);
    for (int side = PN_LOW; side <= PN_HIGH; side++)
        g->unit.rounded |= pn_gauge_limit(g, side, false) != pn_gauge_limit(g, side, true);
    return true;
}

bool pn_choose_weight_units(pn_layout *l) {
    for (size_t r = 0; r < l->terms->capacities; r++)
        if (!choose_unit(l, &l->terms->weights[r], 0x1.fcp62L))
            return false;
    return true;
}

typedef struct conversion {
    const pn_layout *l;
    const pn_gauge *g;
    int64_t *amounts;
    bool up;
    size_t overflow; /* the first item that does, or SIZE_MAX */
} conversion;

static void convert_block(void *context, pn_block block) {
    conversion *c = context;
    for (size_t i = block.from; i < block.to; i++) {
        pn_wide amount = pn_gauge_at(c->g, pn_position(c->l, i), c->up);
        c->amounts[i] = pn_clamp(amount, INT64_MIN + !c->g->column.whole, INT64_MAX);
        if (amount == c->amounts[i])
            continue;
        pn_lock(c->l->c.run);
        c->overflow = pn_min_size(c->overflow, pn_position(c->l, i));
        pn_unlock(c->l->c.run);
    }
}

/* A number that is too large becomes the largest there is. */
static bool convert(pn_layout *l, const pn_gauge *g, pn_rounded *column) {
    pn_run *run = l->c.run;
    column->overflow = SIZE_MAX;
    for (int up = 0; up <= (g->unit.rounded != 0); up++) {
        column->amounts[up] = g->column.whole;
        if (!g->column.whole || l->positions || g->sign < 0) {
            if (!column->owned[up] && !PN_NEW(run, column->owned[up], l->terms->n))
                return false;
            conversion c = {l, g, column->owned[up], up, column->overflow};
            if (!pn_pass(run, l->c.n, convert_block, &c))
                return false;
            column->amounts[up] = c.amounts;
            column->overflow = c.overflow;
        }
        if (!pn_find_span(&l->c, column->amounts[up], &column->spans[up]))
            return false;
        column->amounts[1] = column->amounts[up];
        column->spans[1] = column->spans[up];
    }
    return true;
}

static bool is_counted(const pannier_rules *rules) {
    return rules->min_items > 0 || rules->max_items < PANNIER_UNLIMITED;
}

bool pn_convert_weights(pn_layout *l) {
    for (size_t r = 0; r < l->terms->capacities; r++)
        if (!convert(l, &l->terms->weights[r], &l->weights[r]))
            return false;
    return !is_counted(&l->terms->rules) || pn_find_span(&l->c, NULL, &l->count_span);
}

bool pn_is_rounded(const pn_terms *t) {
    bool rounded = t->value.unit.rounded && t->value.has[PN_LOW];
    for (size_t r = 0; r < t->capacities; r++)
        rounded |= t->weights[r].unit.rounded != 0;
    return rounded;
}

static bool overflow(pn_layout *l, const char *cause, size_t item) {
    return pn_refuse(l->setback, PANNIER_ERROR_OVERFLOW, cause, item);
}

bool pn_convert_values(pn_layout *l) {
    pn_terms *t = l->terms;
    if (!choose_unit(l, &t->value, 0x1p62L) || !convert(l, &t->value, &l->value) ||
        (pn_is_rounded(t) && !pn_find_span(&l->c, NULL, &l->count_span)))
        return false;
    pn_span span = l->value.spans[1];
    if (l->value.overflow != SIZE_MAX || span.size > INT64_MAX ||
        span.greatest - span.least > INT64_MAX)
        return overflow(l, "the total of the values overflows 2^63 - 1", l->value.overflow);
    for (size_t r = 0; r < t->capacities; r++) {
        const pn_rounded *own = &l->weights[r];
        if (own->overflow != SIZE_MAX ||
            pn_bit_length(pn_max_wide(own->spans[0].size, own->spans[1].size)) > PN_WEIGHT_BITS)
            return overflow(l, "the total of the weights overflows", own->overflow);
    }
    bool binding = t->rules.min_items > l->count_span.least ||
                   (t->rules.max_items < l->count_span.greatest && is_counted(&t->rules));
    return !binding || pn_bit_length(l->count_span.size) <= PN_COUNT_BITS ||
           overflow(l, "min_items and max_items can count at most 2^44 copies", SIZE_MAX);
}

static void add_constraint(pn_model *c, pn_constraint own) {
    pn_tighten_constraint(&own, pn_find_stride(c, own.amounts));
    c->constraints[c->constraint_count++] = own;
}

/* A column is rounded the right way for its high side, if it has one. For its low side, each copy
 * may then be out by a unit. */
pn_wide pn_set_constraints(pn_layout *l, bool inward) {
    const pn_terms *t = l->terms;
    pn_model *c = &l->c;
    pn_wide doubt = pn_min_wide(l->count_span.greatest, t->rules.max_items);
    c->values = l->value.amounts[1];
    c->value_span = l->value.spans[1];
    c->capacities = t->capacities;
    c->constraint_count = 0;
    for (size_t r = 0; r < t->capacities; r++) {
        const pn_gauge *g = &t->weights[r];
        bool up = g->has[PN_HIGH] == inward;
        pn_constraint own = {l->weights[r].amounts[up], pn_gauge_limit(g, PN_LOW, inward),
                             pn_gauge_limit(g, PN_HIGH, inward), l->weights[r].spans[up], r};
        if (g->unit.rounded && g->has[PN_LOW] && g->has[PN_HIGH])
            own.low += inward ? doubt : -doubt;
        add_constraint(c, own);
    }
    pn_drop_idle_capacities(c);
    if (is_counted(&t->rules)) {
        pn_wide high = t->rules.max_items < PANNIER_UNLIMITED ? t->rules.max_items : PN_INFINITY;
        add_constraint(c, (pn_constraint){NULL, t->rules.min_items, high, l->count_span});
        c->constraint_count -= pn_is_idle(&c->constraints[c->capacities]);
    }
    return pn_gauge_limit(&t->value, PN_LOW, inward) +
           (inward && t->value.unit.rounded && t->value.has[PN_LOW] ? doubt : 0);
}
