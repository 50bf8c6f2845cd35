/* Solves a sparse triangular system with a unit diagonal, in time that follows the nonzeros of the
 * solution (Gilbert and Peierls, 1988; Hall and McKinnon, 2005).
 *
 * Each place has a rank, and a list of entries at places that come later in the solve's order. In
 * that order,  x[i] -= x[place] entry[i]  for each entry of each place where x is not 0. */
#ifndef PN_BOUND_TRIANGULAR_SOLVE_H
#define PN_BOUND_TRIANGULAR_SOLVE_H

#include "bound/scaled_program.h"
#include "bound/sparse_vector.h"

typedef struct pn_entry_list {
    uint32_t first, count;
} pn_entry_list;

/* What the triangles of one factorisation share. */
typedef struct pn_triangles {
    size_t m;
    uint32_t *ranks, *places; /* of each place, and at each rank */
    pn_real_entry *entries;
    /* The places that a solve has yet to visit: a bit for each step of its order, and a bit for
     * each word of those that is not 0. Both are 0 between solves. */
    uint64_t *due, *due_words;
    size_t work; /* numbers visited so far */
} pn_triangles;

/* All but the entries. */
void pn_place_triangles(pn_arrays *arrays, pn_triangles *triangles, size_t m);

/* `lists` has one for each place, and only a place with entries needs a rank. */
void pn_solve_triangle(pn_triangles *triangles, const pn_entry_list *lists, bool descending,
                       pn_sparse_vector *x);

#endif
