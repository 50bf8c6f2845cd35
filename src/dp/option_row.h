/* Option rows: dynamic programming over lists of states, for the multiple-choice knapsack
 * (Kellerer, Pferschy and Pisinger, 2004, chapter 11) with bounded counts, a floor and a limit on
 * the count.
 *
 * A step takes one stage. Each state stays as it is, which leaves that group at the base, and is
 * also shifted by each of the group's options. The shifted lists are filtered by the fathoming test
 * (fathoming.h) and merged in pairs, which drops dominated states (option_dominance.h). A run of m
 * copies takes O(log m) merges. Each count is a layer of its own in the list, and states of
 * different counts never dominate each other. Long merges run as tasks (option_chunks.h). */
#ifndef PN_DP_OPTION_ROW_H
#define PN_DP_OPTION_ROW_H

#include "dp/parent_pointers.h"

/* Its owner sets all but the list, the room and the work, and may lower the gap or raise the wanted
 * value at any time. */
typedef struct pn_option_row {
    const pn_stage_order *order;
    const pn_goal *goal; /* one for each axis */
    size_t k_best;       /* K: a state is dropped once this many others dominate it */
    int32_t gap;         /* in the core's unit */
    pn_parents *parents; /* or NULL */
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

static inline bool pn_is_overworked(const pn_option_row *row, double more) {
    return row->most_work > 0 && row->work + more > row->most_work;
}

/* About: a shift reads each state for each option and for the base, and so do the merges, twice. */
static inline double pn_work_of_step(const pn_option_row *row, const pn_stage *stage) {
    return 1.5 * (double)row->list.length * (stage->to - stage->from + 1);
}

/* With the base as its one state. False if memory runs out; end it either way. */
bool pn_option_row_begin(pn_option_row *row);
void pn_option_row_end(pn_option_row *row);

/* Takes a stage. `after` is the completion bound of all that may follow it. False, with the list
 * unchanged, if memory runs out, the run halts or the row is overworked. */
bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after);

#endif
