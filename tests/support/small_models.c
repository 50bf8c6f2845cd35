/* The enumeration uses nothing of the solver but its types. */
#include "support/small_models.h"

#include "bound/sifting.h"

#include <math.h>
#include <stdlib.h>

static bool one_in(uint64_t *seed, int64_t odds) { return draw(seed, 1, odds) == 1; }

static void draw_groups(uint64_t *seed, model_shape shape, small_model *small) {
    pn_model *model = &small->model;
    int64_t largest = one_in(seed, 2) ? 1 : 3;
    bool counts = one_in(seed, 3);
    bool required = one_in(seed, 3);
    for (double selections = 1; model->n < shape.items;) {
        size_t end = pn_min_size(model->n + (size_t)draw(seed, 1, largest), shape.items);
        bool exactly_one = required && one_in(seed, 2);
        int64_t assignments = !exactly_one;
        for (size_t j = model->n; j < end; j++)
            assignments += small->most[j] = counts && one_in(seed, 2) ? draw(seed, 2, 7) : 1;
        if ((selections *= (double)assignments) > shape.selections && model->groups > 0)
            break;
        small->exactly_one[model->groups++] = exactly_one;
        small->starts[model->groups] = (uint32_t)(model->n = end);
    }
    model->most = counts ? small->most : NULL;
}

static void draw_selection(uint64_t *seed, const pn_model *model, pn_assignment *assignments) {
    for (size_t group = 0; group < model->groups; group++) {
        size_t item = (size_t)draw(seed, model->starts[group], model->starts[group + 1] - 1);
        bool taken = model->exactly_one[group] || one_in(seed, 2);
        assignments[group] =
            pn_assignment_of(group, item, taken ? draw(seed, 1, pn_most(model, item)) : 0);
    }
}

/* The limits lie around the total of a selection, and now and then on the wrong side of it. */
static void add_constraint(uint64_t *seed, small_model *small, const int64_t *amounts,
                           const pn_assignment *selection, int64_t range) {
    pn_model *model = &small->model;
    pn_constraint *constraint = &model->constraints[model->constraint_count];
    pn_wide total = total_in(model, selection, amounts);
    int64_t kind = draw(seed, 0, 11);
    if (one_in(seed, 4 * (int64_t)model->capacities))
        total += draw(seed, -2 * range, 2 * range);
    *constraint = (pn_constraint){
        .amounts = amounts, .low = total, .high = total, .origin = model->constraint_count++};
    if (kind > 0) {
        constraint->low =
            kind < 4 ? total - (pn_wide)draw(seed, 0, 1) * draw(seed, 0, range) : -PN_INFINITY;
        constraint->high =
            kind > 1 ? total + (pn_wide)draw(seed, 0, 1) * draw(seed, 0, range) : PN_INFINITY;
    }
    pn_find_span(model, amounts, &constraint->span);
    pn_tighten_constraint(constraint, 1);
}

void make_small_model(uint64_t *seed, model_shape shape, small_model *small) {
    pn_model *model = &small->model;
    *model = (pn_model){.run = test_run(),
                        .values = small->values,
                        .starts = small->starts,
                        .exactly_one = small->exactly_one,
                        .capacities = shape.capacities};
    small->basis = (pn_basis){.keys = small->keys};
    small->starts[0] = 0;
    draw_groups(seed, shape, small);
    int64_t negative = one_in(seed, 4);
    int64_t stride = one_in(seed, 6) ? pn_min(3, pn_min(shape.value_range, shape.amount_range)) : 1;
    bool correlated = one_in(seed, 3) && shape.amount_range <= shape.value_range;
    for (size_t j = 0; j < model->n; j++) {
        int64_t mean = 0;
        for (size_t i = 0; i < shape.capacities; i++) {
            int64_t amount = draw(seed, -negative * shape.amount_range / 2, shape.amount_range);
            small->amounts[i][j] = amount / stride * stride;
            mean += small->amounts[i][j] / (int64_t)shape.capacities;
        }
        int64_t value = draw(seed, -negative * shape.value_range / 2, shape.value_range);
        small->values[j] = (correlated ? mean + draw(seed, 0, 1) : value) / stride * stride;
    }
    pn_find_span(model, model->values, &model->value_span);
    draw_selection(seed, model, small->base);
    for (size_t i = 0; i < shape.capacities; i++)
        add_constraint(seed, small, small->amounts[i], small->base, shape.amount_range);
    if (shape.counted)
        add_constraint(seed, small, NULL, small->base, 1);
}

static int64_t draw_range(uint64_t *seed, int most_bits) {
    return INT64_C(1) << (one_in(seed, 2) ? draw(seed, 1, 8) : draw(seed, 9, most_bits));
}

/* No selection has more than 84 copies, so its value fits 63 bits. */
void make_listable_model(uint64_t *seed, double selections, small_model *small) {
    model_shape shape = {.items = LISTED_GROUPS, .selections = selections};
    shape.capacities = (size_t)draw(seed, 1, one_in(seed, 10) ? PANNIER_MOST_CAPACITIES : 4);
    shape.counted = one_in(seed, 4);
    shape.value_range = draw_range(seed, 55);
    shape.amount_range = draw_range(seed, 60);
    make_small_model(seed, shape, small);
}

pn_outcome solve_relaxation(small_model *small) {
    double work = 0;
    small->lagrangian = (pn_lagrangian){.base = small->base, .least_costs = small->least_costs};
    if (pn_is_empty(&small->model))
        return PN_NONE;
    if (!pn_sift(&small->model, &small->basis, &work))
        return PN_NO_MEMORY;
    return pn_evaluate_lagrangian(&small->model, &small->basis, NULL, &small->lagrangian);
}

static long double draw_multiplier(uint64_t *seed, long double typical) {
    static const long double odd[] = {0, 1e-300L, 1e30L, -1e300L, INFINITY, NAN};
    return one_in(seed, 30) ? odd[draw(seed, 0, 5)] : typical * draw(seed, -500, 1500) / 1000;
}

pn_outcome spoil_relaxation(uint64_t *seed, small_model *small) {
    const pn_model *model = &small->model;
    pn_basis *basis = &small->basis;
    for (size_t i = 0; i < model->constraint_count; i++) {
        long double typical = (long double)model->value_span.size /
                              (long double)(model->constraints[i].span.size + 1) /
                              (long double)model->constraint_count;
        basis->multipliers[i] = draw_multiplier(seed, typical);
        basis->ray[i] = draw_multiplier(seed, typical);
    }
    basis->determinant = one_in(seed, 2) ? (long double)draw(seed, 0, 100) : 1e30L;
    basis->infeasible = one_in(seed, 2);
    pn_assignment preferred[MODEL_ITEMS];
    draw_selection(seed, model, preferred);
    return pn_evaluate_lagrangian(model, basis, one_in(seed, 2) ? preferred : NULL,
                                  &small->lagrangian);
}

pn_wide total_in(const pn_model *model, const pn_assignment *assignments, const int64_t *amounts) {
    pn_wide total = 0;
    for (const pn_assignment *at = assignments; at < assignments + model->groups; at++)
        if (at->copies > 0)
            total += (pn_wide)at->copies * (amounts ? amounts[at->item] : 1);
    return total;
}

bool obeys_model(const pn_model *model, const pn_assignment *assignments) {
    for (size_t group = 0; group < model->groups; group++) {
        pn_assignment at = assignments[group];
        if (at.copies == 0
                ? model->exactly_one[group]
                : at.item < model->starts[group] || at.item >= model->starts[group + 1] ||
                      at.copies < 0 || at.copies > pn_most(model, at.item))
            return false;
    }
    for (size_t i = 0; i < model->constraint_count; i++) {
        pn_wide total = total_in(model, assignments, model->constraints[i].amounts);
        if (total < model->constraints[i].low || total > model->constraints[i].high)
            return false;
    }
    return true;
}

static pn_assignment first_assignment(const pn_model *model, size_t group) {
    return pn_assignment_of(group, model->starts[group], model->exactly_one[group]);
}

/* Like an odometer's wheel: false once it has come round to the first. */
static bool next_assignment(const pn_model *model, pn_assignment *at) {
    size_t group = at->group;
    size_t item = at->copies > 0 ? at->item : model->starts[group];
    bool same = at->copies < pn_most(model, item);
    bool any = same || item + 1 < model->starts[group + 1];
    *at = any ? pn_assignment_of(group, item + !same, same ? at->copies + 1 : 1)
              : first_assignment(model, group);
    return any;
}

static int best_first(const void *a, const void *b) {
    int64_t first = ((const listed_selection *)a)->value;
    int64_t second = ((const listed_selection *)b)->value;
    return (first < second) - (first > second);
}

size_t list_selections(const pn_model *model, bool only_feasible, listed_selection *list) {
    listed_selection now = {.value = 0};
    size_t count = 0;
    for (size_t group = 0; group < model->groups; group++)
        now.assignments[group] = first_assignment(model, group);
    for (bool any = true; any;) {
        now.value = (int64_t)total_in(model, now.assignments, model->values);
        if (!only_feasible || obeys_model(model, now.assignments))
            list[count++] = now;
        any = false;
        for (size_t group = 0; group < model->groups && !any; group++)
            any = next_assignment(model, &now.assignments[group]);
    }
    qsort(list, count, sizeof *list, best_first);
    return count;
}
