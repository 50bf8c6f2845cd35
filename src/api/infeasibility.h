/* Says why no selection obeys the rules. */
#ifndef PN_API_INFEASIBILITY_H
#define PN_API_INFEASIBILITY_H

#include "api/index_map.h"

/* False, with a setback, if a limit is beyond every total. The weights have been converted. */
bool pn_check_spans(pn_index_map *map);

/* After a search has found none: the rules that are left to blame. */
const char *pn_infeasibility_cause(const pn_index_map *map);

#endif
