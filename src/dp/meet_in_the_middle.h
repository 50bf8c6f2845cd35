/* Meet in the middle (Horowitz and Sahni, 1974), with only one side stored. That side is an option
 * row. The other is every set of flips, from the stages that the row has not taken, that the gap
 * affords. Those sets are listed depth first, and each is looked up in the row's join index.
 *
 * The later stages are the costly ones, so the sets are often few. The search then ends the sweep
 * early, and otherwise it still finds good selections, which narrow the gap. */
#ifndef PN_DP_MEET_IN_THE_MIDDLE_H
#define PN_DP_MEET_IN_THE_MIDDLE_H

#include "dp/flip_sets.h"

/* For a row that is not empty and has taken this many stages. Visits each pair of a state and a set
 * of at least one flip that is at the goal, within the row's gap and worth what it wants; a pair
 * may come twice. No two visits are made at once. PN_NONE once it has tried every set;
 * PN_OPEN at the work limit; or a failure. It adds to the row's work. */
pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit);

#endif
