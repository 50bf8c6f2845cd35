/* A sweep that is after the option row itself, as the frontier and lookups are, rather than after a
 * selection (core_sweep.h). So it keeps the states that need no further flip. */
#ifndef PN_DP_OPTION_SWEEP_H
#define PN_DP_OPTION_SWEEP_H

#include "dp/option_row.h"

/* The completion bound of no groups, for such a sweep. */
static inline pn_option_completion pn_no_further_flip(void) {
    pn_option_completion completion = PN_EMPTY_COMPLETION;
    completion.cheapest = 0;
    return completion;
}

/* Begins the row, and takes every stage but that of the `omitted` group, which may be PN_NOTHING.
 * `completions` are those of the stages from each on; NULL if no flip lowers the weight and there
 * is no floor. False if memory runs out, the run halts, or the row is sure to be overworked. End
 * the row either way. */
bool pn_sweep_options(pn_option_row *row, const pn_option_completion *completions,
                      uint32_t omitted);

#endif
