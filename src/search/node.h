/* A node of the branch-and-bound tree: a parent, a change to its bounds, dual multipliers, and an
 * upper bound on the selections that are left. It also keeps what each method has learnt there. */
#ifndef PN_SEARCH_NODE_H
#define PN_SEARCH_NODE_H

#include "bound/lagrangian.h"
#include "model/pool.h"
#include "presolve/substitution.h"

/* What a node adds to its parent. */
typedef struct pn_bound_change {
    enum {
        PN_LIMIT_TOTAL, /* put `constraint` at `place`, which may be one past the parent's last */
        PN_TAKE_ITEM,   /* take `item`, and so no other item of `group` */
        PN_LEAVE_ITEM,  /* do not take `item` */
    } kind;
    pn_constraint constraint;
    size_t place;
    uint32_t group, item;
} pn_bound_change;

/* The node's sequence of core solves; see core_solves.h. */
typedef struct pn_trial_cutoffs {
    pn_wide top;            /* the node's bound before the first of them */
    pn_wide drop;           /* top less the next trial cutoff; negative before the first */
    double growth;          /* of the drop, from one to the next */
    double work_limit;      /* of the next one */
    double last_work, work; /* of the last one that ended, and of all */
    double bits,
        last_bits;      /* the entropy of the latest, and of the last that ended; 0 if unknown */
    bool out_of_memory; /* some row has had too little */
} pn_trial_cutoffs;

/* The node's calls to the leaf; see knapsack_relaxation.h. The two `due` are amounts of the
 * search's work, or INFINITY once no more can be learnt. */
typedef struct pn_leaf_calls {
    double relaxation_due, subset_sum_due;
    pn_violation violation; /* by the last selection that a finished call gave */
    bool needs_ample_lift; /* since one such selection missed an exact count; see model_to_leaf.h */
} pn_leaf_calls;

typedef struct pn_node {
    struct pn_node *parent;
    /* The node whose knapsack relaxation the leaf solves on its behalf: itself, or an ancestor.
     * What the leaf proves there holds for all of that node's descendants. */
    struct pn_node *relaxation_owner;
    /* An ancestor that has branched on speculation, and goes on with its own core solves; or NULL.
     * A node that is such an ancestor points to itself. */
    struct pn_node *fallback;
    size_t references; /* its children, which borrow its arrays, and its owner */
    size_t *living;    /* the count of the search's nodes, which includes it */
    pn_model model;    /* the parent's, with the change */
    int64_t *most;     /* the model's arrays, if the change gave it its own */
    uint8_t *exactly_one;
    uint32_t changed_group; /* in those arrays */
    bool relaxed;           /* its linear relaxation has been solved, which sets the next three */
    pn_basis basis;
    pn_lagrangian lagrangian;
    pn_wide linear_bound; /* floor(L(y)) */
    pn_wide bound;        /* on its selections that have not been offered to the pool */
    pn_trial_cutoffs cores;
    pn_leaf_calls leaf;
    /* Strong branching and count branching are next tried when `cores.work` reaches these. */
    double core_work_to_branch, core_work_to_split_count;
    double descendants_work; /* for a fallback */
} pn_node;

/* Its bound is the greatest value that the groups allow. NULL if memory runs out. */
pn_node *pn_root_node(const pn_model *model, size_t *living);

/* Solves the node's linear relaxation, lowers its bound, and adds the work. `preferred` is as for
 * pn_evaluate_lagrangian. False if memory runs out or the run halts. */
bool pn_relax_node(pn_node *node, const pn_assignment *preferred, double *work);

/* A child, which has been relaxed. NULL if that fails. */
pn_node *pn_child_node(pn_node *parent, const pn_bound_change *change,
                       const pn_assignment *preferred, double *work);

/* The owner lets go of a node, or of NULL. What its children borrow lasts as long as they do. */
void pn_release_node(pn_node *node);

/* Records that none of its selections outside the pool is worth more than `bound`. */
void pn_limit_node(pn_node *node, pn_wide bound);

#endif
