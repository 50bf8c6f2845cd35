/* Solves a program as a model with no linear rules (presolve/grouping.h), by constraint generation.
 *
 * Of the constraints that no group absorbs, the model has those that are expected to bind. If a
 * selection that it finds violates another, that one is expected to bind from then on, and the
 * model is made again. */
#ifndef PN_SEARCH_PROGRAM_TO_MODEL_H
#define PN_SEARCH_PROGRAM_TO_MODEL_H

#include "presolve/program_solve.h"

typedef struct pn_model_call {
    pn_program_solve *solve;
    /* A flag for each constraint of the program's parent; NULL if all are expected to bind. */
    uint8_t *binds;
    size_t most_constraints; /* that the model may have */
    /* If positive, a further limit on work while the model leaves out some constraint, since none
     * of its selections need then be feasible. */
    double relaxation_work;
} pn_model_call;

/* A program does not suit it if it needs more constraints, or numbers that a model cannot hold. For
 * a whole program it lowers the pool's bound on the way. */
pn_outcome pn_solve_as_model(pn_model_call *call);

/* Records for the result that a constraint has a multiplier. */
void pn_record_price(const pn_program *program, size_t constraint, pn_pool *pool);

#endif
