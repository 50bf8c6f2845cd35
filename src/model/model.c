#include "model/model.h"

#include <string.h>

typedef struct group_pass {
    const pn_model *c;
    pn_block_task *task;
    void *context;
} group_pass;

static size_t first_group_from(const pn_model *c, size_t item) {
    size_t low = 0;
    for (size_t span = c->groups; span > 0; span /= 2)
        low += c->starts[low + span / 2] < item ? span - span / 2 : 0;
    return low;
}

static void pass_block(void *context, pn_block block) {
    const group_pass *p = context;
    p->task(p->context, (pn_block){block.index, first_group_from(p->c, block.from),
                                   first_group_from(p->c, block.to)});
}

bool pn_pass_groups(const pn_model *c, pn_block_task *task, void *context) {
    return pn_pass(c->run, c->n, pass_block, &(group_pass){c, task, context});
}

typedef struct spanning {
    const pn_model *c;
    const int64_t *amounts;
    pn_span span;
} spanning;

pn_span pn_span_of_group(const pn_model *c, const int64_t *amounts, size_t group) {
    const pn_wide vast = (pn_wide)1 << 95;
    pn_span span = {c->exactly_one[group] ? vast : 0, c->exactly_one[group] ? -vast : 0};
    for (size_t i = c->starts[group]; i < c->starts[group + 1]; i++) {
        pn_wide one = pn_amount(amounts, i);
        bool unlimited = pn_most(c, i) == PANNIER_UNLIMITED;
        pn_wide all = unlimited ? ((one > 0) - (one < 0)) * vast
                                : pn_clamp_wide(one * pn_most(c, i), -vast, vast);
        span.least = pn_min_wide(span.least, pn_min_wide(one, all));
        span.greatest = pn_max_wide(span.greatest, pn_max_wide(one, all));
    }
    span.size = pn_max_wide(span.greatest, -span.least);
    span.widest = span.greatest - span.least;
    return span;
}

static void add_span(pn_span *to, pn_span span) {
    *to = (pn_span){to->least + span.least, to->greatest + span.greatest, to->size + span.size,
                    pn_max_wide(to->widest, span.widest)};
}

/* The common case, with one of each item. */
static pn_span span_of_singles(const pn_model *c, const int64_t *amounts, pn_block block) {
    pn_span span = {0};
    uint64_t widest = 0;
    for (size_t group = block.from, i = c->starts[group]; group < block.to; group++) {
        int64_t least = c->exactly_one[group] ? amounts[i] : 0;
        int64_t greatest = least;
        for (size_t end = c->starts[group + 1]; i < end; i++) {
            least = pn_min(least, amounts[i]);
            greatest = pn_max(greatest, amounts[i]);
        }
        span.least += least;
        span.greatest += greatest;
        span.size += pn_max_size(pn_max(greatest, 0), -(uint64_t)pn_min(least, 0));
        widest = pn_max_size(widest, (uint64_t)greatest - (uint64_t)least);
    }
    span.widest = widest;
    return span;
}

static void span_block(void *context, pn_block block) {
    spanning *s = context;
    bool singles = s->amounts && !s->c->most;
    pn_span own = singles ? span_of_singles(s->c, s->amounts, block) : (pn_span){0};
    for (size_t group = block.from; group < block.to && !singles; group++)
        add_span(&own, pn_span_of_group(s->c, s->amounts, group));
    pn_lock(s->c->run);
    add_span(&s->span, own);
    pn_unlock(s->c->run);
}

bool pn_find_span(const pn_model *c, const int64_t *amounts, pn_span *span) {
    spanning s = {c, amounts};
    bool done = pn_pass_groups(c, span_block, &s);
    *span = s.span;
    return done;
}

pn_wide pn_find_stride(const pn_model *c, const int64_t *amounts) {
    pn_wide stride = 0;
    for (size_t group = 0; group < c->groups && stride != 1 && !pn_stopped_at(c->run, group);
         group++) {
        pn_wide origin = c->exactly_one[group] ? pn_amount(amounts, c->starts[group]) : 0;
        for (size_t i = c->starts[group]; i < c->starts[group + 1] && stride != 1; i++) {
            stride = pn_wide_gcd(pn_amount(amounts, i) - origin, stride);
            if (pn_most(c, i) > 1)
                stride = pn_wide_gcd(pn_amount(amounts, i), stride);
        }
    }
    return stride;
}

void pn_tighten_constraint(pn_constraint *constraint, pn_wide stride) {
    pn_span span = constraint->span;
    if (constraint->high >= span.greatest)
        constraint->high = PN_INFINITY;
    else if (stride > 1)
        constraint->high =
            span.least + pn_floor_div(constraint->high - span.least, stride) * stride;
    if (constraint->low <= span.least)
        constraint->low = -PN_INFINITY;
    else if (stride > 1)
        constraint->low = span.least - pn_floor_div(span.least - constraint->low, stride) * stride;
}

typedef struct summing {
    const pn_model *model;
    const pn_assignment *selection;
    pn_wide totals[PN_MOST_CONSTRAINTS + 1]; /* of each constraint, and then of the values */
} summing;

static void sum_block(void *context, pn_block block) {
    summing *sums = context;
    const pn_model *model = sums->model;
    for (size_t r = 0; r <= model->constraint_count; r++) {
        const int64_t *amounts =
            r < model->constraint_count ? model->constraints[r].amounts : model->values;
        pn_wide total = 0;
        for (size_t group = block.from; group < block.to; group++)
            total += pn_amount_of(amounts, sums->selection[group]);
        pn_lock(model->run);
        sums->totals[r] += total;
        pn_unlock(model->run);
    }
}

bool pn_total_selection(const pn_model *model, const pn_assignment *selection, pn_wide *totals,
                        int64_t *value) {
    summing sums = {.model = model, .selection = selection};
    bool done = pn_pass(model->run, model->groups, sum_block, &sums);
    memcpy(totals, sums.totals, model->constraint_count * sizeof *totals);
    *value = (int64_t)sums.totals[model->constraint_count];
    return done;
}

bool pn_is_empty(const pn_model *c) {
    for (const pn_constraint *own = c->constraints; own < c->constraints + c->constraint_count;
         own++)
        if (pn_max_wide(own->low, own->span.least) > pn_min_wide(own->high, own->span.greatest))
            return true;
    return false;
}

/* Each item takes no greater a share of this capacity than of the other. */
static bool is_implied(const pn_model *c, const pn_constraint *own, const pn_constraint *other) {
    if (own->low > -PN_INFINITY || own->high < 0 || own->high > INT64_MAX || other->high <= 0 ||
        other->high > INT64_MAX)
        return false;
    for (size_t i = 0; i < c->n; i++)
        if (own->amounts[i] * other->high > other->amounts[i] * own->high)
            return false;
    return true;
}

void pn_drop_idle_capacities(pn_model *c) {
    for (size_t r = c->capacities; r-- > 0 && c->capacities > 1;) {
        pn_constraint *own = &c->constraints[r];
        bool idle = pn_is_idle(own);
        for (size_t other = 0; other < c->capacities && !idle; other++)
            idle = other != r && is_implied(c, own, &c->constraints[other]);
        if (idle) {
            c->constraint_count = --c->capacities;
            memmove(own, own + 1, (c->capacities - r) * sizeof *own);
        }
    }
}
