/* The way back from a row's states to the options that made them: a tree in which each state has a
 * node, and states share the changes that they began with. Following it costs less than the
 * recursion does, for as long as it takes no more memory than a few rows. */
#ifndef PN_DP_PARENT_POINTERS_H
#define PN_DP_PARENT_POINTERS_H

#include "dp/stage_order.h"

typedef struct pn_link {
    uint32_t parent, option;
    int64_t times; /* along its run; neighbours with one option add up */
} pn_link;

/* Start with only the run set. Node 0 is the base. */
typedef struct pn_parents {
    pn_run *run;
    pn_link *links;
    size_t length, room;
    size_t live; /* nodes, when it was last pruned */
} pn_parents;

/* Makes room for this many more. False if memory runs out. */
bool pn_parents_reserve(pn_parents *parents, size_t more);

static inline uint32_t pn_parents_add(pn_parents *parents, pn_link link) {
    parents->links[parents->length] = link;
    return (uint32_t)++parents->length;
}

/* Once there may be enough of them: drops the nodes that lead to none of these states, and
 * renumbers the rest. */
void pn_parents_collect(pn_parents *parents, pn_option_state *states, size_t count);

/* Writes the picks from `last` back to the base, and returns how many there are. The option of
 * `last` may be PN_NOTHING. */
size_t pn_parents_follow(const pn_parents *parents, const pn_stage_order *order, pn_link last,
                         pn_assignment *assignments);

void pn_parents_end(pn_parents *parents);

#endif
