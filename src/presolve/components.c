/* Absorbs a constraint by a product of lists of options, which its activity bounds keep short. */
#include "presolve/components.h"

#include <string.h>

/* Of room for the components' arrays. Once that is used up, no component grows. */
enum { WORDS_PER_VARIABLE = 16, WORDS_PER_CONSTRAINT = 128 };

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_components *components = owner;
    PN_PLACE(arrays, components->memberships, components->program->n);
    PN_PLACE(arrays, components->absorbed, components->program->m);
    PN_PLACE(arrays, components->list, pn_min_size(components->program->n, components->program->m));
    PN_PLACE(arrays, components->words, components->word_room);
}

bool pn_components_begin(const pn_program *program, pn_components *components) {
    *components = (pn_components){.program = program,
                                  .word_room = pn_min_size(WORDS_PER_VARIABLE * program->n,
                                                           WORDS_PER_CONSTRAINT * program->m)};
    if (!pn_allocate_arrays(program->model->run, &components->arrays, list_arrays, components))
        return false;
    memset(components->memberships, 0, program->n * sizeof *components->memberships);
    memset(components->absorbed, 0, program->m);
    return true;
}

void pn_components_end(pn_components *components) { pn_free_arrays(&components->arrays); }

/* sum x <= 1, or = 1, perhaps negated, over binary variables that are all still alone. */
static bool absorb_clique(pn_components *components, size_t i) {
    const pn_program *program = components->program;
    const pn_sparse_constraint *constraint = &program->constraints[i];
    pn_entries entries = pn_constraint_entries(program, i);
    int64_t sign = entries.first->amount;
    if (constraint->widest != 1 || (sign > 0 ? constraint->high : -constraint->low) != 1)
        return false;
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
        if (entry->amount != sign || components->memberships[entry->index].kind != PN_ALONE)
            return false;
    for (uint32_t rank = 0; rank < pn_length(entries); rank++)
        components->memberships[entries.first[rank].index] =
            (pn_membership){.kind = PN_IN_CLIQUE, .place = (uint32_t)i, .rank = rank};
    return true;
}

/* A component that the constraint touches, or a variable that is alone. */
typedef struct part {
    uint32_t place;   /* PN_NOTHING for such a variable */
    uint32_t shift;   /* of its bits among the members of the join */
    pn_interval rest; /* the least and the greatest total of the parts after it */
} part;

typedef struct join {
    uint64_t members[PN_MOST_MEMBERS], options[PN_MOST_OPTIONS];
    uint32_t member_count, option_count;
    pn_wide totals[PN_MOST_OPTIONS];  /* of the constraint, in each option so far */
    int64_t amounts[PN_MOST_MEMBERS]; /* of each member in it */
    part parts[PN_MOST_MEMBERS];
    size_t part_count;
} join;

/* Returns the part's shift, or PN_NOTHING if the join cannot take it. */
static uint32_t find_or_add_part(const pn_components *components, join *own, uint64_t variable) {
    pn_membership membership = components->memberships[variable];
    bool alone = membership.kind == PN_ALONE;
    if ((!alone && membership.kind != PN_IN_COMPONENT) || components->program->most[variable] > 1)
        return PN_NOTHING;
    for (size_t k = 0; k < own->part_count && !alone; k++)
        if (own->parts[k].place == membership.place)
            return own->parts[k].shift;
    uint32_t shift = own->member_count;
    uint32_t count = alone ? 1 : components->list[membership.place].member_count;
    if (shift + count > PN_MOST_MEMBERS)
        return PN_NOTHING;
    memcpy(own->members + shift, alone ? &variable : components->list[membership.place].members,
           count * sizeof variable);
    memset(own->amounts + shift, 0, count * sizeof *own->amounts);
    own->member_count += count;
    own->parts[own->part_count++] =
        (part){.place = alone ? PN_NOTHING : membership.place, .shift = shift};
    return shift;
}

static bool list_parts(const pn_components *components, size_t i, join *own) {
    pn_entries entries = pn_constraint_entries(components->program, i);
    own->part_count = own->member_count = 0;
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        uint32_t shift = find_or_add_part(components, own, entry->index);
        if (shift == PN_NOTHING)
            return false;
        own->amounts[shift + components->memberships[entry->index].rank] = entry->amount;
    }
    pn_interval rest = {0};
    for (size_t k = own->part_count, bit = own->member_count; k-- > 0;) {
        own->parts[k].rest = rest;
        for (; bit > own->parts[k].shift; bit--) {
            rest.low += pn_min(own->amounts[bit - 1], 0);
            rest.high += pn_max(own->amounts[bit - 1], 0);
        }
    }
    return true;
}

/* Pairs each option so far with each of the part's. A pair stays if
 *     total + the rest's least <= high  and  total + the rest's greatest >= low.
 * False if too many do. */
static bool multiply(pn_components *components, const pn_sparse_constraint *constraint, join *own,
                     part by) {
    const pn_component alone = {.options = (uint64_t[]){0, 1}, .option_count = 2};
    const pn_component *other = by.place == PN_NOTHING ? &alone : &components->list[by.place];
    uint64_t options[PN_MOST_OPTIONS];
    pn_wide totals[PN_MOST_OPTIONS];
    uint32_t count = 0;
    for (size_t k = 0; k < other->option_count; k++) {
        uint64_t option = other->options[k] << by.shift;
        pn_wide added = 0;
        for (uint64_t bits = option; bits; bits &= bits - 1)
            added += own->amounts[__builtin_ctzll(bits)];
        components->work += own->option_count;
        for (size_t held = 0; held < own->option_count; held++) {
            pn_wide total = own->totals[held] + added;
            if (total + by.rest.low > constraint->high || total + by.rest.high < constraint->low)
                continue;
            if (count == pn_tuning.group_options)
                return false;
            options[count] = own->options[held] | option;
            totals[count++] = total;
        }
    }
    memcpy(own->options, options, count * sizeof *options);
    memcpy(own->totals, totals, count * sizeof *totals);
    own->option_count = count;
    return true;
}

/* The join takes the place of its component with the most room, or a new one. An array that is too
 * short is replaced by one of at least twice the length. NULL if there is no room for that. */
static pn_component *find_room(pn_components *components, const join *own) {
    pn_component *list = components->list;
    pn_component *stored = NULL;
    for (const part *by = own->parts; by < own->parts + own->part_count; by++)
        if (by->place != PN_NOTHING && (!stored || list[by->place].words > stored->words))
            stored = &list[by->place];
    size_t held = stored ? stored->words : 0;
    size_t needed = own->member_count + own->option_count;
    if (stored && needed <= held)
        return stored;
    size_t words = pn_min_size(pn_max_size(needed, 2 * held), PN_MOST_MEMBERS + PN_MOST_OPTIONS);
    if (components->word_count + words > components->word_room)
        return NULL;
    stored = stored ? stored : &list[components->count++];
    *stored = (pn_component){.options = components->words + components->word_count,
                             .words = (uint16_t)words};
    components->word_count += words;
    return stored;
}

static bool store(pn_components *components, const join *own) {
    pn_component *stored = find_room(components, own);
    if (!stored)
        return false;
    for (const part *by = own->parts; by < own->parts + own->part_count; by++)
        if (by->place != PN_NOTHING)
            components->list[by->place].member_count = 0;
    stored->member_count = (uint16_t)own->member_count;
    stored->option_count = (uint16_t)own->option_count;
    stored->members = stored->options + stored->option_count;
    memcpy(stored->options, own->options, own->option_count * sizeof *own->options);
    for (uint32_t rank = 0; rank < own->member_count; rank++) {
        stored->members[rank] = own->members[rank];
        components->memberships[own->members[rank]] = (pn_membership){
            .kind = PN_IN_COMPONENT, .place = (uint32_t)(stored - components->list), .rank = rank};
    }
    components->infeasible |= own->option_count == 0;
    return true;
}

static bool absorb_by_join(pn_components *components, size_t i) {
    join own;
    if (!list_parts(components, i, &own))
        return false;
    own.option_count = 1;
    own.options[0] = 0;
    own.totals[0] = 0;
    for (size_t k = 0; k < own.part_count; k++)
        if (!multiply(components, &components->program->constraints[i], &own, own.parts[k]))
            return false;
    return store(components, &own);
}

/* A short clique is joined like any constraint, so that its component can absorb more. */
bool pn_absorb(pn_components *components, size_t constraint) {
    size_t length = pn_length(pn_constraint_entries(components->program, constraint));
    assert(pn_tuning.group_options <= PN_MOST_OPTIONS);
    components->work += length;
    if (!components->absorbed[constraint])
        components->absorbed[constraint] = length < pn_tuning.group_options
                                               ? absorb_by_join(components, constraint)
                                               : absorb_clique(components, constraint);
    return components->absorbed[constraint];
}
