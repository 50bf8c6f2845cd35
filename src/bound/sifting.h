/* Sifting (Bixby, Gregory, Lustig, Marsten and Shanno, 1992): solves the linear relaxation of a
 * model of many groups by running the simplex method on only a few of them at a time.
 *
 * An iteration reads every group, and several constraints take hundreds of iterations. But most
 * groups have the same key at all multipliers near the optimal ones. So a round holds them at their
 * keys, but for a band of those that are nearest to changing, as Portnoy and Koenker (1997) do for
 * regression. A wide band is not solved, but a sample that stands for it. That only estimates the
 * multipliers, but well enough for the next band to be narrower. The first band is everything, and
 * the last is solved exactly: if no key outside it then changes, its basis is optimal. */
#ifndef PN_BOUND_SIFTING_H
#define PN_BOUND_SIFTING_H

#include "bound/basis.h"

/* As pn_run_simplex, which is all that it does for a small model or a single constraint. */
bool pn_sift(const pn_model *model, pn_basis *basis, double *work);

/* Runs rounds until at most this many keys are in doubt, from which pn_sift can go on.
 * The model has several constraints. False if that gives no estimate, or there is a failure;
 * otherwise the basis has its multipliers and all its keys. */
bool pn_estimate_basis(const pn_model *model, pn_basis *basis, size_t doubtful_keys, double *work);

#endif
