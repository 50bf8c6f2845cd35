/* A whole merge of shifted lists (option_merge.h). A long one is cut by key into chunks, and a task
 * takes one chunk through every shift and merge while it is in the cache. The cuts are quantiles of
 * a sample, as in sample sort (Frazer and McKellar, 1970). They follow from the lists alone, so the
 * result and the work are the same on any number of threads.
 *
 * An offer may narrow the gap, so tasks make none. The likeliest offers come first. A chunk that
 * meets a further one is put off, and is made after the others by the row's own thread. Then the
 * states that an earlier chunk dominates are dropped, prefix sums give each chunk its places among
 * the states and the links, and tasks copy the chunks there. */
#ifndef PN_DP_OPTION_CHUNKS_H
#define PN_DP_OPTION_CHUNKS_H

#include "dp/option_merge.h"

/* Makes a new list of the row's, and adds to its work. False if memory runs out, the run halts or
 * the row is overworked; free the list either way. */
bool pn_merge_in_chunks(const pn_option_merge *merge, pn_option_list *result);

#endif
