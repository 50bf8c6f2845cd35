/* The factors of a sparse basis, B = L U D (Markowitz, 1957), where L and U are triangular with
 * unit diagonals. Each basic variable has the place of the constraint that it was pivoted on, so
 * every vector here has one number for each constraint. Slacks have their own places, and come
 * first. */
#ifndef PN_BOUND_LU_FACTORS_H
#define PN_BOUND_LU_FACTORS_H

#include "bound/triangular_solve.h"

typedef struct pn_lu_factors {
    const pn_scaled_program *scaled;
    pn_triangles triangles;
    pn_entry_list *lower, *upper;               /* by column */
    pn_entry_list *lower_by_row, *upper_by_row; /* the same entries again */
    double *reciprocals;                        /* of D */
    size_t entry_count, entry_room;
    /* For factorising. */
    pn_sparse_vector column;
    uint32_t *counts;  /* of each open constraint's entries in columns that are still waiting */
    uint32_t *singles; /* open constraints with a count of 1 */
    uint64_t *order;   /* of the waiting columns */
} pn_lu_factors;

/* Set `scaled` first, and clear the arrays afterwards. The entries come last, and need not be
 * cleared. */
void pn_place_lu_factors(pn_arrays *arrays, pn_lu_factors *factors);

/* Factorises the basis of the variables with a flag, and writes the variable at each place. Where
 * that is singular or too dense, slacks replace some of them, in the flags too. */
void pn_factorise(pn_lu_factors *factors, uint8_t *is_basic, uint32_t *basics);

/* x becomes B^-1 x, and x B^-1. */
void pn_solve_with_factors(pn_lu_factors *factors, pn_sparse_vector *x);
void pn_solve_with_transposes(pn_lu_factors *factors, pn_sparse_vector *x);

#endif
