/* The merge of several shifted lists, within one range of keys. Each list is filtered by the
 * fathoming test as it is shifted. They are then merged as a balanced tree, which drops dominated
 * states, so a state of one of k lists is in log k merges.
 *
 * Most shifted states are dominated on the way, so a state gets its parent pointer only at the end.
 * Meanwhile it is pending: its link is its parent's place in the list that was shifted, and its
 * cost is the complement of the shift's number, which is negative. */
#ifndef PN_DP_OPTION_MERGE_H
#define PN_DP_OPTION_MERGE_H

#include "dp/option_row.h"

static inline bool pn_is_pending(const pn_option_state *state) { return state->cost < 0; }

/* A list, and what is added to each of its states. */
typedef struct pn_shift {
    pn_option_state by;
    const pn_option_list *list;
    int64_t times;   /* along the option's run */
    uint32_t option; /* PN_NOTHING if `by` is zero, and the states keep their links */
    bool offered;    /* the results are new states of the next row */
} pn_shift;

/* Of equal states, that of the last shift stays, or else that of the earliest. The last list is
 * also in the fewest merges, so it should be the longest. */
typedef struct pn_option_merge {
    pn_option_row *row;
    const pn_shift *shifts;
    size_t count;                           /* at least one */
    const pn_option_completion *completion; /* of all that may follow */
} pn_option_merge;

/* The part of a merge whose shifted keys are in [*low, *high). NULL is no limit. */
typedef struct pn_merge_range {
    const pn_wide *low, *high;
    size_t expected; /* states of each list */
    bool may_offer;  /* if not, it only reads the row, and so may run as a task */
    /* The rest starts as zero. */
    pn_option_list states; /* not counted as the row's; free it with PN_DELETE, even on failure */
    size_t pending;        /* states that were shifted by an option, before any was dominated */
    size_t states_read;    /* once by a shift, and once by each merge */
} pn_merge_range;

/* PN_FOUND, or a failure; or PN_OPEN on meeting a state that it may not offer. */
pn_outcome pn_merge_shifts(const pn_option_merge *merge, pn_merge_range *range);

/* Offers the heaviest state that fits, of each shift. These are likely to be the best that the
 * merge would offer, and it may offer them again. */
void pn_offer_heaviest(const pn_option_merge *merge);

/* Copies states, perhaps onto themselves, and gives the pending ones their costs and links. The new
 * links go to the places from `place` on, which must be reserved. Returns the place after them. */
size_t pn_link_pending(const pn_option_merge *merge, const pn_option_list *from,
                       pn_option_state *to, size_t place);

#endif
