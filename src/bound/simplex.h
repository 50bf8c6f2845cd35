/* The dual simplex method (Lemke, 1954) on a model's linear relaxation, in floating point. It only
 * proposes multipliers: lagrangian.h makes a true bound of any, so nothing here needs to be exact.
 *
 * It is made for a few constraints and up to millions of items. The basis has a variable for each
 * constraint (basis.h), and is inverted afresh in each iteration. The variable that leaves is
 * chosen by the steepest edge rule (Forrest and Goldfarb, 1992). The one that enters comes from a
 * long step (ratio_test.h), which moves the keys of many groups at once, so an iteration takes O(n
 * m) time for m constraints, and one constraint usually needs a single iteration. */
#ifndef PN_BOUND_SIMPLEX_H
#define PN_BOUND_SIMPLEX_H

#include "bound/basis.h"

/* A basis of the same items under fewer or looser constraints is a good start. Adds to the work.
 * False if memory runs out or the run halts. */
bool pn_run_simplex(const pn_model *model, pn_basis *basis, double *work);

/* With several constraints, v[j] gets a tiny multiple of this hash, so that ties do not cycle. */
static inline double pn_perturbation(size_t item) {
    return (uint32_t)item * UINT32_C(2654435761) >> 8;
}

/* The relaxation of a model, or of a copy of some of its groups (sifting.h). Such a copy needs no
 * spans. It has the whole model's scales and perturbation, so a basis means the same in both. */
typedef struct pn_linear_program {
    const pn_model *model, *whole;
    const double *perturbations; /* for each item of a copy; NULL for pn_perturbation */
    bool one_step;               /* give up after a single pivot */
} pn_linear_program;

/* As pn_run_simplex, for such a program. PN_FOUND if the basis is then optimal; PN_OPEN if there
 * seems to be no feasible point, or the method has given up; or a failure. */
pn_outcome pn_pivot_to_optimum(const pn_linear_program *program, pn_basis *basis, double *work);

typedef struct pn_group_price {
    /* How far the multipliers must move for its key to change: the key's lead over the next best
     * vertex, over the size. Negative if it has a basic edge. */
    float margin;
    float size; /* of its largest vertex: the sum of its amounts, each over a typical one */
} pn_group_price;

/* Chooses each group's key at the basis's multipliers, with no pivot, and writes its price and each
 * constraint's total. The model has several constraints. PN_FOUND if the basis is then optimal;
 * PN_OPEN if not; PN_NONE, with nothing written, if it is singular; or PN_STOPPED. */
pn_outcome pn_price_groups(const pn_model *model, pn_basis *basis, pn_group_price *prices,
                           pn_wide *key_totals, double *work);

/* Writes the inverse of the basis matrix, as [basic variable][constraint]. False if it is
 * singular. */
bool pn_invert_basis(const pn_model *model, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]);

#endif
