/* Finds the components by Tarjan's algorithm (1972) with a stack of its own, and keeps the sets in
 * a union-find forest. */
#include "presolve/aggregation.h"

#include "presolve/arcs.h"
#include "runtime/stats.h"

#include <string.h>

typedef struct frame {
    const pn_entry *next; /* of the variable's entries */
    uint32_t variable, order;
} frame;

typedef struct aggregation {
    const pn_domain *domain;
    const pn_program *program;
    uint32_t *parents; /* in the forest */
    pn_arrays arrays;
    uint32_t *earliest; /* the least order that a variable reaches; 0 before its visit */
    uint32_t *unplaced; /* visited variables whose component is still open */
    frame *path;
    size_t unplaced_count, depth;
    uint32_t visits;
} aggregation;

static void list_arrays(void *owner, pn_arrays *arrays) {
    aggregation *own = owner;
    PN_PLACE(arrays, own->earliest, own->program->n);
    PN_PLACE(arrays, own->unplaced, own->program->n);
    PN_PLACE(arrays, own->path, own->program->n);
}

static uint32_t root_of(uint32_t *parents, uint32_t j) {
    while (parents[j] != j)
        j = parents[j] = parents[parents[j]];
    return j;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static bool is_binary(const pn_domain *domain, uint32_t j) {
    return domain->program->most[j] == 1 && !pn_is_fixed(domain, j);
}

/* As pn_follow_arc, to a free variable. Where slack has been fixed, one arc becomes two. */
static uint32_t follow_free_arc(const pn_domain *domain, uint32_t j, pn_entry entry,
                                int direction) {
    uint32_t other = pn_follow_arc(domain->program, j, entry, direction);
    const pn_wide *rooms = domain->rooms[entry.index];
    bool is_equation = rooms[PN_BELOW] == 1 && rooms[PN_ABOVE] == 1;
    if (other == PN_NOTHING && is_equation)
        other = pn_follow_arc(domain->program, j, entry, -direction);
    return other != PN_NOTHING && is_binary(domain, other) ? other : PN_NOTHING;
}

static void enter(aggregation *own, uint32_t j) {
    own->earliest[j] = ++own->visits;
    own->unplaced[own->unplaced_count++] = j;
    own->path[own->depth++] = (frame){
        .next = pn_variable_entries(own->program, j).first, .variable = j, .order = own->visits};
}

static void leave(aggregation *own) {
    frame done = own->path[--own->depth];
    if (own->earliest[done.variable] != done.order)
        return;
    for (uint32_t member = PN_NOTHING; member != done.variable;) {
        member = own->unplaced[--own->unplaced_count];
        own->earliest[member] = UINT32_MAX;
        unite(own->parents, member, done.variable);
    }
}

/* An arc is looked at again once its head has been visited. */
static void unite_cycles_from(aggregation *own, uint32_t start) {
    enter(own, start);
    while (own->depth > 0) {
        frame *top = &own->path[own->depth - 1];
        if (top->next == pn_variable_entries(own->program, top->variable).end) {
            leave(own);
            continue;
        }
        uint32_t head = follow_free_arc(own->domain, top->variable, *top->next, PN_TO_NEEDED);
        if (head != PN_NOTHING && own->earliest[head] == 0) {
            enter(own, head);
            continue;
        }
        if (head != PN_NOTHING && own->earliest[head] < own->earliest[top->variable])
            own->earliest[top->variable] = own->earliest[head];
        top->next++;
    }
}

/* A side with no limit has a room near PN_NO_LIMIT. */
static bool locks_against_falling(const pn_domain *domain, pn_entry entry) {
    return domain->rooms[entry.index][entry.amount > 0 ? PN_BELOW : PN_ABOVE] < PN_NO_LIMIT / 2;
}

static void unite_with_only_dependant(const aggregation *own, uint32_t j) {
    pn_entries entries = pn_variable_entries(own->program, j);
    uint32_t dependant = PN_NOTHING;
    size_t locks = 0;
    for (const pn_entry *entry = entries.first; entry < entries.end && locks < 2; entry++)
        if (locks_against_falling(own->domain, *entry)) {
            dependant = follow_free_arc(own->domain, j, *entry, PN_TO_DEPENDANT);
            locks++;
        }
    if (locks == 1 && dependant != PN_NOTHING)
        unite(own->parents, j, dependant);
}

/* Whether any sum of values, or of one constraint's amounts, fits 64 bits. */
static bool sums_fit(const pn_program *program) {
    pn_wide size = 0;
    for (size_t j = 0; j < program->n; j++)
        size += pn_abs(program->values[j]);
    for (size_t i = 0; i < program->m; i++)
        size = pn_max_wide(size, pn_min_wide(program->constraints[i].widest, INT64_MAX) *
                                     pn_length(pn_constraint_entries(program, i)));
    return size < INT64_MAX;
}

bool pn_find_representatives(const pn_domain *domain, bool dual, uint32_t *representatives) {
    const pn_program *program = domain->program;
    aggregation own = {.domain = domain, .program = program, .parents = representatives};
    for (uint32_t j = 0; j < program->n; j++)
        representatives[j] = j;
    if (!pn_uses(PN_AGGREGATION) || !sums_fit(program))
        return true;
    if (!pn_allocate_arrays(program->model->run, &own.arrays, list_arrays, &own))
        return false;
    memset(own.earliest, 0, program->n * sizeof *own.earliest);
    for (uint32_t j = 0; j < program->n && !pn_stopped_at(program->model->run, j); j++) {
        if (is_binary(domain, j) && own.earliest[j] == 0)
            unite_cycles_from(&own, j);
        if (is_binary(domain, j) && dual && program->values[j] <= 0)
            unite_with_only_dependant(&own, j);
    }
    size_t merged = 0;
    for (uint32_t j = 0; j < program->n; j++)
        merged += (representatives[j] = root_of(representatives, j)) != j;
    pn_tally_for(program->model->run, PN_AGGREGATION, PN_FIXED, merged);
    pn_free_arrays(&own.arrays);
    return !program->model->run->halted;
}
