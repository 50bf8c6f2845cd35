/* Aggregation: finds sets of binary variables that may be replaced by one.
 *
 * The variables of a cycle of arcs (arcs.h) are equal in every point, so each strongly connected
 * component is one set.
 *
 * A constraint locks a variable against falling if that could break it (Achterberg, 2007). If
 * v[b] <= 0, and an arc from a is b's only such lock, then x[b] can be lowered to x[a] in any point
 * at no loss. That is a dual reduction: it keeps some best point, but not the runners-up. */
#ifndef PN_PRESOLVE_AGGREGATION_H
#define PN_PRESOLVE_AGGREGATION_H

#include "presolve/propagation.h"

/* Writes the first member of each variable's set. The values and the amounts of a set add up
 * within 64 bits. False if memory runs out or the run halts. */
bool pn_find_representatives(const pn_domain *domain, bool dual, uint32_t *representatives);

#endif
