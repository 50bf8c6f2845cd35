/* Solves for the selections that take a given number k[c] of items from each class c.
 *
 * With its count fixed, a class can have any constant added to its weights, and any to its values.
 * Let g be the lattice, and m[c] the least weight in class c. Its items are rewritten as
 *
 *     w'[j] = (w[j] - m[c]) / g + lift[c],        v'[j] = scale * v[j] + bonus[c],
 *     W'    = floor((W - sum k[c] m[c]) / g) + sum k[c] lift[c].
 *
 * A selection with these counts fits W' exactly if it fits W, and is worth
 * scale * v(x) + sum k[c] bonus[c]. So the ordinary knapsack of the rewritten items, which forgets
 * the counts, is a relaxation whatever the constants are. Floating point only proposes them:
 *
 * - The lifts are large and scrambled, so that no other counts come near W'.
 * - The bonuses make each reduced cost what it is in the Lagrangian relaxation with a multiplier
 *   for each count, so the linear bound is as tight as that one.
 *
 * Before that, it tries to meet the counts' bound by exchanges within the classes (repair.h). */
#ifndef PN_STRUCTURE_FIXED_COUNTS_H
#define PN_STRUCTURE_FIXED_COUNTS_H

#include "structure/count_enumeration.h"
#include "structure/rewriting.h"

/* Offers the best that it finds. Returns a bound on those selections, or on any of them that reach
 * the target, and sets the multiplier of the capacity that suits them. */
int64_t pn_solve_fixed_counts(pn_attempt *attempt, const pn_classes *classes,
                              const pn_counts *counts, double *y);

#endif
