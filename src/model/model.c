/* The spans and strides of a model's columns, the tightening of its constraints, and a selection's
 * totals. */
#include "model/model.h"

#include <string.h>

typedef struct group_pass {
    const pn_model *model;
    pn_block_task *task;
    void *context;
} group_pass;

static size_t first_group_from(const pn_model *model, size_t item) {
    size_t low = 0;
    for (size_t span = model->groups; span > 0; span /= 2)
        low += model->starts[low + span / 2] < item ? span - span / 2 : 0;
    return low;
}

static void pass_block(void *context, pn_block block) {
    const group_pass *p = context;
    p->task(p->context, (pn_block){.index = block.index,
                                   .from = first_group_from(p->model, block.from),
                                   .to = first_group_from(p->model, block.to)});
}

bool pn_pass_groups(const pn_model *model, pn_block_task *task, void *context) {
    return pn_pass(model->run, model->n, pass_block,
                   &(group_pass){.model = model, .task = task, .context = context});
}

typedef struct spanning {
    const pn_model *model;
    const int64_t *amounts;
    pn_span span;
} spanning;

pn_span pn_span_of_group(const pn_model *model, const int64_t *amounts, size_t group) {
    const pn_wide vast = (pn_wide)1 << 95;
    pn_span span = {.least = model->exactly_one[group] ? vast : 0,
                    .greatest = model->exactly_one[group] ? -vast : 0};
    for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
        pn_wide one = pn_amount(amounts, i);
        bool unlimited = pn_most(model, i) == PANNIER_UNLIMITED;
        pn_wide all = unlimited ? ((one > 0) - (one < 0)) * vast
                                : pn_clamp_wide(one * pn_most(model, i), -vast, vast);
        span.least = pn_min_wide(span.least, pn_min_wide(one, all));
        span.greatest = pn_max_wide(span.greatest, pn_max_wide(one, all));
    }
    span.size = pn_max_wide(span.greatest, -span.least);
    span.widest = span.greatest - span.least;
    return span;
}

static void add_span(pn_span *to, pn_span span) {
    *to = (pn_span){.least = to->least + span.least,
                    .greatest = to->greatest + span.greatest,
                    .size = to->size + span.size,
                    .widest = pn_max_wide(to->widest, span.widest)};
}

/* The common case, with one of each item. */
static pn_span span_of_singles(const pn_model *model, const int64_t *amounts, pn_block block) {
    pn_span span = {0};
    uint64_t widest = 0;
    for (size_t group = block.from, i = model->starts[group]; group < block.to; group++) {
        int64_t least = model->exactly_one[group] ? amounts[i] : 0;
        int64_t greatest = least;
        for (size_t end = model->starts[group + 1]; i < end; i++) {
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
    bool singles = s->amounts && !s->model->most;
    pn_span own = singles ? span_of_singles(s->model, s->amounts, block) : (pn_span){0};
    for (size_t group = block.from; group < block.to && !singles; group++)
        add_span(&own, pn_span_of_group(s->model, s->amounts, group));
    pn_lock(s->model->run);
    add_span(&s->span, own);
    pn_unlock(s->model->run);
}

bool pn_find_span(const pn_model *model, const int64_t *amounts, pn_span *span) {
    spanning s = {.model = model, .amounts = amounts};
    bool done = pn_pass_groups(model, span_block, &s);
    *span = s.span;
    return done;
}

pn_wide pn_find_stride(const pn_model *model, const int64_t *amounts) {
    pn_wide stride = 0;
    for (size_t group = 0;
         group < model->groups && stride != 1 && !pn_stopped_at(model->run, group); group++) {
        pn_wide origin = model->exactly_one[group] ? pn_amount(amounts, model->starts[group]) : 0;
        for (size_t i = model->starts[group]; i < model->starts[group + 1] && stride != 1; i++) {
            stride = pn_wide_gcd(pn_amount(amounts, i) - origin, stride);
            if (pn_most(model, i) > 1)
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

bool pn_is_empty(const pn_model *model) {
    for (const pn_constraint *own = model->constraints;
         own < model->constraints + model->constraint_count; own++)
        if (pn_max_wide(own->low, own->span.least) > pn_min_wide(own->high, own->span.greatest))
            return true;
    return false;
}

/* If a[j] / high <= b[j] / other high for every item, then sum b x <= other high gives sum a x <=
 * high. */
static bool is_implied(const pn_model *model, const pn_constraint *own,
                       const pn_constraint *other) {
    if (own->low > -PN_INFINITY || own->high < 0 || own->high > INT64_MAX || other->high <= 0 ||
        other->high > INT64_MAX)
        return false;
    for (size_t i = 0; i < model->n; i++)
        if (own->amounts[i] * other->high > other->amounts[i] * own->high)
            return false;
    return true;
}

void pn_drop_idle_capacities(pn_model *model) {
    for (size_t r = model->capacities; r-- > 0 && model->capacities > 1;) {
        pn_constraint *own = &model->constraints[r];
        bool idle = pn_is_idle(own);
        for (size_t other = 0; other < model->capacities && !idle; other++)
            idle = other != r && is_implied(model, own, &model->constraints[other]);
        if (idle) {
            model->constraint_count = --model->capacities;
            memmove(own, own + 1, (model->capacities - r) * sizeof *own);
        }
    }
}
