/* Weights that are near multiples of a divisor d, such as prices that end in 99.
 *
 * Let q[j] be w[j] / d, rounded to the nearest whole number. A selection's Q = sum q[j] x[j] is
 * whole, while the linear optimum's is some t plus a fraction. So every selection has Q <= t or
 * Q >= t + 1, and both cases cut that optimum off. In each, the limit T on Q and the capacity add
 * up to one surrogate constraint (Glover, 1965):
 *
 *     sum (a w[j] + b q[j]) x[j] <= a W + b T,
 *
 * with a >= 0, and with b >= 0 for Q <= t or b <= 0 for Q >= t + 1. Every selection of the case
 * satisfies that, so the optimum of the surrogate knapsack bounds the case, and solves it if it
 * fits the true capacity. The greater of the two bounds holds for all selections. This is so for
 * any q, t, a and b; they only decide how tight it is.
 *
 * With a = 0 it is Chvatal and Gomory's rounding. With b = -a d, only the weights' small distances
 * from the multiples are left. */
#ifndef PN_STRUCTURE_NEAR_DIVISOR_H
#define PN_STRUCTURE_NEAR_DIVISOR_H

#include "structure/rewriting.h"

void pn_round_to_divisor(pn_attempt *attempt);

#endif
