/* The revised dual simplex method on a program with any number of sparse constraints, in floating
 * point. It only proposes multipliers, a point and a variable to branch on; program_bound.h makes a
 * true bound of any multipliers.
 *
 * It starts from the basis of all slacks, so a constraint gets a multiplier only once it is
 * violated. The variable that leaves is chosen by the steepest edge rule (Forrest and Goldfarb,
 * 1992), and the one that enters by a long step, which flips others between their bounds
 * (Koberstein, 2005). After a change of bounds it goes on from the basis that it has. */
#ifndef PN_BOUND_SPARSE_SIMPLEX_H
#define PN_BOUND_SPARSE_SIMPLEX_H

#include "bound/eta_file.h"

/* A nonbasic variable whose reduced cost reaches 0 at this length of the dual step. */
typedef struct pn_breakpoint_of_step {
    double step;
    uint32_t variable;
} pn_breakpoint_of_step;

typedef struct pn_sparse_simplex {
    const pn_scaled_program *scaled;
    pn_arrays arrays;
    pn_eta_file inverse;
    size_t n, m;
    double value; /* of the basic solution, which is a bound */
    /* For each variable, slacks too. */
    double *levels, *low, *high, *reduced_costs;
    uint8_t *is_basic;
    /* For each place of the basis. */
    uint32_t *basics;
    double *weights;         /* the squared length of its row of the inverse */
    double *infeasibilities; /* of its variable, squared */
    double *inverse_row, *column, *product;
    double *shift; /* minus what the moves of nonbasic variables add to each equation */
    /* The tableau row of the variable that leaves. It is 0 between iterations. */
    double *row;
    uint32_t *row_variables;
    pn_breakpoint_of_step *breakpoints;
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
    return simplex->inverse.work;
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
