/* terms -> layout -> clip -> search -> audit -> report. */
#ifndef PN_API_PIPELINE_H
#define PN_API_PIPELINE_H

#include "api/input.h"

/* pn_answer_in_units, for a question with rules. */
pannier_result *pn_answer_rules(pn_input *input);

#endif
