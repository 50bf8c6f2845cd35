/* Fixing by dominance, as in RECORD (da Silva, de Queiroz and Schouery, arXiv 2604.05232).
 *
 * Item i dominates j if w[i] <= w[j] and v[i] >= v[j]; ties go by id. Exchanging j for i loses
 * nothing and keeps the count, so some best selection takes every dominator of each item that it
 * takes. With D the dominators of j and E the items that j dominates, each including j itself,
 *
 *     j is out if    sum over D of w[i] > W,        or  sum over D of max(-r[i], 0) > gap;
 *     j is in if     sum over E of v[i] > V - z,    or  sum over E of max(r[i], 0) > gap.
 *
 * Here V is the total value. With the items sorted by weight, these are prefix sums over the ranks
 * by value, so a Fenwick tree (1994) gives them all in O(n log n). */
#ifndef PN_PRESOLVE_DOMINANCE_H
#define PN_PRESOLVE_DOMINANCE_H

#include "presolve/fix.h"

/* `gap` belongs to `multipliers` and the subproblem's target. Sorts the items by weight, and does
 * no more if memory runs out. Returns as pn_fix. */
pn_outcome pn_fix_dominated(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap);

#endif
