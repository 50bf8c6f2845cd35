/* What the methods of a model's search share.
 *
 * They take turns by counted work, never by time. The clock is `work`, which linear relaxations and
 * core solves advance, with their entropy. Strong branching's relaxations count only at a node that
 * is wide open (degeneracy.h). Every other method says at what reading it is next due. */
#ifndef PN_SEARCH_SEARCH_STATE_H
#define PN_SEARCH_SEARCH_STATE_H

#include "model/pool.h"
#include "search/branching_columns.h"
#include "search/node.h"

/* What one turn of descent_turns.h leaves for the next. */
typedef struct pn_descent_history {
    double due;
    size_t descents, idle_turns; /* so far, and the turns since one found anything */
    double loss_share;           /* of the rounding loss, that a typical selection may lose */
} pn_descent_history;

/* See greedy_turns.h. */
typedef struct pn_greedy_turns {
    double due, urgent_due; /* the second holds while there is no selection */
    bool has_repaired;      /* some node's base */
    pn_assignment *kept; /* for a stop: a feasible selection that the pool has not seen, or NULL */
    pn_wide kept_value;
} pn_greedy_turns;

typedef struct pn_search {
    const pn_model *model;
    pn_pool *pool;
    pn_greedy_turns greedy;
    pn_node *root;  /* an ancestor of each open node, and so alive while there is one */
    pn_node **open; /* oldest first; it is &root until the first branching */
    size_t open_count;
    size_t living;        /* the open nodes and their ancestors */
    pn_wide closed_bound; /* the greatest bound of the nodes that the cutoff has closed */
    bool plain_solved;    /* the leaf has had the whole model */
    double work, work_limit;
    double first_turn;                /* the work at which most methods are first due */
    double second_turn;               /* and that at which those for degenerate nodes are */
    double leaf_work;                 /* of the calls to the leaf that have finished */
    double fewest_due, annealing_due; /* these two work on the whole model */
    double lattice_due, restriction_due, partition_due;
    unsigned lattice_turns; /* so far */
    pn_descent_history descents;
    pn_assignment *selection; /* room for one; NULL until it is needed */
    const pn_assignment
        *preferred; /* `selection` if it holds the optimum and K > 1: the base for new nodes */
    pn_branching_columns columns; /* which nodes' constraints borrow */
} pn_search;

/* Core solves finish most degenerate nodes within a few milliseconds, so nothing is done about one
 * before that. */
static inline bool pn_is_past_second_turn(const pn_search *search) {
    return search->work >= search->second_turn;
}

#endif
