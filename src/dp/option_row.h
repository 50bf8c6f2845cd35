/* A sparse row whose step takes a group: each state stays, and is shifted by each of its options.
 * States are in the order of their keys, so counts are kept apart. */
#ifndef PN_DP_OPTION_ROW_H
#define PN_DP_OPTION_ROW_H

#include "dp/parent_pointers.h"

typedef struct pn_option_list {
    pn_option_state *states;
    size_t length, room;
} pn_option_list;

/* Its owner sets all but the states and the work, and may lower the margin or raise the wanted
 * value at any time. */
typedef struct pn_option_row {
    const pn_stage_order *order;
    const pn_goal *goal;
    size_t k_best; /* a state is dropped once this many others serve wherever it would */
    int32_t gap;
    pn_parents *parents; /* or NULL */
    /* Optional: gets each new state that is at the goal and worth what is wanted. It is made of the
     * node's parent and option. */
    void (*offer)(void *context, const pn_option_state *state, pn_link last);
    void *context;
    pn_wide wanted;
    pn_option_list list;
    double work;
} pn_option_row;

/* With the base as its one state. False if memory runs out; end it either way. */
bool pn_option_row_begin(pn_option_row *row);
void pn_option_row_end(pn_option_row *row);

/* Keeps only the states that the outlook lets pass. False, with the row unchanged, if memory runs
 * out or the run halts. */
bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after);

#endif
