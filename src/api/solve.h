/* One problem, from the caller's struct to a finished result. Whole numbers go through the pipeline
 * (pipeline.h) once. Doubles and decimals may be rounded there, so they go by way of refinement
 * (refine.h). Linear rules are first upgraded to other options (upgrade.h), if they all can be. */
#ifndef PN_API_SOLVE_H
#define PN_API_SOLVE_H

#include "runtime/lifetime.h"

/* The best selections, or the frontier. Never NULL. If the run reaches a limit, even after its
 * proof, that is written to `stop`. */
pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call, bool frontier,
                             pannier_status *stop);

#endif
