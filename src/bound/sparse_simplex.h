/* The revised dual simplex method on a program with any number of sparse constraints, in floating
 * point. It only proposes multipliers, a point and a variable to branch on; program_bound.h makes a
 * true bound of any multipliers.
 *
 * It starts from the basis of all slacks, so a constraint gets a multiplier only once it is
 * violated. After a change of bounds it goes on from the basis that it has. Most iterations touch
 * only a few constraints, and take time in proportion to those. */
#ifndef PN_BOUND_SPARSE_SIMPLEX_H
#define PN_BOUND_SPARSE_SIMPLEX_H

#include "bound/bound_flipping.h"
#include "bound/eta_file.h"
#include "bound/infeasible_list.h"

typedef struct pn_sparse_simplex {
    const pn_scaled_program *scaled;
    pn_arrays arrays;
    size_t n, m;
    double value; /* of the basic solution, which is a bound */
    /* For each variable, slacks too. */
    double *levels, *low, *high, *reduced_costs;
    uint8_t *is_basic;
    uint32_t *basics; /* at each place */
    pn_eta_file inverse;
    pn_infeasible_list infeasible;
    size_t work;         /* numbers visited so far, but for the inverse's */
    size_t long_row_due; /* all the work at which a long tableau row may next be formed */
    /* One iteration's vectors. All but the first are 0 between iterations. */
    pn_sparse_vector inverse_row; /* of the variable that leaves */
    pn_sparse_vector row;         /* its tableau row, with a cell for each variable */
    pn_sparse_vector column;      /* of the tableau, for the variable that enters */
    pn_sparse_vector product;     /* B^-1 times the inverse's row */
    pn_sparse_vector shift;       /* minus what moves of nonbasic variables add to each equation */
    pn_step_breakpoint *breakpoints;
    double ray_sign; /* of `inverse_row` as a ray, once there seems to be no feasible point */
} pn_sparse_simplex;

typedef enum pn_simplex_status {
    PN_SIMPLEX_OPTIMAL,
    PN_SIMPLEX_CUT_OFF, /* the bound has fallen below the cutoff */
    PN_SIMPLEX_INFEASIBLE,
    PN_SIMPLEX_UNFINISHED /* at the limit on work */
} pn_simplex_status;

/* With the program's own bounds. False if memory runs out; end it either way. */
bool pn_sparse_simplex_begin(const pn_scaled_program *scaled, pn_sparse_simplex *simplex);
void pn_sparse_simplex_end(pn_sparse_simplex *simplex);

/* Both have been begun, for one program. */
void pn_copy_sparse_simplex(pn_sparse_simplex *to, const pn_sparse_simplex *from);

/* Takes new bounds for the program's variables. */
void pn_set_simplex_bounds(pn_sparse_simplex *simplex, const int64_t *low, const int64_t *high);

/* Numbers visited so far. */
static inline size_t pn_simplex_work(const pn_sparse_simplex *simplex) {
    return simplex->work + simplex->inverse.factors.triangles.work;
}

/* Pivots until pn_simplex_work reaches the limit. The cutoff is in the program's values, without
 * the offset. */
pn_simplex_status pn_run_sparse_simplex(pn_sparse_simplex *simplex, double cutoff,
                                        size_t work_limit);

/* These three are in the program's units. */
static inline double pn_simplex_level(const pn_sparse_simplex *simplex, size_t variable) {
    return simplex->levels[variable] * (double)simplex->scaled->program->most[variable];
}

static inline double pn_simplex_value(const pn_sparse_simplex *simplex) {
    return simplex->value * simplex->scaled->value_unit;
}

/* Writes each constraint's multiplier; or with `ray`, after PN_SIMPLEX_INFEASIBLE, a direction in
 * which the bound falls without end. */
void pn_propose_multipliers(const pn_sparse_simplex *simplex, bool ray, double *multipliers);

#endif
