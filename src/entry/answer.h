/* All that a call returns for one problem: its solution (api/solve.h), and then whatever must be
 * found out by solving scenarios (scenario/scenarios.h). */
#ifndef PN_ENTRY_ANSWER_H
#define PN_ENTRY_ANSWER_H

#include "runtime/lifetime.h"

/* Neither returns NULL. */
pannier_result *pn_answer(const pannier_problem *given, const pn_call *call);
pannier_result *pn_answer_frontier(const pannier_problem *given, const pn_call *call);

#endif
