/* Draws the rules around a witness, and counts through the points. */
#include "support/small_programs.h"

#include "presolve/formulation.h"
#include "runtime/lifetime.h"

#include <stdlib.h>
#include <string.h>

static bool one_in(uint64_t *seed, int64_t odds) { return draw(seed, 1, odds) == 1; }

static void draw_items(uint64_t *seed, program_shape shape, small_program *small) {
    int64_t copies = 0;
    assert(shape.items >= 2);
    for (size_t j = 0; j < shape.items; j++) {
        int64_t several = j == 0 ? 19 : 3; /* propagation ignores small changes to a wide range */
        small->most[j] = shape.copies && j % 3 == 0 ? draw(seed, 2, several) : 1;
        small->witness[j] = draw(seed, 0, small->most[j]);
        small->group_starts[j + 1] = (uint32_t)j + 1;
        copies += small->most[j];
    }
    int64_t range = one_in(seed, 4) ? 2 : (INT64_C(1) << shape.value_bits) / copies;
    int64_t factor = range == 2 ? draw(seed, 1, 3) : 1;
    for (size_t j = 0; j < shape.items; j++)
        small->values[j] = factor * draw(seed, -range / 2, range);
}

/* The amounts are by item. */
static void add_rule(small_program *small, const int64_t *amounts, pn_interval limits) {
    size_t i = small->rules.count++;
    uint32_t end = small->rule_starts[i];
    for (uint32_t j = 0; j < small->model.n; j++)
        if (amounts[j] != 0)
            small->terms[end++] = (pn_term){.amount = amounts[j], .item = j};
    small->rule_starts[i + 1] = end;
    small->low[i] = limits.low;
    small->high[i] = limits.high;
}

/* A floor, a capacity, a range or an equation around the witness's total. */
static void add_sum(uint64_t *seed, small_program *small, const int64_t *amounts, int64_t range) {
    pn_wide total = one_in(seed, 16) ? draw(seed, -range / 2, range / 2 + 1) : 0;
    for (size_t j = 0; j < small->model.n; j++)
        total += (pn_wide)amounts[j] * small->witness[j];
    pn_wide low = total - (one_in(seed, 2) ? draw(seed, 0, range) : 0);
    pn_wide high = total + (one_in(seed, 2) ? draw(seed, 0, range) : 0);
    int64_t kind = draw(seed, 0, 5);
    add_rule(
        small, amounts,
        (pn_interval){.low = kind < 3 ? low : -PN_INFINITY, .high = kind > 1 ? high : PN_INFINITY});
}

static void add_need(small_program *small, size_t dependant, size_t needed) {
    int64_t amounts[PROGRAM_ITEMS] = {0};
    amounts[dependant]++;
    amounts[needed]--;
    add_rule(small, amounts, (pn_interval){.low = -PN_INFINITY, .high = 0});
}

static void draw_rule(uint64_t *seed, program_shape shape, small_program *small) {
    enum { NEED, CHAIN, CLIQUE, COUNT, SUM, LAST_KIND = SUM + 1 };
    int64_t kind = draw(seed, NEED, LAST_KIND);
    int64_t last = (int64_t)shape.items - 1;
    int64_t range = kind >= SUM ? INT64_C(1) << shape.amount_bits : 1;
    int64_t amounts[PROGRAM_ITEMS] = {0};
    size_t item = (size_t)draw(seed, 0, last);
    for (int64_t k = draw(seed, 2, kind == CLIQUE ? 5 : last + 2); k > 0; k--)
        amounts[draw(seed, 0, last)] =
            kind < SUM ? 1 : draw(seed, kind == SUM ? 1 : -range / 2, range);
    if (kind == NEED)
        add_need(small, item, (size_t)draw(seed, 0, last));
    else if (kind == CHAIN)
        for (size_t j = item; j > 0 && j + 4 > item && small->rules.count < shape.rules; j--)
            add_need(small, j, j - 1);
    else if (kind == CLIQUE)
        add_rule(small, amounts, (pn_interval){.low = one_in(seed, 4), .high = 1});
    else
        add_sum(seed, small, amounts, range);
}

static void draw_program(uint64_t *seed, program_shape shape, small_program *small) {
    int64_t ones[PROGRAM_ITEMS];
    memset(small, 0, sizeof *small);
    small->rules = (pn_linear_rules){.starts = small->rule_starts,
                                     .terms = small->terms,
                                     .low = small->low,
                                     .high = small->high,
                                     .priced = small->priced};
    small->model = (pn_model){.run = test_run(),
                              .n = shape.items,
                              .groups = shape.items,
                              .values = small->values,
                              .most = small->most,
                              .starts = small->group_starts,
                              .exactly_one = small->exactly_one,
                              .linear = &small->rules};
    draw_items(seed, shape, small);
    while (small->rules.count < shape.rules)
        draw_rule(seed, shape, small);
    for (size_t j = 0; j < PROGRAM_ITEMS; j++)
        ones[j] = 1;
    if (shape.counted)
        add_sum(seed, small, ones, 1);
    if (!pn_find_span(&small->model, small->values, &small->model.value_span) ||
        !pn_formulate(&small->model, NULL, &small->program))
        abort();
}

void make_small_program(uint64_t *seed, program_shape shape, small_program *small) {
    for (draw_program(seed, shape, small); small->program.infeasible;
         draw_program(seed, shape, small))
        end_small_program(small);
}

program_shape listable_shape(uint64_t *seed) {
    program_shape shape = {.copies = one_in(seed, 3)};
    shape.items = (size_t)draw(seed, 2, shape.copies ? 5 : LISTED_VARIABLES);
    shape.rules = (size_t)draw(seed, 1, 7);
    shape.value_bits = one_in(seed, 3) ? 62 : (int)draw(seed, 12, 40);
    shape.amount_bits = one_in(seed, 3) ? 62 : (int)draw(seed, 1, 12);
    return shape;
}

void end_small_program(small_program *small) {
    pn_program_end(&small->program);
    pn_run_end(small->model.run);
}

static int compare_points(const void *a, const void *b) {
    const listed_point *first = a;
    const listed_point *second = b;
    if (first->value != second->value)
        return first->value > second->value ? -1 : 1;
    return memcmp(first->copies, second->copies, sizeof first->copies);
}

static void add_point(const pn_program *program, listed_point point, point_list *list) {
    point.value = (int64_t)pn_value_at_point(program, point.levels);
    for (size_t item = 0; item < program->model->n; item++)
        point.copies[item] = program->base[item].copies;
    for (size_t k = 0; k < program->link_count; k++)
        point.copies[program->links[k].item] += point.levels[program->links[k].variable];
    assert(list->count < LISTED_POINTS);
    list->points[list->count++] = point;
}

void list_points(const pn_program *program, point_list *list) {
    listed_point point = {0};
    list->count = 0;
    for (bool more = !program->infeasible; more;) {
        if (pn_is_feasible_point(program, point.levels))
            add_point(program, point, list);
        size_t j = 0;
        for (; j < program->n && point.levels[j] == program->most[j]; j++)
            point.levels[j] = 0;
        more = j < program->n;
        if (more)
            point.levels[j]++;
    }
    qsort(list->points, list->count, sizeof *list->points, compare_points);
}

bool is_within(const int64_t *point, const int64_t *low, const int64_t *high, size_t n) {
    for (size_t j = 0; j < n; j++)
        if (point[j] < low[j] || point[j] > high[j])
            return false;
    return true;
}
