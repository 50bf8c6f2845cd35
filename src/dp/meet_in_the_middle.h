/* Meets a row in the middle. It lists the sets of changes that the row has not taken and that the
 * margin can afford, depth first and in no memory, and looks up each one's partners in the row. */
#ifndef PN_DP_MEET_IN_THE_MIDDLE_H
#define PN_DP_MEET_IN_THE_MIDDLE_H

#include "dp/option_row.h"

/* Gets a state of the row, the changes that go with it, and their totals with it. */
typedef void pn_selection_visitor(void *context, const pn_option_state *state,
                                  const pn_assignment *assignments, size_t count, int64_t value);

/* For a row that has taken this many steps, with its margin and its wanted value. PN_NONE once it
 * has tried every set; PN_OPEN if that takes more work than it is allowed; or a failure. It adds to
 * the row's work. */
pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit);

#endif
