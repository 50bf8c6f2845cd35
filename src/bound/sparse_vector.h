/* A vector in floating point that lists its nonzero places, so that work on it follows their number
 * and not its length. */
#ifndef PN_BOUND_SPARSE_VECTOR_H
#define PN_BOUND_SPARSE_VECTOR_H

#include "runtime/arrays.h"

/* A lesser size is taken for 0. */
#define PN_TINY 1e-14

/* A place is listed if and only if its value is not 0. It starts with all values 0. */
typedef struct pn_sparse_vector {
    double *values;
    uint32_t *places;
    size_t count;
} pn_sparse_vector;

static inline void pn_place_vector(pn_arrays *arrays, pn_sparse_vector *vector, size_t length) {
    PN_PLACE(arrays, vector->values, length);
    PN_PLACE(arrays, vector->places, length + 1); /* pn_add_at writes one past those listed */
}

/* For a place that is listed. A 0 is left a little off, so that the place is not listed again. */
static inline void pn_set_listed(pn_sparse_vector *vector, uint32_t place, double value) {
    vector->values[place] = value == 0 ? PN_TINY * PN_TINY : value;
}

/* Returns whether the place is new. */
static inline bool pn_add_at(pn_sparse_vector *vector, uint32_t place, double amount) {
    double held = vector->values[place];
    pn_set_listed(vector, place, held + amount);
    vector->places[vector->count] = place;
    vector->count += held == 0;
    return held == 0;
}

static inline void pn_clear_vector(pn_sparse_vector *vector) {
    for (size_t k = 0; k < vector->count; k++)
        vector->values[vector->places[k]] = 0;
    vector->count = 0;
}

#endif
