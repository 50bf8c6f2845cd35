/* Dual proofs: all that prunes the linear tree, in integers. Floating point only proposes their
 * factors, as in the safe bounds of Neumaier and Shcherbina (2004).
 *
 * The system has the core's constraints and one more, value >= cutoff. Each is scaled to 30 bits,
 * and rounded so that it allows no less. Take any factors f, with side[i] = high[i] if f[i] > 0 and
 * low[i] otherwise, and let s[k] = sum f[i] a[i][k]. Every set that is sought has
 * sum s[k] x[k] <= sum f[i] side[i]. So at a node, with
 *
 *     slack = sum f[i] side[i] - sum of s[k] over the taken - sum of min(s[k], 0) over the unfixed,
 *
 * nothing is left if slack < 0, and an unfixed variable with |s[k]| > slack must be 1 if s[k] < 0,
 * and else 0. With the relaxation's multipliers for factors, these are its bound and reduced-cost
 * fixing. */
#ifndef PN_TREE_DUAL_PROOF_H
#define PN_TREE_DUAL_PROOF_H

#include "dp/kernel.h"
#include "tree/binary_sets.h"

enum { PN_MOST_HEIGHT = PN_MOST_CONSTRAINTS + 1, PN_SCALED_BITS = 30 };

typedef struct pn_scaled_system {
    const pn_binaries *binaries;
    size_t height;    /* its constraints, of which the last is on the value */
    int64_t *amounts; /* a[i][k] is at pn_panel_cell(height, i, k) */
    int64_t low[PN_MOST_HEIGHT], high[PN_MOST_HEIGHT];
    int64_t least[PN_MOST_HEIGHT], greatest[PN_MOST_HEIGHT]; /* the totals of any set */
    int shifts[PN_MOST_HEIGHT]; /* by which amounts are shifted right; negative for left */
    int32_t gap;                /* the most that a set's costs may total */
} pn_scaled_system;

/* The variables that a node has fixed. */
typedef struct pn_fixings {
    uint64_t *unfixed, *taken;      /* two sets; the second follows the first in memory */
    int64_t cost;                   /* of those that are taken */
    int64_t totals[PN_MOST_HEIGHT]; /* likewise */
} pn_fixings;

/* Set a cutoff next. False if memory runs out or the run halts; end it either way. */
bool pn_scale_system(const pn_binaries *binaries, pn_scaled_system *system);
void pn_scaled_system_end(pn_scaled_system *system);

/* From now on, a set is sought only if it adds this much value, and costs at most the gap. False if
 * one constraint alone shows that none does. */
bool pn_set_system_cutoff(pn_scaled_system *system, pn_wide cutoff, int32_t gap);

/* Fixes an unfixed variable, and those of its group that follow from it. False if the costs then
 * exceed the gap. */
bool pn_fix_binary(const pn_scaled_system *system, pn_fixings *fixings, size_t k, bool taken);

/* Rounds the factors, and fixes what their proof fixes. False if nothing is left of the node. The
 * scratch has a place for each variable, in whole panels. */
bool pn_apply_dual_proof(const pn_scaled_system *system, pn_fixings *fixings, const double *factors,
                         int64_t *scratch);

#endif
