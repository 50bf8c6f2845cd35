/* Walks from each variable that needs no other, for as long as there is one way on. */
#include "presolve/chains.h"

#include "presolve/arcs.h"

typedef struct arc {
    uint32_t constraint, other; /* both PN_NOTHING for none */
} arc;

static const arc NO_ARC = {.constraint = PN_NOTHING, .other = PN_NOTHING};

/* The variable's arc in that direction, if it has exactly one. */
static arc only_arc(const pn_program *program, uint32_t j, int direction) {
    pn_entries entries = pn_variable_entries(program, j);
    arc found = NO_ARC;
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++) {
        const pn_sparse_constraint *constraint = &program->constraints[entry->index];
        uint32_t other = pn_follow_arc(program, j, *entry, direction);
        if (other == PN_NOTHING)
            continue;
        if (found.other != PN_NOTHING || constraint->low == constraint->high)
            return NO_ARC;
        found = (arc){.constraint = entry->index, .other = other};
    }
    return found;
}

/* An arc is a link of a chain if it is the only one from its tail and the only one to its head. */
static arc link_from(const pn_program *program, uint32_t j, int direction) {
    arc found = only_arc(program, j, direction);
    return found.other != PN_NOTHING && only_arc(program, found.other, -direction).other == j
               ? found
               : NO_ARC;
}

static size_t length_from(const pn_program *program, uint32_t j) {
    size_t length = 0;
    for (; j != PN_NOTHING; j = link_from(program, j, PN_TO_DEPENDANT).other)
        length++;
    return length;
}

void pn_absorb_chains(pn_components *components) {
    const pn_program *program = components->program;
    if (program->m + 1 < pn_tuning.group_options)
        return; /* there are too few arcs for so long a chain */
    for (uint32_t first = 0; first < program->n; first++) {
        if (link_from(program, first, PN_TO_NEEDED).other != PN_NOTHING ||
            length_from(program, first) < pn_max_size(pn_tuning.group_options, 2))
            continue;
        for (uint32_t j = first, rank = 0; j != PN_NOTHING; rank++) {
            arc next = link_from(program, j, PN_TO_DEPENDANT);
            components->memberships[j] =
                (pn_membership){.kind = PN_IN_CHAIN, .place = next.other, .rank = rank};
            if (next.other != PN_NOTHING)
                components->absorbed[next.constraint] = true;
            j = next.other;
        }
    }
}
