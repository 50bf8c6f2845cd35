/* Numbers the variables that are left, and rewrites the links and the constraints for them. */
#include "presolve/subprogram.h"

#include "presolve/aggregation.h"
#include "runtime/workspace.h"

#include <string.h>

typedef struct rewriting {
    const pn_domain *domain;
    const pn_program *whole;
    pn_program *part;
    pn_arrays arrays;
    const uint32_t *representatives;
    const pn_wide *priorities;
    uint32_t *numbers; /* the part's variable for each, or PN_NOTHING if it is fixed */
    size_t *places;    /* of the latest entry of each of the part's variables */
} rewriting;

static void list_arrays(void *owner, pn_arrays *arrays) {
    rewriting *own = owner;
    PN_PLACE(arrays, own->numbers, own->whole->n);
    PN_PLACE(arrays, own->places, own->whole->n);
}

static pn_program_size size_of(const pn_domain *domain) {
    const pn_program *whole = domain->program;
    pn_program_size size = {.entries = 1};
    for (size_t j = 0; j < whole->n; j++) {
        size.variables += !pn_is_fixed(domain, j);
        size.entries += pn_is_fixed(domain, j) ? 0 : pn_length(pn_variable_entries(whole, j));
    }
    for (size_t k = 0; k < whole->link_count; k++)
        size.links += !pn_is_fixed(domain, whole->links[k].variable);
    size.constraints = pn_min_size(whole->m, size.entries);
    return size;
}

/* A representative comes before the variables that it stands for. */
static void add_variables(const rewriting *own) {
    const pn_domain *domain = own->domain;
    pn_program *part = own->part;
    part->offset = pn_value_at_point(own->whole, domain->low);
    for (size_t j = 0; j < own->whole->n; j++) {
        if (pn_is_fixed(domain, j)) {
            own->numbers[j] = PN_NOTHING;
        } else if (own->representatives[j] == j) {
            own->places[part->n] = SIZE_MAX;
            own->numbers[j] =
                pn_add_variable(part, own->whole->values[j], domain->high[j] - domain->low[j]);
            if (own->priorities)
                part->priorities[own->numbers[j]] = (float)own->priorities[j];
        } else {
            own->numbers[j] = own->numbers[own->representatives[j]];
            part->values[own->numbers[j]] += own->whole->values[j];
        }
    }
}

static void add_links(const rewriting *own) {
    const pn_program *whole = own->whole;
    pn_program *part = own->part;
    memcpy(part->base, whole->base, whole->model->groups * sizeof *part->base);
    for (size_t k = 0; k < whole->link_count; k++) {
        pn_link link = whole->links[k];
        int64_t low = own->domain->low[link.variable];
        if (low > 0)
            part->base[link.group] =
                pn_assignment_of(link.group, link.item, part->base[link.group].copies + low);
        link.variable = own->numbers[link.variable];
        if (link.variable != PN_NOTHING)
            part->links[part->link_count++] = link;
    }
}

/* The amounts of aggregated variables add up, perhaps to 0. */
static void add_or_merge_entry(const rewriting *own, uint32_t variable, int64_t amount) {
    pn_program *part = own->part;
    size_t place = own->places[variable];
    if (place >= part->constraint_starts[part->m] && place < part->entries &&
        part->by_constraint[place].index == variable) {
        part->by_constraint[place].amount += amount;
        return;
    }
    own->places[variable] = part->entries;
    pn_add_entry(part, variable, amount);
}

static void drop_cancelled_entries(pn_program *part) {
    size_t end = part->entries;
    part->entries = part->constraint_starts[part->m];
    for (size_t k = part->entries; k < end; k++)
        pn_add_entry(part, part->by_constraint[k].index, part->by_constraint[k].amount);
}

/* Over the free variables,  high = their least total + the room above,  and
 * low = their greatest - the room below.  So limits that pn_take_room has tightened carry over. */
static void add_constraint(const rewriting *own, uint32_t i) {
    pn_entries entries = pn_constraint_entries(own->whole, i);
    const pn_wide *rooms = own->domain->rooms[i];
    pn_sparse_constraint constraint = {.low = -rooms[PN_BELOW],
                                       .high = rooms[PN_ABOVE],
                                       .origin = own->whole->constraints[i].origin,
                                       .parent = i,
                                       .narrow = own->whole->constraints[i].narrow};
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        uint32_t variable = own->numbers[entry->index];
        if (variable == PN_NOTHING)
            continue;
        pn_wide all = (pn_wide)entry->amount * own->part->most[variable];
        constraint.low += entry->amount > 0 ? all : 0;
        constraint.high += entry->amount < 0 ? all : 0;
        add_or_merge_entry(own, variable, entry->amount);
    }
    drop_cancelled_entries(own->part);
    pn_end_constraint(own->part, constraint);
}

static bool rewrite(const pn_domain *domain, const uint32_t *representatives,
                    const pn_wide *priorities, pn_program *part) {
    const pn_program *whole = domain->program;
    pn_run *run = whole->model->run;
    rewriting own = {.domain = domain,
                     .whole = whole,
                     .part = part,
                     .representatives = representatives,
                     .priorities = priorities};
    bool done = pn_allocate_arrays(run, &own.arrays, list_arrays, &own) &&
                pn_program_begin(whole->model, size_of(domain), part);
    if (done) {
        add_variables(&own);
        add_links(&own);
    }
    for (uint32_t i = 0; i < whole->m && done; i++) {
        add_constraint(&own, i);
        done = !pn_stopped_at(run, i);
    }
    pn_free_arrays(&own.arrays);
    return done && pn_finish_program(part);
}

pn_outcome pn_make_subprogram(pn_domain *domain, pn_subprogram_options options,
                              pn_program *subprogram) {
    const pn_program *whole = domain->program;
    pn_run *run = whole->model->run;
    uint32_t *representatives = NULL;
    *subprogram = (pn_program){0};
    if (!pn_propagate(domain))
        return PN_NONE;
    bool done = !run->halted && PN_NEW(run, representatives, whole->n) &&
                pn_find_representatives(domain, options.dual, representatives);
    bool wanted = !options.only_if_smaller || domain->trail_length > 0;
    for (size_t j = 0; j < whole->n && done && !wanted; j++)
        wanted = representatives[j] != j;
    done = done && (!wanted || rewrite(domain, representatives, options.priorities, subprogram));
    PN_DELETE(run, representatives, whole->n);
    if (!done)
        return pn_failure(run);
    if (!wanted)
        return PN_OPEN;
    return subprogram->infeasible ? PN_NONE : PN_FOUND;
}
