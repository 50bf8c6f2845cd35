/* A step of an option row takes one stage. Each state stays as it is, which leaves that group at
 * the base, and is also shifted by each of the group's options. The shifted lists are filtered by
 * the fathoming test (fathoming.h) and merged, which drops dominated states (option_dominance.h). A
 * run of m copies takes O(log m) merges. Long merges run as tasks (option_chunks.h). */
#ifndef PN_DP_OPTION_STEP_H
#define PN_DP_OPTION_STEP_H

#include "dp/option_row.h"

/* Takes a stage. `after` is the completion bound of all that may follow it. False, with the list
 * unchanged, if memory runs out, the run halts or the row is overworked. */
bool pn_option_row_step(pn_option_row *row, const pn_stage *stage,
                        const pn_option_completion *after);

/* An estimate. For each option and for the base, a state is read by a shift and about two merges.
 */
static inline double pn_work_of_step(const pn_option_row *row, const pn_stage *stage) {
    return 1.5 * (double)row->list.length * (stage->to - stage->from + 1);
}

#endif
