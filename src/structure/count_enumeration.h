/* Bounds count vectors, which say how many items to take of each class, for count_list.h.
 *
 * The hull of a count vector is the sum of its options' hulls, and its bound is the least
 * h(y) + y W over the directions (hull.h). What the later classes can add to a partial vector is
 * bounded by their row of hulls (hull_row.h) or, where that would take too long, by one hull of
 * them all. */
#ifndef PN_STRUCTURE_COUNT_ENUMERATION_H
#define PN_STRUCTURE_COUNT_ENUMERATION_H

#include "structure/hull_row.h"

/* One class. */
typedef struct pn_level {
    pn_class_options options;
    pn_hull earlier, later; /* of all the classes before it, and after it */
    pn_hull_row front, row; /* of it and those before it; of those after it */
} pn_level;

typedef struct pn_enumeration {
    const pn_subproblem *sub;
    const pn_classes *classes;
    pn_hull_multipliers multipliers;
    pn_hull *hulls; /* of all the options */
    pn_level *levels;
} pn_enumeration;

/* False if the numbers are too large, memory runs out or the run halts. End it either way. */
bool pn_enumeration_begin(pn_enumeration *enumeration, const pn_subproblem *sub,
                          const pn_classes *classes, const pn_real_multipliers *real);
void pn_enumeration_end(pn_enumeration *enumeration);

/* Prepares to list what can reach the target, with as many rows of hulls as `work` allows. Takes
 * from that. False if that was too little for them all. */
bool pn_enumeration_prepare(pn_enumeration *enumeration, int64_t target, double *work);

/* A bound on what can reach that target, which is at least the target less 1. */
int64_t pn_enumeration_bound(const pn_enumeration *enumeration, int64_t target);

typedef struct pn_counts {
    int64_t bound; /* on the selections with these counts */
    double leeway; /* breaks ties: the more, the more selections are near the bound */
    uint32_t *counts;
} pn_counts;

/* Whether a selection with these counts could reach the target, going by this enumeration's
 * multipliers. */
bool pn_enumeration_allows(const pn_enumeration *enumeration, const uint32_t *counts,
                           int64_t target);

#endif
