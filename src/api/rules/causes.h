/* Says why no selection obeys the rules. */
#ifndef PN_CAUSES_H
#define PN_CAUSES_H

#include "api/rules/layout.h"

/* False, with a setback, if a limit is beyond every total. The weights have been converted. */
bool pn_check_spans(pn_layout *layout);

/* After a search has found none: the rules that are left to blame. */
const char *pn_blame(const pn_layout *layout);

#endif
