/* Presolve for a model with linear rules: writes it as a program, and then propagates bounds and
 * aggregates variables, in a few rounds. Each takes time and memory in proportion to the entries.
 */
#ifndef PN_PRESOLVE_PROGRAM_PRESOLVE_H
#define PN_PRESOLVE_PROGRAM_PRESOLVE_H

#include "model/program.h"

/* `earlier` is as for pn_formulate. With `dual`, only one best selection need be kept. PN_OPEN;
 * PN_NONE if there is no selection; or a failure. End the program whatever the outcome. */
pn_outcome pn_presolve_program(const pn_model *model, const pn_pool *earlier, bool dual,
                               pn_program *program);

/* The same for a program that there is already, which it replaces. */
pn_outcome pn_reduce_program(pn_program *program, bool dual);

#endif
