/* Pseudocosts (Benichou and others, 1971): for each variable and direction, the mean loss of bound
 * for each unit that branching has moved it. The variable to branch on is the one with the greatest
 * product of its two estimated losses (Achterberg, 2007), times its weight in the constraints that
 * are active. That weight tells the variables apart before any loss has been measured. */
#ifndef PN_TREE_PSEUDOCOSTS_H
#define PN_TREE_PSEUDOCOSTS_H

#include "bound/sparse_simplex.h"
#include "presolve/propagation.h"

typedef struct pn_pseudocost {
    float total, count;
} pn_pseudocost;

/* Index 0 is downward and 1 upward. */
typedef struct pn_loss_table {
    pn_pseudocost (*variables)[2];
    pn_pseudocost all[2];
} pn_loss_table;

/* A worker's. It reads what all have measured in earlier rounds, and what it has in this one. */
typedef struct pn_pseudocosts {
    pn_loss_table *shared, own;
    uint32_t *measured; /* the variables that have something in `own` */
    size_t measured_count;
} pn_pseudocosts;

/* Between rounds: moves the worker's own measurements to the shared ones. */
void pn_share_losses(pn_pseudocosts *costs);

void pn_record_loss(pn_pseudocosts *costs, size_t variable, bool up, double loss_per_unit);

/* PN_NOTHING if no variable that is free has a fractional level. */
uint32_t pn_choose_by_pseudocosts(const pn_pseudocosts *costs, const pn_sparse_simplex *simplex,
                                  const pn_domain *domain);

#endif
