/* One step of a row of hulls: joins each state with a class's options, and unites the results whose
 * keys are close.
 *
 * Option k adds k times the class's base b to a key, which keeps its remainder by b. So, as in the
 * textbook's recursion for a bounded knapsack, keys are laid out on a grid:
 *
 *     line = (key mod b) >> line_shift,        column = floor(key / b) >> column_shift,
 *
 * with shifts for which a cell spans at most the resolution. Each cell that is reached becomes one
 * state. A state's options reach consecutive cells of one line, its *reach*. So sorting the reaches
 * numbers the cells, before any hull is joined and with no hash table. A union is a maximum, so
 * each range of cells is a task of its own, and the row does not depend on how they are cut. */
#ifndef PN_STRUCTURE_HULL_STEP_H
#define PN_STRUCTURE_HULL_STEP_H

#include "structure/hull_row.h"

/* Keeps the joins that suffice with `rest`, which bounds all other classes and includes the
 * capacity's hull. Other rows have `held` bytes of the allowance. Takes from `work`. False, with no
 * row, if that or memory runs out, or the run halts. */
bool pn_grow_hull_row(pn_run *run, const pn_hull_row *from, const pn_class_options *options,
                      const pn_hull *rest, int64_t resolution, size_t held, double *work,
                      pn_hull_row *to);

#endif
