/* The cardinality bound (Martello and Toth, 1997; COMBO, by Martello, Pisinger and Toth, 1999).
 *
 * The linear optimum takes the k items of the greedy prefix and a fraction of one more. A selection
 * has at most k items, or at least k + 1, and either limit cuts that optimum off. So in each case a
 * multiplier u on the count (multipliers.h) gives a tighter bound. Often only one case can reach
 * the target at all, as on strongly correlated instances.
 *
 * For a given y, call v[j] - y w[j] the profit of item j. With a limit of k items the best u is the
 * k-th greatest profit, and the bound is then
 *
 *     L(y) = y W + (the sum of the k greatest profits).
 *
 * This file finds the y that minimises that. Floating point only guides the search: any multipliers
 * of the right signs give a valid bound, and whoever prunes with them does so in integers. */
#ifndef PN_CARDINALITY_H
#define PN_CARDINALITY_H

#include "bound/greedy.h"
#include "bound/multipliers.h"

typedef enum pn_count_case { PN_AT_MOST, PN_AT_LEAST } pn_count_case;

/* `prefix` is the break of these items at this capacity. */
typedef struct pn_count_problem {
    const pn_item *items;
    size_t n;
    int64_t capacity;
    const pn_break *prefix;
} pn_count_problem;

/* Looks for the multipliers that give the least bound on selections of at most, or at least,
 * `count` items. The linear optimum must violate that limit. If time or memory runs out, the
 * multipliers are still valid. False if that many items cannot fit. */
bool pn_find_count_multipliers(pn_run *run, const pn_count_problem *problem, pn_count_case which,
                               size_t count, pn_multipliers *multipliers);

#endif
