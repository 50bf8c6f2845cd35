/* Selections for a plain problem when there is no memory for the leaf's items, or no time. They
 * work in the result's own array, so they need no working memory. Each returns a result with one
 * rank and its value (result.h), or NULL if even that cannot be allocated. */
#ifndef PN_API_GREEDY_FALLBACK_H
#define PN_API_GREEDY_FALLBACK_H

#include "api/plain_root.h"

/* The greedy selection. It lowers `bound` to the linear one (Dantzig, 1957). If the run halts
 * during its sort, it gives way to the other. */
pannier_result *pn_select_greedily(const pn_plain_root *root, pn_wide *bound);

/* Estimates the break item's efficiency from a sample, and takes the items that reach it and fit,
 * in one pass that lasts only a moment. */
pannier_result *pn_select_by_sample(const pn_plain_root *root);

#endif
