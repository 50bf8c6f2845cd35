/* Partitions the free items into classes, for counts.h: by the remainder of their weights, or into
 * clusters of nearly equal weight.
 *
 * Each class has a base, and each weight is its class's base plus a multiple of one number, the
 * lattice. So the number of items taken from each class fixes the total weight modulo the lattice,
 * and with clusters it fixes that total nearly. Any partition is sound. */
#ifndef PN_CLASSES_H
#define PN_CLASSES_H

#include "model/subproblem.h"

enum { PN_MOST_CLASSES = 256 };

typedef struct pn_class {
    pn_item *items; /* sorted by weight, with their places for ids */
    size_t n;
    int64_t base; /* the weight of a middling member */
} pn_class;

/* The first class holds the items that are not counted, and may be empty. Its base is 0. */
typedef struct pn_classes {
    pn_class list[PN_MOST_CLASSES];
    size_t count;
    int64_t lattice;    /* divides each weight less its class's base */
    int64_t resolution; /* rows unite totals of bases this close; 0 for no rows */
} pn_classes;

/* Each takes a numbered copy of the items, and reorders it. False if there would be too many
 * classes, or they would say nothing new, or the run halts. */
bool pn_classify_by_remainder(pn_run *run, pn_item *items, size_t n, int64_t modulus,
                              pn_classes *classes);
bool pn_classify_by_cluster(pn_run *run, pn_item *items, size_t n, pn_classes *classes);

#endif
