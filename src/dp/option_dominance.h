/* Which states of a row others make needless, under each kind of rule. */
#ifndef PN_DP_OPTION_DOMINANCE_H
#define PN_DP_OPTION_DOMINANCE_H

#include "dp/option_row.h"

/* Merges two lists into a third with room for both. It leaves out states for which, however they
 * are completed, `rivals` others of the same count would reach the goal too and be worth as much.
 * Of equal keys the greater value comes first. False if memory runs out or the run halts. */
bool pn_merge_undominated(pn_run *run, const pn_goal *weight, size_t k_best,
                          const pn_option_list *a, const pn_option_list *b, pn_option_list *both);

#endif
