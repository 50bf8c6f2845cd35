/* One call to the 0/1 leaf on a model, by way of presolve/substitution.h. */
#ifndef PN_SEARCH_MODEL_TO_LEAF_H
#define PN_SEARCH_MODEL_TO_LEAF_H

#include "model/leaf_call.h"
#include "search/open_nodes.h"

typedef struct pn_leaf_answer {
    pn_outcome outcome; /* PN_OPEN if more work could learn more, PN_NONE if not; or a failure */
    pn_wide bound;      /* in the substitution's values */
    bool obeys_groups;  /* the leaf found a selection, and it violates no group, */
    bool miscounted;    /* but it does not have the count that was lifted */
    pn_violation violation;
} pn_leaf_answer;

/* Writes the leaf's selection to the search's own, and offers it to the pool unless it violates a
 * group. The call has its limits set, with the cutoff and the ceiling in the substitution's values.
 */
pn_leaf_answer pn_call_leaf(pn_search *search, pn_substitution *substitution, pn_leaf_call *call,
                            pn_leaf_solver *solve_leaf);

/* Sets the lift and the bonus for a node with an exact count, from its multipliers. The lift is a
 * third more than the widest group's weight, which is usually enough and keeps the leaf's numbers
 * small. An ample one is that much more than any total. */
void pn_choose_lift(const pn_node *node, bool ample, pn_substitution *substitution);

#endif
