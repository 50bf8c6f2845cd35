/* Dominance among items of equal weight, in linear time.
 *
 * Take the items of one weight whose reduced costs have one sign, in order of rising cost |r[j]|.
 * If a selection flips one of them and not an earlier one, exchanging the two loses nothing. So
 * some best selection flips a prefix of them, and the m-th is fixed if
 *
 *     |r[1]| + ... + |r[m]| > gap.
 *
 * That prefix is found by weighted selection, with no sort. It pays where thousands of items have
 * only a few weights, such as the repeated layers of a network with measured run times. */
#ifndef PN_PRESOLVE_EQUAL_WEIGHTS_H
#define PN_PRESOLVE_EQUAL_WEIGHTS_H

#include "presolve/fix.h"

/* Looks at the first few weights that it meets, and only if they are common. Returns as pn_fix. */
pn_outcome pn_fix_equal_weights(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap);

#endif
