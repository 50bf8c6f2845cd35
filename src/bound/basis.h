/* A basis of the linear relaxation. */
#ifndef PN_BOUND_BASIS_H
#define PN_BOUND_BASIS_H

#include "model/model.h"

/* A vertex is PN_NOTHING, twice an item for one copy of it, or that plus 1 for all its copies. */
static inline pn_assignment pn_vertex_assignment(const pn_model *c, size_t group, uint32_t vertex) {
    int64_t copies = vertex == PN_NOTHING ? 0 : vertex % 2 ? pn_most(c, vertex / 2) : 1;
    return pn_assignment_of(group, vertex / 2, copies);
}

typedef struct pn_basic {
    uint32_t group, vertex; /* with PN_NOTHING for a group, the slack of constraint `vertex` */
} pn_basic;

typedef struct pn_basis {
    uint32_t *keys; /* a vertex for each group */
    size_t size;    /* constraints that it has entries for; 0 to start afresh */
    pn_basic basics[PN_MOST_CONSTRAINTS];
    int8_t sides[PN_MOST_CONSTRAINTS]; /* 1 if a constraint is held high, -1 if low, else 0 */
    /* The rest is what the method finds. */
    long double shares[PN_MOST_CONSTRAINTS]; /* how far along each basic edge the optimum is */
    long double multipliers[PN_MOST_CONSTRAINTS];
    long double determinant; /* makes whole numbers of the prices */
    bool infeasible;         /* it found no feasible point, and `ray` may prove that none exists */
    long double ray[PN_MOST_CONSTRAINTS];
} pn_basis;

#endif
