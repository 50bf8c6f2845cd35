/* A program's linear relaxation in floating point, as the sparse simplex method reads it.
 *
 * Variable j is x[j] / most[j], and each constraint is divided by its widest term, so no amount is
 * above 1. Constraint i becomes an equation,  sum a[i][j] x[j] + s[i] = 0,  whose slack s[i] is
 * variable n + i. Every variable has two finite bounds, so any basis is dual feasible once each
 * nonbasic variable is at the right one. */
#ifndef PN_BOUND_SCALED_PROGRAM_H
#define PN_BOUND_SCALED_PROGRAM_H

#include "model/program.h"

typedef struct __attribute__((packed, aligned(4))) pn_real_entry {
    double amount;
    uint32_t index;
} pn_real_entry;

typedef struct pn_scaled_program {
    const pn_program *program;
    pn_arrays arrays;
    pn_real_entry *by_constraint, *by_variable; /* in the program's places */
    double *values;                             /* slightly perturbed, so that ties do not stall */
    double value_unit;                          /* what 1 of those is in the program */
    double value_error; /* about the most that this, and rounding, move a point's value there */
    double *slack_low, *slack_high;
    /* For the integer bound: at least sum |a[i][j]| most[j] + |limit|, and sum |v[j]| most[j]. */
    double *sizes, value_size;
    int64_t value_divisor; /* of every v[j]; at least 1 */
} pn_scaled_program;

/* False if memory runs out or the run halts; end it either way. */
bool pn_scale_program(const pn_program *program, pn_scaled_program *scaled);
void pn_scaled_program_end(pn_scaled_program *scaled);

#endif
