/* Where the weights are near multiples of a divisor, their quotients total a whole number: at most
 * the linear optimum's total rounded down, or more. In each case that limit and the capacity add up
 * to one surrogate constraint (Glover), whose optimum is a bound, and the answer if it fits. With
 * the limit alone, this is Chvatal and Gomory's rounding. */
#ifndef PN_STRUCTURE_NEAR_DIVISOR_H
#define PN_STRUCTURE_NEAR_DIVISOR_H

#include "structure/rewriting.h"

void pn_round_to_divisor(pn_attempt *attempt);

#endif
