/* Hirschberg's recursion on a plan's steps: the picks behind a state, in the memory of two rows. */
#ifndef PN_DP_RECOVER_H
#define PN_DP_RECOVER_H

#include "dp/stage_order.h"

/* For a state that a row had after this many steps. Finds changes with the same count, the same
 * weight (or less, where there is no floor) and as much value, and sets a pick for each step. False
 * if memory runs out or the run halts. */
bool pn_recover(const pn_stage_order *order, size_t stages, pn_option_state state,
                pn_assignment *assignments);

#endif
