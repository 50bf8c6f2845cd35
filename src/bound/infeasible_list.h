/* The places of a basis whose variables are outside their bounds, and the choice of the one to
 * leave.
 *
 * That has the greatest infeasibility^2 / weight, which is the steepest edge rule (Forrest and
 * Goldfarb, 1992). Where thousands are infeasible, it is the best of a window that moves along the
 * list. A place can be postponed, so that it is not chosen until the others are feasible or the
 * postponement ends. */
#ifndef PN_BOUND_INFEASIBLE_LIST_H
#define PN_BOUND_INFEASIBLE_LIST_H

#include "model/model.h"
#include "runtime/arrays.h"

typedef struct pn_infeasible_list {
    size_t m;
    /* For each place. They start as 0. */
    double *squares; /* of its variable's infeasibility */
    double *weights; /* the squared length of its row of the inverse */
    uint8_t *listed;
    /* Every infeasible place is here, and some that no longer are. Those that are postponed are at
     * the back. */
    uint32_t *places;
    size_t count, postponed;
    size_t window, chosen; /* where the next window starts, and where the last choice is */
} pn_infeasible_list;

void pn_place_infeasible_list(pn_arrays *arrays, pn_infeasible_list *list, size_t m);

static inline void pn_set_infeasibility(pn_infeasible_list *list, uint32_t place, double square) {
    list->squares[place] = square;
    if (square > 0 && !list->listed[place]) {
        list->listed[place] = true;
        list->places[list->count++] = place;
    }
}

/* PN_NOTHING if every place that is not postponed is feasible. Adds to the work. */
uint32_t pn_choose_leaving(pn_infeasible_list *list, bool from_all, size_t *work);

/* Straight after that choice. */
void pn_postpone_choice(pn_infeasible_list *list);
void pn_end_postponement(pn_infeasible_list *list);

#endif
