/* terms -> layout -> clip -> search -> audit -> report. */
#ifndef PN_RULE_ANSWER_H
#define PN_RULE_ANSWER_H

#include "api/question.h"

/* pn_answer_in_units, for a question with rules. */
pannier_result *pn_answer_rules(const pn_question *q);

#endif
