/* The way back from a row's states to the options that made them: a tree in which each state has a
 * node, and states share the changes that they began with. Following it costs less than the
 * recursion does, for as long as it takes no more memory than a few rows. */
#ifndef PN_DP_PARENT_POINTERS_H
#define PN_DP_PARENT_POINTERS_H

#include "dp/stages.h"

typedef struct pn_trail_node {
    uint32_t parent, option;
    int64_t times; /* along its run; neighbours with one option add up */
} pn_trail_node;

/* Start with only the run set. Node 0 is the base. */
typedef struct pn_trail {
    pn_run *run;
    pn_trail_node *nodes;
    size_t length, room;
    size_t live; /* nodes, when it was last pruned */
} pn_trail;

/* Makes room for this many more. False if memory runs out. */
bool pn_trail_reserve(pn_trail *trail, size_t more);

static inline uint32_t pn_trail_add(pn_trail *trail, pn_trail_node node) {
    trail->nodes[trail->length] = node;
    return (uint32_t)++trail->length;
}

/* Once there may be enough of them: drops the nodes that lead to none of these states, and
 * renumbers the rest. */
void pn_trail_prune(pn_trail *trail, pn_partial *states, size_t count);

/* Writes the picks from `last` back to the base, and returns how many there are. The option of
 * `last` may be PN_NOTHING. */
size_t pn_trail_follow(const pn_trail *trail, const pn_plan *plan, pn_trail_node last,
                       pn_assignment *assignments);

void pn_trail_end(pn_trail *trail);

#endif
