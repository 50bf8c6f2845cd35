/* A row of hulls: the selections from some classes, united where their bases total about the same.
 * It is a relaxed decision diagram's layer, a thousand times shorter than the sparse row. */
#ifndef PN_HULL_ROW_H
#define PN_HULL_ROW_H

#include "structure/hull.h"

typedef struct pn_hull_state {
    pn_hull hull;
    int64_t lightest, dearest; /* lane 0's greatest from here on, and lane 1's up to here */
} pn_hull_state;

typedef struct pn_hull_row {
    pn_hull_state *states; /* ascending by key; NULL if the row is not known */
    size_t n, room;
} pn_hull_row;

/* Joins a row with a class's options, and keeps what suffices with `rest`. Takes from `work`.
 * False, with no row, if that or memory runs out, or the run halts. */
bool pn_grow_hull_row(pn_run *run, const pn_hull_row *from, const pn_options *options,
                      const pn_hull *rest, int64_t resolution, double *work, pn_hull_row *to);

/* Whether some state suffices with `rest`. Adds to `work`. */
bool pn_hull_row_suffices(const pn_hull_row *row, const pn_hull *rest, double *work);

/* Keeps the states that suffice with `rest` and some state of the other row. Takes from `work`, and
 * keeps all that it has not reached if that runs out or the run halts. */
void pn_filter_hull_row(pn_run *run, pn_hull_row *row, const pn_hull_row *other,
                        const pn_hull *rest, double *work);

#endif
