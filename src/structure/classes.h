/* Sorts the free items into classes whose weights are alike. */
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
    int64_t resolution; /* totals of bases that are this close are much alike; 0 if none are */
} pn_classes;

/* Each takes a numbered copy of the items, and reorders it. False if there would be too many
 * classes, or they would say nothing new, or the run halts. */
bool pn_classify_by_remainder(pn_run *run, pn_item *items, size_t n, int64_t modulus,
                              pn_classes *classes);
bool pn_classify_by_cluster(pn_run *run, pn_item *items, size_t n, pn_classes *classes);

#endif
