/* The inverse of a sparse basis B in product form (Dantzig and Orchard-Hays, 1954): the factors of
 * an earlier basis, and an elementary matrix, or eta, for each pivot since. */
#ifndef PN_BOUND_ETA_FILE_H
#define PN_BOUND_ETA_FILE_H

#include "bound/lu_factors.h"

/* Applying it is:  t = x[place] / pivot;  x[place] = t;  x[i] -= t entry[i] for its entries. */
typedef struct pn_eta {
    double reciprocal; /* of the pivot */
    pn_entry_list list;
    uint32_t place;
} pn_eta;

typedef struct pn_eta_file {
    pn_lu_factors factors;
    pn_eta *etas;
    pn_real_entry *entries;
    size_t count, room, entry_count, entry_room;
} pn_eta_file;

/* As pn_place_lu_factors. */
void pn_place_eta_file(pn_arrays *arrays, pn_eta_file *file);

/* Empties the file, and factorises as pn_factorise does. */
void pn_reinvert(pn_eta_file *file, uint8_t *is_basic, uint32_t *basics);

/* x becomes B^-1 x, and x B^-1. */
void pn_ftran(pn_eta_file *file, pn_sparse_vector *x);
void pn_btran(pn_eta_file *file, pn_sparse_vector *x);

/* Records a pivot at a place, where `column` is B^-1 times the entering variable's. False if it is
 * time to reinvert instead. */
bool pn_add_pivot(pn_eta_file *file, uint32_t place, const pn_sparse_vector *column);

#endif
