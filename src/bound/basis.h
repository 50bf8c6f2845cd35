/* A basis of a model's linear relaxation, with generalised upper bounds (Dantzig and Van Slyke,
 * 1967).
 *
 * The relaxation lets each group take a convex combination of its vertices: nothing, one copy of an
 * item, or all its copies. Each group has a key vertex, which it takes unless a basic edge leads
 * from there towards another. The groups then need no constraints of their own, and a basis has
 * only one variable for each of the model's constraints: an edge, or a slack. The solution is
 *
 *     x = sum over the groups of key + sum over the basic edges p of shares[p] (vertex - key). */
#ifndef PN_BOUND_BASIS_H
#define PN_BOUND_BASIS_H

#include "model/model.h"

/* A vertex is PN_NOTHING, 2 j for one copy of item j, or 2 j + 1 for all its copies. */
static inline pn_assignment pn_vertex_assignment(const pn_model *model, size_t group,
                                                 uint32_t vertex) {
    bool taken = vertex != PN_NOTHING;
    int64_t copies = model->most && taken && vertex % 2 ? model->most[vertex / 2] : taken;
    return pn_assignment_of(group, vertex / 2, copies);
}

/* A variable: the edge from a group's key to a vertex or, if the group is PN_NOTHING, the slack of
 * constraint number `vertex`. */
typedef struct pn_basic {
    uint32_t group, vertex;
} pn_basic;

static inline bool pn_is_edge(pn_basic variable) { return variable.group != PN_NOTHING; }

/* An edge to a vertex that branching has since forbidden can stay basic, with no share. */
static inline bool pn_is_open_edge(const pn_model *model, pn_basic variable) {
    return pn_is_edge(variable) &&
           pn_is_allowed(model, pn_vertex_assignment(model, variable.group, variable.vertex));
}

typedef struct pn_basis {
    uint32_t *keys; /* a vertex for each group */
    size_t size;    /* constraints that it has variables for; 0 to start afresh */
    pn_basic basics[PN_MOST_CONSTRAINTS];
    /* 1 if a constraint is held at high[i], -1 if at low[i], and 0 if its slack is basic. */
    int8_t sides[PN_MOST_CONSTRAINTS];

    size_t doubtful_keys; /* while it is being sifted, how many may yet change; else 0 */

    /* The rest is what the simplex method finds. */
    long double shares[PN_MOST_CONSTRAINTS]; /* the value of each basic variable */
    long double multipliers[PN_MOST_CONSTRAINTS];
    long double determinant; /* |det B|. By Cramer's rule, y |det B| is a vector of integers. */
    bool infeasible;         /* it found no feasible point, and `ray` may prove that none exists */
    long double ray[PN_MOST_CONSTRAINTS]; /* a direction in which L(y) falls without end */
} pn_basis;

#endif
