/* Tells whether every selection of a model takes equally many items: because an equation counts
 * them all, or because equations count disjoint sets that cover them, as a squad has so many of
 * each position. */
#ifndef PN_PRESOLVE_FIXED_COUNT_H
#define PN_PRESOLVE_FIXED_COUNT_H

#include "model/model.h"

/* It may miss that they do. False if memory runs out or the run halts. */
bool pn_find_fixed_count(const pn_model *model, bool *is_fixed);

#endif
