/* A core as the binary variables of a tree.
 *
 * A flip with no repeats is one variable. A range of counts is a head, which takes the flip's first
 * count, and pieces of 1, 2, 4... repeats, as a bounded knapsack becomes a 0/1 knapsack (Martello
 * and Toth, 1990). A range that carries on from the base's own count needs no head. A set of
 * variables stands for a selection if each piece has its head, and each group has at most one
 * flip. Amounts, values and costs then simply add up. */
#ifndef PN_TREE_BINARIES_H
#define PN_TREE_BINARIES_H

#include "presolve/core.h"

typedef struct pn_binary {
    const pn_flip *flip;
    int64_t times;                  /* the repeats in a piece; 0 for a head */
    uint32_t head;                  /* its flip's, which may be itself; or PN_NOTHING */
    uint32_t group_from, group_end; /* the variables of its group */
} pn_binary;

typedef struct pn_binaries {
    const pn_core *core;
    pn_binary *list; /* in the core's order, each head before its pieces */
    size_t count, room;
} pn_binaries;

/* Leaves out the flips that cost more than the gap. There are fewer than 2^30 variables. False if
 * memory runs out or the run halts; end them either way. */
bool pn_list_binaries(const pn_core *core, int32_t gap, pn_binaries *binaries);
void pn_binaries_end(pn_binaries *binaries);

static inline bool pn_has_siblings(const pn_binary *binary) {
    return binary->group_end - binary->group_from > 1;
}

/* What it adds to a column's total. */
static inline pn_wide pn_binary_amount(const pn_core *core, const int64_t *amounts,
                                       const pn_binary *binary) {
    return binary->times > 0 ? pn_unit_amount(amounts, binary->flip) * binary->times
                             : pn_first_amount(core, amounts, binary->flip);
}

/* Adds it to a total for each constraint. */
static inline void pn_add_to_totals(const pn_core *core, const pn_binary *binary, pn_wide *totals) {
    for (size_t i = 0; i < core->model->constraint_count; i++)
        totals[i] += pn_binary_amount(core, core->model->constraints[i].amounts, binary);
}

static inline int64_t pn_binary_cost(const pn_binary *binary) {
    return binary->times > 0 ? binary->times * binary->flip->unit_cost : binary->flip->cost;
}

/* Adds it to its group's assignment. The first to be added is a head, or a piece that has none. */
static inline void pn_add_to_assignment(pn_assignment *assignment, const pn_binary *binary,
                                        bool first) {
    assert(first ? binary->times == 0 || binary->head == PN_NOTHING : binary->times > 0);
    if (first)
        *assignment = pn_assignment_along(binary->flip, binary->times - (binary->times > 0));
    else
        assignment->copies += binary->flip->direction * binary->times;
}

#endif
