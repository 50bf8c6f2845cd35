/* A sparse row whose step takes a group: each state stays, and is shifted by each of its options.
 * States are in the order of their keys, so counts are kept apart. */
#ifndef PN_DP_OPTION_ROW_H
#define PN_DP_OPTION_ROW_H

#include "dp/parent_pointers.h"

typedef struct pn_partials {
    pn_partial *states;
    size_t length, room;
} pn_partials;

/* Its owner sets all but the states and the work, and may lower the margin or raise the wanted
 * value at any time. */
typedef struct pn_option_row {
    const pn_plan *plan;
    const pn_goal *goal;
    size_t rivals; /* a state is dropped once this many others serve wherever it would */
    int32_t margin;
    pn_trail *trail; /* or NULL */
    /* Optional: gets each new state that is at the goal and worth what is wanted. It is made of the
     * node's parent and option. */
    void (*offer)(void *context, const pn_partial *state, pn_trail_node last);
    void *context;
    pn_wide wanted;
    pn_partials list;
    double work;
} pn_option_row;

/* With the base as its one state. False if memory runs out; end it either way. */
bool pn_option_row_begin(pn_option_row *row);
void pn_option_row_end(pn_option_row *row);

/* Keeps only the states that the outlook lets pass. False, with the row unchanged, if memory runs
 * out or the run halts. */
bool pn_option_row_step(pn_option_row *row, const pn_step *step, const pn_outlook *after);

#endif
