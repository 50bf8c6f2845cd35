/* A row of hulls: the selections from some classes, as in a row of a dynamic program, but united
 * wherever their bases total about the same. It is a layer of a relaxed decision diagram (Andersen,
 * Hadzic, Hooker and Tiedemann, 2007).
 *
 * Every selection that can reach the target is in some state's set, so if no state passes the test
 * of hull.h, none exists. Uniting only weakens that test. Since one hull stands for a whole run of
 * states, the row can be a thousand times shorter than the sparse row. */
#ifndef PN_HULL_ROW_H
#define PN_HULL_ROW_H

#include "structure/hull.h"

typedef struct pn_hull_state {
    pn_hull hull;
    /* These two are monotone, and so delimit the states that a test must try. */
    int64_t least_weight; /* the greatest of direction 0, from this state on */
    int64_t most_value;   /* the greatest of direction 1, up to this state */
} pn_hull_state;

typedef struct pn_hull_row {
    pn_hull_state *states; /* ascending by key; NULL if the row is not known */
    size_t n, room;
} pn_hull_row;

void pn_free_hull_row(pn_run *run, pn_hull_row *row);

/* Sets the states' running maxima. False if memory runs out or the run halts. */
bool pn_index_hull_row(pn_run *run, pn_hull_row *row);

/* Whether some state suffices with `rest`. Adds to `work`. */
bool pn_hull_row_suffices(const pn_hull_row *row, const pn_hull *rest, double *work);

/* Keeps the states that suffice with `rest` and some state of the other row. Takes from `work`.
 * Each block of states has its share of that, and keeps all that it has not reached by then. False,
 * with no row, if memory runs out or the run halts. */
bool pn_filter_hull_row(pn_run *run, pn_hull_row *row, const pn_hull_row *other,
                        const pn_hull *rest, double *work);

#endif
