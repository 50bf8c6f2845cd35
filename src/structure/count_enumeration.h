/* Lists the most promising ways to take so many items of each class. */
#ifndef PN_STRUCTURE_COUNT_ENUMERATION_H
#define PN_STRUCTURE_COUNT_ENUMERATION_H

#include "structure/hull_row.h"

typedef struct pn_enumeration {
    const pn_subproblem *sub;
    const pn_classes *classes;
    pn_hull_multipliers pricing;
    pn_hull *hulls; /* of all the options */
    struct pn_level *levels;
} pn_enumeration;

/* False if the numbers are too large, memory runs out or the run halts. End it either way. */
bool pn_enumeration_begin(pn_enumeration *census, const pn_subproblem *sub,
                          const pn_classes *classes, const pn_real_multipliers *ratios);
void pn_enumeration_end(pn_enumeration *census);

/* Prepares to list what can reach the target, with as many rows of hulls as `work` allows. Takes
 * from that. False if that was too little for them all. */
bool pn_enumeration_prepare(pn_enumeration *census, int64_t target, double *work);

/* A bound on what can reach that target, which is at least the target less 1. */
int64_t pn_enumeration_bound(const pn_enumeration *census, int64_t target);

typedef struct pn_counts {
    int64_t bound; /* on the selections with these counts */
    double leeway; /* how far they are from the lightest and the dearest of those */
    uint32_t *counts;
} pn_counts;

/* Whether a selection with these counts could reach the target, going by this census's prices. */
bool pn_enumeration_allows(const pn_enumeration *census, const pn_counts *counts, int64_t target);

typedef struct pn_count_list {
    pn_counts *entries; /* twice `most`, each with room for the counts */
    size_t n, most;
    int64_t floor; /* in: a target no less than the aim; out: all counts left out are bounded below
                      it */
    bool complete; /* false if the work ran out or the run halted; the floor then means nothing */
} pn_count_list;

/* The best first. Takes from `work`. */
void pn_enumeration_list(const pn_enumeration *census, pn_count_list *list, double *work);

#endif
