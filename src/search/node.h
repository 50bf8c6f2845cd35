/* The selections within some constraints, with their own prices, searched from the best down: each
 * core solve aims at a lower value than the last, until the pool is full of better ones. */
#ifndef PN_SEARCH_NODE_H
#define PN_SEARCH_NODE_H

#include "presolve/core_solve.h"

typedef struct pn_node {
    pn_model c;
    pn_basis basis;
    pn_lagrangian lagrangian;
    pn_wide linear;     /* the relaxation's bound */
    pn_wide bound;      /* on what it has not offered */
    pn_wide top, depth; /* its first bound, and how far below that the next core solve aims */
    double work_limit;  /* of that core solve */
    double last_work, growth;
    double work;       /* of its core solves */
    double split_work; /* at which it may be split */
} pn_node;

/* Prices the model, starting from a parent's basis if there is one. `preferred` is as for
 * pn_evaluate_lagrangian. NULL if memory runs out or the run halts. */
pn_node *pn_node_new(const pn_model *c, const pn_node *parent, const pn_assignment *preferred,
                     double *work);

/* Accepts NULL. */
void pn_node_free(pn_node *node);

/* For a bound that comes from elsewhere. */
void pn_limit_node(pn_node *node, pn_wide bound);

/* A tighter bound can come with costs that all tie, which prune nothing. The parent's prices then
 * serve better, and the bound stays. It is unusable if the run halts. */
void pn_take_sharper_multipliers(pn_node *node, const pn_node *parent,
                                 const pn_assignment *preferred);

/* Of its next core solve. */
pn_wide pn_node_trial_cutoff(const pn_node *node, const pn_pool *pool);

/* One core solve, for a pool with the node's base. If its core is whole, it may go on for
 * as long as `extended_limit`. PN_OPEN, or a failure. */
pn_outcome pn_explore(pn_node *node, pn_pool *pool, double extended_limit, double *work);

#endif
