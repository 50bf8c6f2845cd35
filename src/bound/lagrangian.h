/* The Lagrangian bound, in integers. At prices on the constraints each pick has a profit, and falls
 * short of its group's best by its reduced cost. Times the scale, a selection is worth the bound
 * less those costs, and less the price of whatever it leaves unused. */
#ifndef PN_BOUND_LAGRANGIAN_H
#define PN_BOUND_LAGRANGIAN_H

#include "bound/basis.h"

typedef struct pn_lagrangian {
    pn_wide scale, multipliers[PN_MOST_CONSTRAINTS]; /* a positive price holds a constraint high */
    pn_wide bound;                                   /* times the scale */
    /* A selection from which all others are counted as changes. It need not be feasible. */
    pn_assignment *base;
    int64_t value;
    pn_wide totals[PN_MOST_CONSTRAINTS];
    pn_wide base_cost;     /* usually 0. Changes cost what they add to it, but never less than 0. */
    uint32_t *least_costs; /* for each group: twice the grade of its cheapest change, and 1 more if
                         that makes it heavier */
} pn_lagrangian;

enum { PN_GRADE_BITS = 23 };

/* A short, rounded form of a cost that keeps the order. 0 is left for the groups with an edge. */
static inline uint32_t pn_grade(pn_wide cost) {
    int dropped = (int)pn_max(pn_bit_length(cost) - PN_GRADE_BITS, 0);
    return 1 + ((uint32_t)dropped << PN_GRADE_BITS) + (uint32_t)(cost >> dropped);
}

/* The least cost with a grade. */
static inline pn_wide pn_cost_of_grade(uint32_t grade) {
    grade -= grade > 0;
    return (pn_wide)(grade & ((1U << PN_GRADE_BITS) - 1)) << (grade >> PN_GRADE_BITS);
}

/* Of one copy. */
static inline pn_wide pn_profit(const pn_model *c, const pn_lagrangian *p, size_t item) {
    pn_wide profit = p->scale * c->values[item];
    for (size_t r = 0; r < c->constraint_count; r++)
        profit -= p->multipliers[r] * pn_amount(c->constraints[r].amounts, item);
    return profit;
}

/* Whether enough capacities have a price that a tree's nodes are best given their own prices. */
static inline bool pn_many_capacities_bind(const pn_model *c, const pn_lagrangian *p) {
    size_t count = 0;
    for (size_t r = 0; r < c->capacities; r++)
        count += p->multipliers[r] != 0;
    return c->capacities > 1 && count >= pn_tuning.linear_capacities;
}

/* The base is `preferred` if that is given, and else the basis, rounded. The
 * arrays must have a place for each group. PN_OPEN; PN_NONE if no selection exists; PN_STOPPED. */
pn_outcome pn_evaluate_lagrangian(const pn_model *c, const pn_basis *basis,
                                  const pn_assignment *preferred, pn_lagrangian *lagrangian);

#endif
