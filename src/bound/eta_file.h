/* The inverse of a sparse basis B, as a product of elementary matrices, or etas (Dantzig and
 * Orchard-Hays, 1954; Markowitz, 1957). The first are the columns of B's LU factors, and each pivot
 * since then has added one. A basic slack needs none.
 *
 * Each basic variable has the place of the constraint that it was pivoted on, so every vector here
 * has one number for each constraint. */
#ifndef PN_BOUND_ETA_FILE_H
#define PN_BOUND_ETA_FILE_H

#include "bound/scaled_program.h"

/* Applying it is:  t = x[place] / pivot;  x[place] = t;  x[i] -= t entry[i] for its entries. */
typedef struct pn_eta {
    double reciprocal; /* of the pivot */
    size_t first;      /* of its entries */
    uint32_t count, place;
} pn_eta;

typedef struct pn_eta_file {
    const pn_scaled_program *scaled;
    pn_eta *etas;
    pn_real_entry *entries;
    size_t count, entry_count, entry_room;
    size_t factor_count, factor_entries; /* of those, from the last factorisation */
    size_t work;                         /* numbers visited so far */
    /* For factorising. */
    double *column;     /* 0 between uses, like the next two */
    uint8_t *listed;    /* whether a place is among `places` */
    uint64_t *due;      /* a bit for each eta of L that the column needs */
    uint32_t *places;   /* at which the column may not be 0 */
    uint32_t *counts;   /* of each open constraint's entries in columns that are still waiting */
    uint32_t *lower_at; /* the eta of L that was pivoted at each place, or PN_NOTHING */
    uint32_t *singles;  /* open constraints with a count of 1 */
    uint64_t *order;    /* of the waiting columns */
    pn_eta *upper;      /* U's etas, until L's are complete */
} pn_eta_file;

/* Set `scaled` first, and clear the arrays afterwards. */
void pn_list_eta_arrays(pn_eta_file *file, pn_arrays *arrays);

/* Factorises the basis of the variables with a flag, and writes the variable at each place. Where
 * that is singular or too dense, slacks replace some of them, in the flags too. */
void pn_factorise(pn_eta_file *file, uint8_t *is_basic, uint32_t *basics);

/* x becomes B^-1 x. */
void pn_ftran(pn_eta_file *file, double *x);

/* x becomes x B^-1. */
void pn_btran(pn_eta_file *file, double *x);

/* Records a pivot at a place, where `column` is B^-1 times the entering variable's. False if it is
 * time to factorise again instead. */
bool pn_add_pivot(pn_eta_file *file, size_t place, const double *column);

#endif
