/* Writes a model with linear rules as an integer program (model/program.h).
 *
 * Item j is variable j. If it has several copies and a rule or a group asks whether it is taken, it
 * gets an indicator too: a binary t[j] with  t[j] <= x[j] <= most[j] t[j].
 *
 * To differ from an earlier selection S in at least D items is
 *
 *     sum of (1 - t[j]) over S + sum of t[j] over the rest >= D,
 *
 * which has an entry for every item. Where all selections take equally many items (fixed_count.h),
 * they differ by swaps, and it needs only those of S:
 *
 *     sum of t[j] over S <= |S| - ceil(D / 2). */
#ifndef PN_PRESOLVE_FORMULATION_H
#define PN_PRESOLVE_FORMULATION_H

#include "model/program.h"

/* `earlier` holds the selections to differ from, or is NULL. False if memory runs out or the run
 * halts; end the program either way. */
bool pn_formulate(const pn_model *model, const pn_pool *earlier, pn_program *program);

#endif
