/* The variables of each group, the 0/1 knapsack that they make, and the way back. */
#include "presolve/substitution.h"

#include "model/pieces.h"
#include "runtime/workspace.h"

/* Where a group starts from. */
typedef struct origin {
    pn_assignment assignment;
    pn_wide weight, value; /* its own */
    /* Its variables are flips: each other item takes its place, and its own item's variable drops
     * it. Otherwise each variable adds copies of its item. */
    bool flips;
} origin;

/* t from 0 to `range`. The knapsack counts t, or range - t if it is complemented. */
typedef struct variable {
    int64_t range;
    bool complemented;
    pn_wide weight, value; /* of each unit that the knapsack counts; the weight is not negative */
} variable;

static inline const pn_constraint *count_of(const pn_substitution *s) {
    return &s->model->constraints[s->model->capacities];
}

static inline pn_wide weight_of(const pn_substitution *s, size_t item) {
    pn_wide weight = (pn_wide)s->side * s->model->constraints[0].amounts[item];
    return s->lift ? weight + (pn_wide)s->lift * pn_amount(count_of(s)->amounts, item) : weight;
}

static inline pn_wide value_of(const pn_substitution *s, size_t item) {
    pn_wide value = s->weight_as_value ? weight_of(s, item) : s->model->values[item];
    return s->lift ? value + (pn_wide)s->bonus * pn_amount(count_of(s)->amounts, item) : value;
}

/* The Lagrangian optimum of a group, or of those that tie with it the heaviest. The flips that cost
 * nothing then only shed weight, so they cannot get more weight or more items from the group than
 * the model can. */
static pn_assignment best_assignment(const pn_substitution *s, size_t group) {
    const pn_model *model = s->model;
    pn_assignment best = s->lagrangian->base[group];
    pn_wide reduced = pn_reduced_cost_of(model, s->lagrangian, best);
    for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
        bool heavier = weight_of(s, i) > (best.copies > 0 ? weight_of(s, best.item) : 0);
        if (heavier && pn_most(model, i) > 0 &&
            pn_scaled_reduced_cost(model, s->lagrangian, i) == reduced)
            best = pn_assignment_of(group, i, 1);
    }
    return best;
}

/* For a group of several items, of which branching may have left only one. */
static origin choose_origin(const pn_substitution *s, size_t group) {
    const pn_model *model = s->model;
    size_t allowed = 0;
    size_t lightest = 0;
    bool counted = false;
    for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
        if (pn_most(model, i) == 0)
            continue;
        lightest = allowed++ == 0 || weight_of(s, i) < weight_of(s, lightest) ? i : lightest;
        counted |= pn_most(model, i) > 1;
    }
    assert(allowed > 0);
    if (allowed > 1 && counted) /* "exactly one" is relaxed too */
        return (origin){.assignment = pn_assignment_of(group, 0, 0)};
    pn_assignment least = pn_assignment_of(group, lightest, model->exactly_one[group]);
    return (origin){.assignment = allowed > 1 && s->lagrangian ? best_assignment(s, group) : least,
                    .flips = allowed > 1};
}

static inline origin origin_of(const pn_substitution *s, size_t group) {
    const uint32_t *starts = s->model->starts;
    origin own = starts[group + 1] - starts[group] > 1
                     ? choose_origin(s, group)
                     : (origin){.assignment = pn_assignment_of(group, starts[group],
                                                               s->model->exactly_one[group])};
    if (own.assignment.copies > 0) {
        own.weight = weight_of(s, own.assignment.item);
        own.value = value_of(s, own.assignment.item);
    }
    return own;
}

static inline variable variable_of(const pn_substitution *s, const origin *from, size_t item) {
    bool is_origin = item == from->assignment.item;
    int64_t range = pn_most(s->model, item) - is_origin;
    pn_wide weight = weight_of(s, item);
    pn_wide value = value_of(s, item);
    if (from->flips) {
        range = is_origin ? !s->model->exactly_one[from->assignment.group] : range;
        weight = (is_origin ? 0 : weight) - from->weight;
        value = (is_origin ? 0 : value) - from->value;
    }
    bool complemented = weight < 0 || (weight == 0 && value > 0);
    return (variable){.range = range,
                      .complemented = complemented,
                      .weight = complemented ? -weight : weight,
                      .value = complemented ? -value : value};
}

/* The units that are worth something and fit. */
static inline int64_t useful_units(const pn_substitution *s, const variable *own) {
    int64_t capacity = s->knapsack.capacity;
    if (own->value <= 0 || own->weight > capacity)
        return 0;
    assert(own->weight > 0); /* or it would have been complemented */
    return own->range > 1 ? pn_min(capacity / (int64_t)own->weight, own->range) : own->range;
}

/* The weight of the knapsack's empty selection: the origins, and each complemented variable at its
 * greatest. With no groups, that is the end of the constraint's span. */
static pn_wide least_weight(const pn_substitution *s) {
    const pn_model *model = s->model;
    if (model->groups == model->n && s->lift == 0)
        return s->side > 0 ? model->constraints[0].span.least
                           : -model->constraints[0].span.greatest;
    pn_wide weight = 0;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        origin from = origin_of(s, group);
        weight += from.weight;
        for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
            variable own = variable_of(s, &from, i);
            weight -= own.complemented ? own.weight * own.range : 0;
        }
    }
    return weight;
}

/* Counts the pieces, and finds the offset. A variable's totals are below 2^77, and there are fewer
 * than 2^32 variables, so the sums fit 128 bits. False if the leaf cannot count them in 64. */
static bool measure(pn_substitution *s) {
    const pn_model *model = s->model;
    pn_wide offset = s->lift ? -s->bonus * count_of(s)->high : 0;
    pn_wide value = 0;
    size_t pieces = 0;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        origin from = origin_of(s, group);
        offset += from.value;
        for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
            variable own = variable_of(s, &from, i);
            int64_t units = useful_units(s, &own);
            offset -= own.complemented ? own.value * own.range : 0;
            value += own.value * units;
            pieces += pn_piece_count(units);
        }
    }
    s->value_offset = (int64_t)offset;
    s->room = s->knapsack.ids = pieces;
    return pieces <= INT32_MAX && value <= INT64_MAX && offset >= -INT64_MAX &&
           offset + value <= INT64_MAX;
}

static bool write_pieces(pn_substitution *s) {
    const pn_model *model = s->model;
    pn_subproblem *knapsack = &s->knapsack;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        origin from = origin_of(s, group);
        for (size_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
            variable own = variable_of(s, &from, i);
            int64_t units = useful_units(s, &own);
            for (size_t j = 0; j < pn_piece_count(units); j++, knapsack->n++) {
                int64_t copies = pn_piece(units, j);
                knapsack->items[knapsack->n] = (pn_item){.weight = (int64_t)own.weight * copies,
                                                         .value = (int64_t)own.value * copies,
                                                         .id = (uint32_t)knapsack->n};
                if (knapsack->copies)
                    knapsack->copies[knapsack->n] = copies;
            }
        }
    }
    return !model->run->halted &&
           pn_sum(model->run, knapsack->items, knapsack->n, &knapsack->total);
}

/* The common case: each group is one copy of one item, and the numbers need no more than 64 bits.
 */
static bool is_single(const pn_substitution *s) {
    const pn_model *model = s->model;
    return model->groups == model->n && !model->most && s->lift == 0 && !s->weight_as_value &&
           model->constraints[0].span.size < INT64_MAX && model->value_span.size < INT64_MAX / 2;
}

typedef struct single {
    bool start;            /* whether the knapsack's empty selection takes it */
    bool useful;           /* whether the knapsack has it */
    int64_t weight, value; /* as in a variable */
} single;

/* What variable_of and useful_units give in that case, with no jumps. */
static inline single single_of(const pn_substitution *s, size_t item) {
    int64_t weight = s->side * s->model->constraints[0].amounts[item];
    int64_t value = s->model->values[item];
    bool required = s->model->exactly_one[item];
    bool complemented = (weight < 0) | ((weight == 0) & (value > 0));
    single own = {.start = required | complemented,
                  .weight = complemented ? -weight : weight,
                  .value = complemented ? -value : value};
    own.useful = !required & (own.value > 0) & (own.weight <= s->knapsack.capacity);
    return own;
}

static pn_outcome write_singles(pn_substitution *s) {
    const pn_model *model = s->model;
    pn_item *items = NULL;
    size_t count = 0;
    int64_t offset = 0;
    s->room = model->n;
    if (!(s->knapsack.items = PN_NEW(model->run, items, s->room)))
        return PN_NO_MEMORY;
    const pn_substitution local = *s; /* so that stores to the items cannot alias it */
    for (size_t j = 0; j < model->n && !pn_stopped_at(model->run, j); j++) {
        single own = single_of(&local, j);
        items[count] = (pn_item){.weight = own.weight, .value = own.value, .id = (uint32_t)count};
        count += own.useful;
        offset += model->values[j] * own.start;
    }
    s->knapsack.n = s->knapsack.ids = count;
    s->value_offset = offset;
    return !model->run->halted && pn_sum(model->run, items, count, &s->knapsack.total) ? PN_FOUND
                                                                                       : PN_STOPPED;
}

pn_outcome pn_substitute(pn_substitution *s) {
    pn_run *run = s->model->run;
    const pn_constraint *weight = &s->model->constraints[0];
    pn_subproblem *knapsack = &s->knapsack;
    pn_wide limit = s->side > 0 ? pn_min_wide(weight->high, weight->span.greatest)
                                : -pn_max_wide(weight->low, weight->span.least);
    pn_wide capacity = limit + (s->lift ? s->lift * count_of(s)->high : 0) - least_weight(s);
    *knapsack = (pn_subproblem){
        .run = run, .capacity = (int64_t)capacity, .weight_unit = 1, .value_unit = 1};
    if (capacity >= 0 && is_single(s))
        return write_singles(s);
    bool fits = capacity >= 0 && capacity <= INT64_MAX && measure(s);
    if (run->halted)
        return PN_STOPPED;
    if (!fits)
        return capacity < 0 ? PN_NONE : PN_OPEN;
    bool written = PN_NEW(run, knapsack->items, knapsack->ids) &&
                   (!s->model->most || PN_NEW(run, knapsack->copies, knapsack->ids)) &&
                   write_pieces(s);
    return written ? PN_FOUND : pn_failure(run);
}

void pn_substitution_end(pn_substitution *s) {
    PN_DELETE(s->model->run, s->knapsack.items, s->room);
    PN_DELETE(s->model->run, s->knapsack.copies, s->room);
}

/* Reads a variable's pieces, and moves on past their flags. */
static inline int64_t read_variable(const pn_substitution *s, const variable *own,
                                    const uint8_t **flags) {
    int64_t units = useful_units(s, own);
    int64_t taken = 0;
    for (size_t j = 0; j < pn_piece_count(units); j++)
        taken += *(*flags)++ * pn_piece(units, j);
    return own->complemented ? own->range - taken : taken;
}

static uint32_t first_allowed_item(const pn_model *model, size_t group) {
    uint32_t item = model->starts[group];
    while (pn_most(model, item) == 0)
        item++;
    return item;
}

static void read_singles(const pn_substitution *s, const uint8_t *flags, pn_assignment *selection) {
    const pn_substitution local = *s;
    size_t last = pn_max_size(local.knapsack.ids, 1) - 1;
    for (size_t j = 0, id = 0; j < local.model->n; j++) {
        single own = single_of(&local, j);
        bool moved = local.knapsack.ids > 0 && (flags[pn_min_size(id, last)] & own.useful);
        selection[j] = pn_assignment_of(j, j, own.start != moved);
        id += own.useful;
    }
}

pn_violation pn_substitute_back(const pn_substitution *s, const uint8_t *flags,
                                pn_assignment *selection) {
    const pn_model *model = s->model;
    pn_violation violation = {0};
    if (is_single(s)) {
        read_singles(s, flags, selection);
        return violation;
    }
    for (uint32_t group = 0; group < model->groups; group++) {
        origin from = origin_of(s, group);
        size_t used = 0; /* variables above 0 */
        uint32_t entering = PN_NOTHING;
        selection[group] = from.assignment;
        for (uint32_t i = model->starts[group]; i < model->starts[group + 1]; i++) {
            variable own = variable_of(s, &from, i);
            int64_t t = read_variable(s, &own, &flags);
            bool is_origin = i == from.assignment.item;
            if (t == 0)
                continue;
            used++;
            entering = is_origin ? entering : i;
            selection[group] = pn_assignment_of(group, i, !is_origin ? t : from.flips ? 0 : 1 + t);
        }
        bool lacking = model->exactly_one[group] && selection[group].copies == 0;
        if ((used > 1 || lacking) && violation.groups++ == 0) {
            violation.group = group;
            violation.item = entering == PN_NOTHING ? first_allowed_item(model, group) : entering;
        }
    }
    return violation;
}
