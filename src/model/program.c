/* Builds a program, evaluates its points, and offers them as selections. */
#include "model/program.h"

#include <string.h>

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_program *program = owner;
    pn_program_size room = program->room;
    PN_PLACE(arrays, program->values, room.variables);
    PN_PLACE(arrays, program->most, room.variables);
    PN_PLACE(arrays, program->priorities, room.variables);
    PN_PLACE(arrays, program->constraints, room.constraints);
    PN_PLACE(arrays, program->by_constraint, room.entries);
    PN_PLACE(arrays, program->by_variable, room.entries);
    PN_PLACE(arrays, program->constraint_starts, room.constraints + 1);
    PN_PLACE(arrays, program->variable_starts, room.variables + 2);
    PN_PLACE(arrays, program->base, program->model->groups);
    PN_PLACE(arrays, program->links, room.links);
    PN_PLACE(arrays, program->scratch, program->model->groups);
}

bool pn_program_begin(const pn_model *model, pn_program_size room, pn_program *program) {
    *program = (pn_program){.model = model, .room = room};
    if (room.variables + room.constraints >= PN_NOTHING ||
        !pn_allocate_arrays(model->run, &program->arrays, list_arrays, program))
        return false;
    program->constraint_starts[0] = 0;
    return true;
}

void pn_program_end(pn_program *program) { pn_free_arrays(&program->arrays); }

pn_interval pn_activity_range(const pn_program *program, pn_entries entries) {
    pn_interval range = {0};
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        pn_wide all = (pn_wide)entry->amount * program->most[entry->index];
        range.low += entry->amount < 0 ? all : 0;
        range.high += entry->amount > 0 ? all : 0;
    }
    return range;
}

/* With g dividing every amount,  sum a x <= high  if and only if  sum (a / g) x <= floor(high / g).
 */
static void divide_out(pn_entry *first, pn_entry *end, pn_sparse_constraint *constraint) {
    pn_wide divisor = 0;
    for (const pn_entry *entry = first; entry < end && divisor != 1; entry++)
        divisor = pn_abs(entry->amount) == 1 ? 1 : pn_wide_gcd(entry->amount, divisor);
    if (divisor <= 1)
        return;
    for (pn_entry *entry = first; entry < end; entry++)
        entry->amount = (int64_t)(entry->amount / divisor);
    if (constraint->high < PN_NO_LIMIT)
        constraint->high = pn_floor_div(constraint->high, divisor);
    if (constraint->low > -PN_NO_LIMIT)
        constraint->low = -pn_floor_div(-constraint->low, divisor);
}

/* Coefficient tightening (Savelsbergh, 1994), for one side alone. With d = the greatest total -
 * high, and s[j] the steps that x[j] is from the bound that gives that total, sum a[j] x[j] <= high
 * is   sum |a[j]| s[j] >= d. One step meets this if |a[j]| >= d, so each amount is cut to a size of
 * d, and high becomes the new greatest total - d. Likewise for low. The integer points stay, and
 * the relaxation is tighter. */
static void tighten_amounts(const pn_program *program, pn_entry *first, pn_entry *end,
                            pn_interval range, pn_sparse_constraint *constraint) {
    bool above = constraint->high < PN_NO_LIMIT;
    pn_wide excess = above ? range.high - constraint->high : constraint->low - range.low;
    bool changed = false;
    if ((above && constraint->low > -PN_NO_LIMIT) || excess > INT64_MAX)
        return;
    for (pn_entry *entry = first; entry < end; entry++) {
        int64_t cut = pn_max(pn_min(entry->amount, (int64_t)excess), -(int64_t)excess);
        changed |= cut != entry->amount;
        entry->amount = cut;
    }
    if (!changed)
        return;
    range = pn_activity_range(program, (pn_entries){.first = first, .end = end});
    if (above)
        constraint->high = range.high - excess;
    else
        constraint->low = range.low + excess;
}

void pn_end_constraint(pn_program *program, pn_sparse_constraint constraint) {
    pn_entry *first = program->by_constraint + program->constraint_starts[program->m];
    pn_entry *end = program->by_constraint + program->entries;
    pn_interval range = pn_activity_range(program, (pn_entries){.first = first, .end = end});
    constraint.low = constraint.low > range.low ? constraint.low : -PN_NO_LIMIT;
    constraint.high = constraint.high < range.high ? constraint.high : PN_NO_LIMIT;
    program->infeasible |= constraint.low > range.high || constraint.high < range.low;
    if (first == end || (constraint.low == -PN_NO_LIMIT && constraint.high == PN_NO_LIMIT)) {
        program->entries = program->constraint_starts[program->m];
        return;
    }
    tighten_amounts(program, first, end, range, &constraint);
    divide_out(first, end, &constraint);
    program->infeasible |= constraint.low > constraint.high;
    if (constraint.parent == PN_NOTHING)
        constraint.narrow = (size_t)(end - first) < pn_tuning.narrow_entries;
    constraint.widest = 0;
    constraint.unit = true;
    for (const pn_entry *entry = first; entry < end; entry++) {
        pn_wide all = (pn_wide)entry->amount * program->most[entry->index];
        constraint.widest = pn_max_wide(constraint.widest, pn_abs(all));
        constraint.unit &= entry->amount == 1 || entry->amount == -1;
    }
    assert(program->m < program->room.constraints);
    program->constraints[program->m++] = constraint;
    program->constraint_starts[program->m] = program->entries;
}

/* Transposes the matrix by a counting sort. While it fills, starts[j + 1] is where j's next entry
 * goes, which ends up as the start of j + 1. */
bool pn_finish_program(pn_program *program) {
    size_t *starts = memset(program->variable_starts, 0, (program->n + 2) * sizeof *starts);
    for (size_t k = 0; k < program->entries; k++)
        starts[program->by_constraint[k].index + 2]++;
    for (size_t j = 0; j < program->n; j++)
        starts[j + 2] += starts[j + 1];
    for (uint32_t i = 0; i < program->m; i++) {
        if (pn_stopped_at(program->model->run, i))
            return false;
        pn_entries entries = pn_constraint_entries(program, i);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
            program->by_variable[starts[entry->index + 1]++] =
                (pn_entry){.amount = entry->amount, .index = i};
    }
    return true;
}

pn_wide pn_total_at_point(const pn_program *program, size_t constraint, const int64_t *point) {
    pn_entries entries = pn_constraint_entries(program, constraint);
    pn_wide total = 0;
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
        total += (pn_wide)entry->amount * point[entry->index];
    return total;
}

pn_wide pn_value_at_point(const pn_program *program, const int64_t *point) {
    pn_wide value = program->offset;
    for (size_t j = 0; j < program->n; j++)
        value += (pn_wide)program->values[j] * point[j];
    return value;
}

bool pn_is_feasible_point(const pn_program *program, const int64_t *point) {
    for (size_t i = 0; i < program->m; i++)
        if (!pn_obeys_constraint(program, i, point))
            return false;
    return true;
}

static pn_assignment linked_assignment(const pn_program *program, pn_link link, int64_t added) {
    pn_assignment base = program->base[link.group];
    assert(base.copies == 0 || base.item == link.item);
    return pn_assignment_of(link.group, link.item, base.copies + added);
}

/* Writes an assignment for each item whose variable is not 0, and returns how many. */
static size_t list_flips(const pn_program *program, const int64_t *point, pn_assignment *flips) {
    size_t count = 0;
    for (const pn_link *link = program->links; link < program->links + program->link_count; link++)
        if (point[link->variable] > 0)
            flips[count++] = linked_assignment(program, *link, point[link->variable]);
    return count;
}

static void write_selection(const pn_program *program, const int64_t *point,
                            pn_assignment *selection) {
    memcpy(selection, program->base, program->model->groups * sizeof *selection);
    for (const pn_link *link = program->links; link < program->links + program->link_count; link++)
        if (point[link->variable] > 0)
            selection[link->group] = linked_assignment(program, *link, point[link->variable]);
}

/* The first selection is offered whole, so that it becomes the pool's reference. */
void pn_offer_point(const pn_program *program, const int64_t *point, pn_pool *pool) {
    pn_wide value = pn_value_at_point(program, point);
    if (value < pool->admission || pool->failed)
        return;
    if (pool->count == 0) {
        write_selection(program, point, program->scratch);
        pn_offer_selection(pool, program->model, program->scratch);
    } else if (pool->ranks.base == program->base || pn_set_base(pool, program->base)) {
        pn_offer_flips(pool, program->scratch, list_flips(program, point, program->scratch),
                       (int64_t)value);
    } else {
        pool->failed = true;
    }
}
