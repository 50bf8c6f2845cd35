/* Option rows: dynamic programming over lists of states, for the multiple-choice knapsack
 * (Kellerer, Pferschy and Pisinger, 2004, chapter 11) with bounded counts, a floor and a limit on
 * the count.
 *
 * A row takes one stage at each step (option_step.h). Each count is a layer of its own in its list,
 * and states of different counts never dominate each other. Its lists and parent pointers keep to
 * the allowance for rows (runtime/workspace.h). They are counted from their states, so threads do
 * not change what fits. */
#ifndef PN_DP_OPTION_ROW_H
#define PN_DP_OPTION_ROW_H

#include "dp/parent_pointers.h"

/* Its owner sets all but the list, the room and the work, and may lower the gap or raise the wanted
 * value at any time. */
typedef struct pn_option_row {
    const pn_stage_order *order;
    const pn_goal *goal;   /* one for each axis */
    const pn_goal *narrow; /* if set, the goal on weight that dominance goes by (lookup_row.h) */
    size_t k_best;         /* K: a state is dropped once this many others dominate it */
    int32_t gap;           /* in the core's unit */
    pn_parents *parents;   /* or NULL */
    /* If set, a step fails as if memory had run out once the lists and the parent pointers would
     * exceed the allowance for rows (runtime/workspace.h). */
    bool limited;
    /* Optional: gets each new state that is at the goal and worth at least `wanted`. The state has
     * no link of its own yet, and `last` is the one that it would get. */
    void (*offer)(void *context, const pn_option_state *state, pn_link last);
    void *context;
    pn_wide wanted;
    pn_option_list list;
    size_t room; /* for states, in that list and those of a step */
    double work;
    double most_work; /* if set, a step that would pass it is given up */
} pn_option_row;

static inline const pn_goal *pn_dominance_goal(const pn_option_row *row) {
    return row->narrow ? row->narrow : &row->goal[PN_WEIGHT];
}

static inline bool pn_is_overworked(const pn_option_row *row, double more) {
    return row->most_work > 0 && row->work + more > row->most_work;
}

/* With the base as its one state. False if memory runs out; end it either way. */
bool pn_option_row_begin(pn_option_row *row);
void pn_option_row_end(pn_option_row *row);

/* The room that a list of this many states gets. */
size_t pn_option_room(size_t states);

/* Whether the row is allowed room for this many states, beside its lists and its links. */
bool pn_may_hold_states(const pn_option_row *row, size_t states);

/* An empty list, which counts as the row's. False if memory runs out; free it either way. */
bool pn_new_option_list(pn_option_row *row, pn_option_list *list, size_t states);
void pn_free_option_list(pn_option_row *row, pn_option_list *list);

/* Makes room for this many more links, if the row keeps any. False if memory runs out or the run
 * halts. */
bool pn_reserve_links(const pn_option_row *row, size_t more);

#endif
