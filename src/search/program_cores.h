/* Solves a program from its best selections down, by ever larger cores, as core_solves.h does for a
 * model. A trial cutoff leaves a gap so small that the root's reduced costs fix most variables, and
 * so most constraints can no longer bind. What is left goes to one of three solvers:
 *
 *     tree/diagram_tree.h       for runners-up, if counts cover the variables;
 *     program_to_model.h        if groups absorb all but a few of the constraints that bind;
 *     tree/propagating_tree.h   otherwise. */
#ifndef PN_SEARCH_PROGRAM_CORES_H
#define PN_SEARCH_PROGRAM_CORES_H

#include "search/program_root.h"

/* The root has been relaxed. PN_NONE once the pool is proved, or a failure. */
pn_outcome pn_solve_program_cores(pn_program_root *root);

#endif
