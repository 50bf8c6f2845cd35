/* Keeps each constraint's rooms up to date, and looks at those that have less than their widest
 * term. */
#include "presolve/propagation.h"

#include <string.h>

/* Longer constraints wait for the shorter ones, or a chain of dependencies would look at a budget
 * once for each link. */
enum { SHORT_ENTRIES = 16 };

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_domain *domain = owner;
    const pn_program *program = domain->program;
    PN_PLACE(arrays, domain->low, program->n);
    PN_PLACE(arrays, domain->high, program->n);
    PN_PLACE(arrays, domain->rooms, program->m);
    PN_PLACE(arrays, domain->trail, domain->trail_room);
    PN_PLACE(arrays, domain->pending, program->m);
    PN_PLACE(arrays, domain->is_pending, program->m);
}

/* Each change takes an eighth of the width, and (7/8)^6 < 1/2. */
static size_t most_changes(int64_t width) {
    return (size_t)pn_min(width, 6 * (int64_t)pn_bit_length(width));
}

static inline void notice_room(pn_domain *domain, uint32_t i, pn_wide room) {
    const pn_program *program = domain->program;
    if (room >= program->constraints[i].widest)
        return;
    domain->empty |= room < 0;
    if (domain->is_pending[i])
        return;
    domain->is_pending[i] = true;
    if (pn_length(pn_constraint_entries(program, i)) <= SHORT_ENTRIES)
        domain->pending[domain->short_count++] = i;
    else
        domain->pending[program->m - ++domain->long_count] = i;
}

bool pn_domain_begin(const pn_program *program, pn_domain *domain) {
    *domain = (pn_domain){.program = program, .empty = program->infeasible};
    for (size_t j = 0; j < program->n; j++)
        domain->trail_room += most_changes(program->most[j]);
    if (!pn_allocate_arrays(program->model->run, &domain->arrays, list_arrays, domain))
        return false;
    memset(domain->low, 0, program->n * sizeof *domain->low);
    memcpy(domain->high, program->most, program->n * sizeof *domain->high);
    memset(domain->is_pending, 0, program->m);
    for (uint32_t i = 0; i < program->m; i++) {
        pn_interval range = pn_activity_range(program, pn_constraint_entries(program, i));
        pn_wide *rooms = domain->rooms[i];
        rooms[PN_BELOW] = range.high - program->constraints[i].low;
        rooms[PN_ABOVE] = program->constraints[i].high - range.low;
        notice_room(domain, i, pn_min_wide(rooms[PN_BELOW], rooms[PN_ABOVE]));
    }
    return true;
}

void pn_domain_end(pn_domain *domain) { pn_free_arrays(&domain->arrays); }

void pn_copy_domain(pn_domain *to, const pn_domain *from) {
    memcpy(to->arrays.block, from->arrays.block, from->arrays.bytes);
    to->empty = from->empty;
    to->trail_length = from->trail_length;
    to->short_count = from->short_count;
    to->long_count = from->long_count;
}

/* The least total, which the room above is measured from, has x[j] at its low bound if a[j] > 0 and
 * at its high one otherwise. For the room below it is the other way round. */
static inline pn_which_bound bound_that_counts(int64_t amount, int side) {
    return (amount > 0) == (side == PN_ABOVE) ? PN_LOW_BOUND : PN_HIGH_BOUND;
}

static inline int side_that_loses_room(int64_t amount, pn_which_bound moved) {
    return bound_that_counts(amount, PN_ABOVE) == moved ? PN_ABOVE : PN_BELOW;
}

static inline int64_t *bound_of(const pn_domain *domain, size_t variable, pn_which_bound which) {
    return which == PN_LOW_BOUND ? &domain->low[variable] : &domain->high[variable];
}

void pn_keep_near(pn_domain *domain, size_t variable, pn_which_bound staying, pn_wide steps) {
    int64_t width = domain->high[variable] - domain->low[variable];
    assert(steps >= 0);
    if (width - steps < pn_least_change(width))
        return;
    int64_t change = width - (int64_t)steps;
    pn_which_bound moved = staying == PN_LOW_BOUND ? PN_HIGH_BOUND : PN_LOW_BOUND;
    int64_t *bound = bound_of(domain, variable, moved);
    assert(domain->trail_length < domain->trail_room);
    domain->trail[domain->trail_length++] =
        (pn_trail_entry){.bound = *bound, .variable = (uint32_t)variable, .moved = moved};
    *bound += moved == PN_LOW_BOUND ? change : -change;
    pn_entries entries = pn_variable_entries(domain->program, variable);
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        pn_wide *room = &domain->rooms[entry->index][side_that_loses_room(entry->amount, moved)];
        *room -= pn_abs((pn_wide)entry->amount * change);
        notice_room(domain, entry->index, *room);
    }
    domain->work += pn_length(entries);
}

void pn_take_room(pn_domain *domain, size_t constraint, int side, pn_wide amount) {
    domain->rooms[constraint][side] -= amount;
    notice_room(domain, (uint32_t)constraint, domain->rooms[constraint][side]);
}

/* The changes that one side implies leave that side's room as it is. */
static void propagate_side(pn_domain *domain, uint32_t i, int side) {
    pn_wide room = domain->rooms[i][side];
    pn_entries entries = pn_constraint_entries(domain->program, i);
    if (domain->empty || room >= domain->program->constraints[i].widest)
        return;
    for (const pn_entry *entry = entries.first; entry < entries.end && !domain->empty; entry++) {
        int64_t width = domain->high[entry->index] - domain->low[entry->index];
        assert(entry->amount != 0);
        if (pn_abs((pn_wide)entry->amount * width) > room)
            pn_keep_near(domain, entry->index, bound_that_counts(entry->amount, side),
                         width == 1 ? 0 : room / pn_abs(entry->amount));
    }
    domain->work += pn_length(entries);
}

static uint32_t take_pending(pn_domain *domain) {
    uint32_t i = domain->short_count > 0
                     ? domain->pending[--domain->short_count]
                     : domain->pending[domain->program->m - domain->long_count--];
    domain->is_pending[i] = false;
    return i;
}

bool pn_propagate(pn_domain *domain) {
    pn_run *run = domain->program->model->run;
    size_t polled = domain->work;
    while (domain->short_count + domain->long_count > 0) {
        uint32_t i = take_pending(domain);
        if (domain->work - polled > pn_tuning.poll_mask) {
            if (pn_stopped(run))
                break;
            polled = domain->work;
        }
        propagate_side(domain, i, PN_BELOW);
        propagate_side(domain, i, PN_ABOVE);
    }
    return !domain->empty;
}

void pn_undo(pn_domain *domain, size_t trail_length) {
    while (domain->trail_length > trail_length) {
        pn_trail_entry last = domain->trail[--domain->trail_length];
        int64_t *bound = bound_of(domain, last.variable, last.moved);
        int64_t change = *bound - last.bound;
        *bound = last.bound;
        pn_entries entries = pn_variable_entries(domain->program, last.variable);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
            domain->rooms[entry->index][side_that_loses_room(entry->amount, last.moved)] +=
                pn_abs((pn_wide)entry->amount * change);
    }
    while (domain->short_count + domain->long_count > 0)
        take_pending(domain);
    domain->empty = false;
}
