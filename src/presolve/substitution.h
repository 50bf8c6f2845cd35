/* Turns a model into a 0/1 knapsack under one side of its first constraint, by substitution of
 * variables. The other constraints are dropped, and the groups are relaxed.
 *
 * Each group starts from one assignment, its origin. Each way to leave the origin is a variable t,
 * which adds t (dw, dv) to the weight and the value. A variable with dw < 0 is complemented
 * (Glover, 1965), so that every weight is positive, and one with several copies is split into
 * binary pieces (Martello and Toth, 1990).
 *
 * A selection of the model has at most one variable of each group above 0. The knapsack does not
 * know that, so it is a relaxation, and exact where each group has one variable. If the origins are
 * the Lagrangian optimum, no variable has a positive reduced cost, and the knapsack's linear bound
 * is no more than the model's L(y). So two variables of a group are seldom taken together.
 *
 * A count that must be exactly k can be kept too. Each copy's weight is lifted by M and its value
 * raised by B, with the limit moved by M k. That changes nothing for selections of k copies, so it
 * is a relaxation for any M and B. With B = y M - u, for the multipliers y of the weight and u of
 * the count, reduced costs stay as they are; and if M is large, no other count comes near the
 * bound. */
#ifndef PN_PRESOLVE_SUBSTITUTION_H
#define PN_PRESOLVE_SUBSTITUTION_H

#include "bound/lagrangian.h"

typedef struct pn_substitution {
    const pn_model *model;
    int side;             /* 1 to obey the constraint's high side, -1 its low one */
    bool weight_as_value; /* maximise side * weight, to come as near to that side as possible */
    const pn_lagrangian *lagrangian; /* gives the origins; NULL for the lightest assignments */
    int64_t lift, bonus; /* M and B, for the constraint that follows the capacities; or 0 */
    /* Set by pn_substitute. */
    pn_subproblem knapsack;
    size_t room;          /* for its items */
    int64_t value_offset; /* a selection's value less its value in the knapsack */
} pn_substitution;

/* PN_FOUND; PN_NONE if no selection obeys that side; PN_OPEN if the numbers are too large for the
 * leaf; or a failure. End it whatever the outcome. */
pn_outcome pn_substitute(pn_substitution *substitution);
void pn_substitution_end(pn_substitution *substitution);

/* The groups in which a selection of the knapsack is no assignment of the model. */
typedef struct pn_violation {
    size_t groups;        /* how many */
    uint32_t group, item; /* the first of them, and one of the items in dispute there */
} pn_violation;

/* Sets an assignment for each group from a flag for each item of the knapsack. They are a selection
 * of the model only if no group is violated. */
pn_violation pn_substitute_back(const pn_substitution *substitution, const uint8_t *flags,
                                pn_assignment *selection);

#endif
