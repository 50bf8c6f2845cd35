/* Splits a node on a total that its linear relaxation leaves fractional, so that each part gets
 * prices of its own.
 *
 * One such total is a count: that of the rules if there is one. Otherwise each item counts as its
 * rank by weight within its group, which for a lone item is 1, so this is the cardinality bound.
 * With several capacities, the copies of an item with a basic edge are another. */
#ifndef PN_SEARCH_BRANCHING_H
#define PN_SEARCH_BRANCHING_H

#include "search/node.h"

/* Start with only the model set. The parts borrow its columns. */
typedef struct pn_brancher {
    const pn_model *c;
    const pn_assignment *preferred; /* as for pn_evaluate_lagrangian */
    int64_t *ranks;
    int64_t *spike; /* n zeros, a 1 and n zeros, so that a column for each item is in it */
    double work;    /* of lagrangian */
} pn_brancher;

/* Sets two new parts if their prices close a fair share of the gap, and else leaves them NULL.
 * False if the run halts. */
bool pn_branch(pn_brancher *splitter, const pn_node *whole, const pn_pool *pool, pn_node *parts[2]);

void pn_brancher_end(pn_brancher *splitter);

#endif
