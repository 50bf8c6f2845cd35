/* Joins the variables of a program into components that are small enough to be a model's groups.
 *
 * A component's options are the ways to set its variables that obey the constraints that it has
 * absorbed. Each variable starts as a component by itself. A constraint is absorbed by joining the
 * components that it touches, if that leaves few options. So a cluster of dependencies becomes one
 * group, and a large one a few groups with some constraints between them. A clique, of which at
 * most one variable is 1, may be of any size, and so may a chain (chains.h). */
#ifndef PN_PRESOLVE_COMPONENTS_H
#define PN_PRESOLVE_COMPONENTS_H

#include "model/program.h"

enum { PN_MOST_MEMBERS = 64, PN_MOST_OPTIONS = 64 };

/* Its options are listed as sets of its members, with bit k for member k. */
typedef struct pn_component {
    uint64_t *options, *members;         /* one array, with room for `words` */
    uint16_t option_count, member_count; /* no members if it has been joined to another */
    uint16_t words;
} pn_component;

typedef struct pn_membership {
    enum { PN_ALONE, PN_IN_COMPONENT, PN_IN_CLIQUE, PN_IN_CHAIN } kind;
    /* The component's number; the clique's constraint; or the chain's next variable, if any. */
    uint32_t place;
    uint32_t rank; /* among the members */
} pn_membership;

typedef struct pn_components {
    const pn_program *program;
    pn_arrays arrays;
    pn_membership *memberships; /* of each variable */
    uint8_t *absorbed;          /* a flag for each constraint */
    pn_component *list;
    size_t count;
    uint64_t *words; /* that the components' arrays are cut from */
    size_t word_count, word_room;
    bool infeasible; /* some component has no option */
    size_t work;
} pn_components;

/* Every variable is alone. False if memory runs out; end them either way. */
bool pn_components_begin(const pn_program *program, pn_components *components);
void pn_components_end(pn_components *components);

/* Returns whether it has absorbed the constraint. */
bool pn_absorb(pn_components *components, size_t constraint);

#endif
