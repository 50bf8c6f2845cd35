/* The state of a model's search: its open nodes, and what the methods share.
 *
 * Methods take turns by counted work, never by time. The clock is `work`, which only linear
 * relaxations and core solves advance. Every other method says at what reading it is next due. */
#ifndef PN_SEARCH_OPEN_NODES_H
#define PN_SEARCH_OPEN_NODES_H

#include "model/pool.h"
#include "search/branching_columns.h"
#include "search/node.h"

/* What one turn of descents.h leaves for the next. */
typedef struct pn_descent_history {
    double due;
    size_t descents, idle_turns; /* so far, and the turns since one found anything */
    double loss_share;           /* of the rounding loss, that a typical selection aims within */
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
    double work;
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

/* Makes the root the one open node. False if memory runs out. */
bool pn_open_root(pn_search *search);

/* Closes the nodes whose bound is below the cutoff, and lowers the pool's bound to
 *     max(bounds of all nodes, open or closed).
 * Returns the open node of the greatest bound, which of equal ones is the last made; or NULL. Once
 * half of the room for nodes is taken, it returns the last made, so the search goes depth first. */
pn_node *pn_select_node(pn_search *search);

/* Core solves finish most degenerate nodes within a few milliseconds, so nothing is done about one
 * before that. */
static inline bool pn_is_impatient(const pn_search *search) {
    return search->work >= search->second_turn;
}

/* Whether there is room for two more nodes. */
bool pn_may_branch(const pn_search *search);

/* Puts two children in the place of an open node. If the branching is a speculation, that node
 * becomes their fallback, unless it has one. False, with the children released, if memory runs out.
 */
bool pn_replace_node(pn_search *search, pn_node *node, pn_node *const children[2],
                     bool speculation);

/* Makes room for `selection`. False if memory runs out. */
bool pn_reserve_selection(pn_search *search);

void pn_search_end(pn_search *search);

#endif
