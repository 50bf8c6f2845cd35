/* Selections for when there is no memory for the items, or no time. Each returns a result with its
 * items, value and bound set, or NULL if even that cannot be allocated. */
#ifndef PN_API_GREEDY_FALLBACK_H
#define PN_API_GREEDY_FALLBACK_H

#include "api/plain_root.h"

/* The greedy selection and the linear bound. It sorts positions inside the result's own array, and
 * gives way to the other if the run halts. */
pannier_result *pn_select_greedily(const pn_plain_root *root);

/* One pass, for a moment, that takes the items whose ratio a sample says is high enough. */
pannier_result *pn_select_by_sample(const pn_plain_root *root);

#endif
