/* terms -> layout -> clip -> search -> audit -> report. */
#ifndef PN_RULE_ANSWER_H
#define PN_RULE_ANSWER_H

#include "runtime/run.h"

/* The selections, or the frontier, of a problem and its rules that have been copied whole. Never
 * NULL. It lacks only the run's figures. */
pannier_result *pn_answer_rules(pn_run *run, const pannier_problem *problem,
                                const pannier_rules *rules, bool frontier);

#endif
