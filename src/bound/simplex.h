/* Proposes prices for the constraints: a dual simplex method on the linear relaxation, in floating
 * point. Nothing here prunes, and any prices give a true bound.
 *
 * Each group has a key, which it takes unless a basic edge leads from there to another vertex
 * (Dantzig and Van Slyke's generalised upper bounds), so a basis has one entry for each constraint.
 */
#ifndef PN_BOUND_SIMPLEX_H
#define PN_BOUND_SIMPLEX_H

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
    bool blocked;            /* it found no feasible point, and `ray` may prove that none exists */
    long double ray[PN_MOST_CONSTRAINTS];
} pn_basis;

/* A basis of the same items under fewer or looser constraints is a good start. Adds to the work.
 * False if memory runs out or the run halts. */
bool pn_run_simplex(const pn_model *c, pn_basis *basis, double *work);

/* A row of factors on the constraints for each entry. False if the basis is singular. */
bool pn_invert_basis(const pn_model *c, const pn_basis *basis,
                     long double inverse[][PN_MOST_CONSTRAINTS]);

#endif
