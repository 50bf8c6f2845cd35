/* Parent pointers: the way back from the states of an option row to the options that made them.
 *
 * Each state has a link, which names its last option and the link of the state that this shifted.
 * The links form a tree, in which states share the flips that they began with. Those that no state
 * leads to any more are collected now and then, by marking and compacting. Following links costs
 * less than Hirschberg's recursion, for as long as they take no more memory than a few rows. */
#ifndef PN_DP_PARENT_POINTERS_H
#define PN_DP_PARENT_POINTERS_H

#include "dp/stage_order.h"

#include <assert.h>

typedef struct pn_link {
    uint32_t parent, option;
    int64_t times; /* along the option's run; consecutive links of one option add up */
} pn_link;

/* Start with only the run set. Link i is links[i - 1], and 0 stands for the base. */
typedef struct pn_parents {
    pn_run *run;
    pn_link *links;
    size_t length, room;
    size_t live; /* links, after the last collection */
} pn_parents;

/* The links that would be allocated, beside the old ones, to make room for this many more. */
size_t pn_parents_new_room(const pn_parents *parents, size_t more);

/* Makes room for this many more. False if memory runs out or the run halts. */
bool pn_parents_reserve(pn_parents *parents, size_t more);

/* Returns the new link's number. */
static inline uint32_t pn_parents_add(pn_parents *parents, pn_link link) {
    assert(parents->length < parents->room);
    parents->links[parents->length] = link;
    return (uint32_t)++parents->length;
}

/* Once there may be enough of them to pay: drops the links that no state of the list leads to, and
 * renumbers the rest. */
void pn_parents_collect(pn_parents *parents, pn_option_list *list);

/* Writes the flips from `last` back to the base, and returns how many there are. The option of
 * `last` may be PN_NOTHING. */
size_t pn_parents_follow(const pn_parents *parents, const pn_stage_order *order, pn_link last,
                         pn_assignment *flips);

void pn_parents_end(pn_parents *parents);

#endif
