/* Chooses the indicators, and writes each kind of constraint. */
#include "presolve/formulation.h"

#include "presolve/fixed_count.h"
#include "runtime/workspace.h"

typedef struct formulation {
    const pn_model *model;
    const pn_pool *earlier; /* NULL unless it has a selection */
    pn_program *program;
    uint32_t *indicators; /* t[j] for each item, which is j itself if it needs no other variable */
    size_t variables;
    bool is_count_fixed; /* every selection takes equally many items */
} formulation;

static pn_sparse_constraint between(pn_wide low, pn_wide high, size_t origin) {
    return (pn_sparse_constraint){.low = low > -PN_INFINITY ? low : -PN_NO_LIMIT,
                                  .high = high < PN_INFINITY ? high : PN_NO_LIMIT,
                                  .origin = (uint32_t)origin,
                                  .parent = PN_NOTHING};
}

static void ask_if_taken(formulation *own, uint32_t item) {
    if (own->indicators[item] == item && pn_most(own->model, item) > 1)
        own->indicators[item] = (uint32_t)own->variables++;
}

static size_t term_count(const pn_linear_rules *rules) {
    return rules->count > 0 ? rules->starts[rules->count] : 0;
}

static void choose_indicators(formulation *own) {
    const pn_model *model = own->model;
    own->variables = model->n;
    for (size_t group = 0; group < model->groups; group++) {
        bool alone = model->starts[group + 1] - model->starts[group] == 1;
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            own->indicators[j] = j;
            if (!alone || own->earlier)
                ask_if_taken(own, j);
        }
    }
    for (size_t k = 0; k < term_count(model->linear); k++)
        if (model->linear->terms[k].if_taken)
            ask_if_taken(own, model->linear->terms[k].item);
}

/* A lone item needs one only if it is required. */
static bool needs_constraint(const pn_model *model, size_t group) {
    return model->starts[group + 1] - model->starts[group] > 1 || model->exactly_one[group];
}

static void add_room(pn_program_size *size, size_t constraints, size_t entries) {
    size->constraints += constraints;
    size->entries += entries;
}

/* Each rank takes at most the reference's items and those in which it differs from that. */
static size_t entries_for_differences(const formulation *own) {
    const pn_pool *earlier = own->earlier;
    size_t taken = 0;
    if (!own->is_count_fixed)
        return earlier->count * own->model->n;
    for (size_t group = 0; group < own->model->groups; group++)
        taken += earlier->ranks.reference[group].copies > 0;
    return earlier->count * taken + earlier->ranks.assignments;
}

/* There is a spare entry, since one of amount 0 is written before it is dropped. */
static pn_program_size size_of(const formulation *own) {
    const pn_model *model = own->model;
    size_t indicators = own->variables - model->n;
    pn_program_size size = {.variables = own->variables, .entries = 1, .links = model->n};
    for (size_t group = 0; group < model->groups; group++)
        if (needs_constraint(model, group))
            add_room(&size, 1, model->starts[group + 1] - model->starts[group]);
    add_room(&size, 2 * indicators, 4 * indicators);
    add_room(&size, model->constraint_count, model->constraint_count * model->n);
    add_room(&size, model->linear->count, term_count(model->linear));
    if (own->earlier)
        add_room(&size, own->earlier->count, entries_for_differences(own));
    return size;
}

static void add_variables(const formulation *own) {
    const pn_model *model = own->model;
    pn_program *program = own->program;
    for (uint32_t group = 0; group < model->groups; group++) {
        program->base[group] = pn_assignment_of(group, 0, 0);
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++)
            program->links[program->link_count++] = (pn_link){
                .item = j,
                .group = group,
                .variable = pn_add_variable(program, model->values[j], pn_most(model, j))};
    }
    while (program->n < own->variables)
        pn_add_variable(program, 0, 1);
}

static void tie_indicator(const formulation *own, uint32_t item) {
    pn_program *program = own->program;
    pn_add_entry(program, own->indicators[item], 1);
    pn_add_entry(program, item, -1);
    pn_end_constraint(program, between(-PN_INFINITY, 0, PN_NOTHING));
    pn_add_entry(program, item, 1);
    pn_add_entry(program, own->indicators[item], -program->most[item]);
    pn_end_constraint(program, between(-PN_INFINITY, 0, PN_NOTHING));
}

static void add_group(const formulation *own, size_t group) {
    const pn_model *model = own->model;
    uint32_t first = model->starts[group];
    uint32_t end = model->starts[group + 1];
    if (needs_constraint(model, group)) {
        for (uint32_t j = first; j < end; j++)
            pn_add_entry(own->program, own->indicators[j], 1);
        pn_end_constraint(own->program, between(model->exactly_one[group] ? 1 : 0,
                                                end - first > 1 ? 1 : PN_INFINITY, PN_NOTHING));
    }
    for (uint32_t j = first; j < end; j++)
        if (own->indicators[j] != j)
            tie_indicator(own, j);
}

static void add_dense_constraint(const formulation *own, size_t r) {
    const pn_model *model = own->model;
    const pn_constraint *dense = &model->constraints[r];
    if (pn_is_idle(dense))
        return;
    for (uint32_t j = 0; j < model->n; j++)
        pn_add_entry(own->program, j, pn_amount(dense->amounts, j));
    pn_end_constraint(own->program, between(dense->low, dense->high, model->linear->count + r));
}

static void add_rule(const formulation *own, size_t i) {
    const pn_linear_rules *rules = own->model->linear;
    for (size_t k = rules->starts[i]; k < rules->starts[i + 1]; k++) {
        pn_term term = rules->terms[k];
        pn_add_entry(own->program, term.if_taken ? own->indicators[term.item] : term.item,
                     term.amount);
    }
    pn_end_constraint(own->program, between(rules->low[i], rules->high[i], i));
}

static void add_difference(const formulation *own, const pn_pool_entry *entry) {
    const pn_model *model = own->model;
    pn_wide size = 0; /* of S */
    for (size_t group = 0, next = 0; group < model->groups; group++) {
        pn_assignment taken = pn_entry_assignment(own->earlier, entry, group, &next);
        size += taken.copies > 0;
        for (uint32_t j = model->starts[group]; j < model->starts[group + 1]; j++)
            if (j == taken.item || !own->is_count_fixed)
                pn_add_entry(own->program, own->indicators[j], j == taken.item ? 1 : -1);
    }
    pn_wide differ_by = pn_min_wide(model->linear->differ_by, (pn_wide)model->n + 1);
    pn_wide high = size - (own->is_count_fixed ? (differ_by + 1) / 2 : differ_by);
    pn_end_constraint(own->program, between(-PN_INFINITY, high, PN_NOTHING));
}

static bool add_constraints(const formulation *own) {
    const pn_model *model = own->model;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++)
        add_group(own, group);
    for (size_t r = 0; r < model->constraint_count && !pn_stopped(model->run); r++)
        add_dense_constraint(own, r);
    for (size_t i = 0; i < model->linear->count && !pn_stopped_at(model->run, i); i++)
        add_rule(own, i);
    for (size_t rank = 0; own->earlier && rank < own->earlier->count && !pn_stopped(model->run);
         rank++)
        add_difference(own, own->earlier->ranks.heap[rank]);
    return !model->run->halted;
}

bool pn_formulate(const pn_model *model, const pn_pool *earlier, pn_program *program) {
    formulation own = {.model = model,
                       .earlier = earlier && earlier->count > 0 ? earlier : NULL,
                       .program = program};
    *program = (pn_program){0};
    if (!PN_NEW(model->run, own.indicators, model->n))
        return false;
    choose_indicators(&own);
    bool done = (!own.earlier || pn_find_fixed_count(model, &own.is_count_fixed)) &&
                pn_program_begin(model, size_of(&own), program);
    if (done)
        add_variables(&own);
    done = done && add_constraints(&own) && pn_finish_program(program);
    PN_DELETE(model->run, own.indicators, model->n);
    return done;
}
