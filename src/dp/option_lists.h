/* The memory of an option row: its lists and its parent pointers, within the allowance for rows
 * (runtime/workspace.h). All that is counted follows from the states, so threads do not change what
 * fits. */
#ifndef PN_DP_OPTION_LISTS_H
#define PN_DP_OPTION_LISTS_H

#include "dp/option_row.h"

/* The room that a list of this many states gets. */
size_t pn_option_room(size_t states);

/* Whether the row is allowed room for this many states, beside its lists and its links. */
bool pn_may_hold_states(const pn_option_row *row, size_t states);

/* An empty list, which counts as the row's. False if memory runs out; free it either way. */
bool pn_new_option_list(pn_option_row *row, pn_option_list *list, size_t states);
void pn_free_option_list(pn_option_row *row, pn_option_list *list);

/* Makes room for this many more links, if the row keeps any. False if memory runs out or the run
 * halts. */
bool pn_reserve_links(const pn_option_row *row, size_t more);

#endif
