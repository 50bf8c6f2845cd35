/* Decides how many items to take of each class before it decides which.
 *
 * Where the weights fall into a few clusters, or leave a few remainders by a modulus, the linear
 * optimum fills the capacity with a fractional count that no selection has, and its bound is far
 * too high. With the counts fixed, the linear bound is tight again, and only the differences within
 * each class are left of the weights.
 *
 * The items are partitioned (classes.h), the count vectors whose bounds reach a trial cutoff are
 * listed (count_list.h), and each of those is solved (fixed_counts.h). Every selection has
 * exactly one count vector, so
 *
 *     optimum <= max(trial cutoff - 1, the bounds that solving the listed vectors has proved).
 *
 * The trial cutoff falls by steps, until that bound meets the incumbent or the turn's work is
 * spent. */
#ifndef PN_STRUCTURE_COUNTS_H
#define PN_STRUCTURE_COUNTS_H

#include "structure/rewriting.h"

/* A class for each remainder by the modulus. This covers a few strays among round numbers. */
void pn_count_remainders(pn_attempt *attempt);

/* A class for each cluster of weights. */
void pn_count_clusters(pn_attempt *attempt);

#endif
