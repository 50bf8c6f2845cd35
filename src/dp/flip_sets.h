/* The unstored side of a meet in the middle: a depth-first listing of the sets of flips that a gap
 * affords. The options are sorted by cost, and a set is built from its costliest flip down, so all
 * sets of the cheapest k options come before any with the next.
 *
 * Workers share the listing in rounds (runtime/rounds.h). An idle one takes every second option
 * that a busy one has left at some depth, so both still go from cheap to costly. A visit may narrow
 * the gap, so a task pauses at a match, and goes on from there between the rounds. */
#ifndef PN_DP_FLIP_SETS_H
#define PN_DP_FLIP_SETS_H

#include "dp/join_index.h"
#include "dp/option_row.h"

/* Gets the row's context, a state of the row, the flips that go with it, and the value of both. */
typedef void pn_selection_visitor(void *context, const pn_option_state *state,
                                  const pn_assignment *flips, size_t count, int64_t value);

typedef struct pn_flip_sets {
    pn_option_row *row;
    pn_selection_visitor *visit;
    pn_join_index index;      /* of the row */
    pn_goal relaxed[PN_AXES]; /* where a set must end, for some state to bring it to the goal */
    pn_option_state *sorted;  /* the start of each option's run, with its number for a link */
    size_t count;
    pn_option_completion *before; /* of the options before each place */
    size_t most_flips;            /* in a set */
    size_t work;
} pn_flip_sets;

static inline const pn_option *pn_sorted_option(const pn_flip_sets *sets, size_t place) {
    return &sets->row->order->options[sets->sorted[place].link];
}

/* Looks each set up in the index, and visits its matches. PN_NONE once it has tried every set;
 * PN_OPEN once the work is past the limit; or a failure. */
pn_outcome pn_list_flip_sets(pn_flip_sets *sets, double work_limit);

#endif
