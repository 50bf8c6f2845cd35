/* Says why no selection obeys the rules, in the caller's terms. Before the search, it compares each
 * limit with the least and the greatest total that the groups allow, and names the item or group
 * where one is the cause by itself. After a search, it names the rules that could still bind. */
#ifndef PN_API_INFEASIBILITY_H
#define PN_API_INFEASIBILITY_H

#include "api/index_map.h"

/* False, with an error, if a limit is beyond every total. The weights have been converted. */
bool pn_check_spans(const pn_index_map *map);

/* Sets the input's error after a search that has proved that there is no selection. */
void pn_explain_search(const pn_index_map *map);

#endif
