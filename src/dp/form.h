/* The forms of row, behind one interface, and the choice between them. */
#ifndef PN_DP_FORM_H
#define PN_DP_FORM_H

#include "bound/greedy.h"
#include "model/subproblem.h"
#include "runtime/stats.h"

#include <math.h>

/* Time is counted in sparse states. */
typedef struct pn_cost {
    double states, bytes;
    bool exhaustive; /* it makes every sum, so it beats only rows that nothing prunes */
} pn_cost;

/* Of a form that does not apply. */
#define PN_NO_COST ((pn_cost){INFINITY, INFINITY})

/* A subproblem's items, swept into one row, or into two that are then joined. */
typedef struct pn_sweep {
    pn_subproblem *sub; /* sorted by weight; each item fits, and with two rows not all together */
    size_t row_count;
    int64_t greatest_value; /* of any selection that fits */
    /* Optional, so that bounds can drop what cannot reach the target: a copy of the items in the
     * greedy order, each with its place for an id, and their break. */
    pn_item *by_ratio;
    size_t by_ratio_room;
    pn_break found;
    /* The rest starts as zero. */
    const struct pn_row_form *form;
    void *rows;              /* the form's own */
    double work;             /* of every attempt */
    bool patient, abandoned; /* what the subproblem's patience has been found to be */
} pn_sweep;

/* Two subproblems whose best selections, with any items fixed on the way, are the whole's best. */
typedef struct pn_halves {
    pn_subproblem sides[2];
    bool exact; /* each one's target is its optimum */
} pn_halves;

typedef struct pn_row_form {
    pn_technique technique;
    size_t bytes; /* of `rows` */
    /* NULL if only a sweep can tell. */
    pn_cost (*estimate)(const pn_sweep *sweep);
    /* PN_FOUND once the rows are whole; PN_OPEN if it gives way to a rival form of this cost. If
     * another form may follow, it leaves the items sorted. */
    pn_outcome (*sweep)(pn_sweep *sweep, pn_cost rival);
    pn_outcome (*join)(pn_sweep *sweep, pn_halves *halves);
    /* Copies states of a single row, ascending, from a place on. Returns how many; 0 at the end. A
     * state may be worth no more than the one before. NULL in forms that make only two. */
    size_t (*read)(const pn_sweep *sweep, size_t from, pn_state *states, size_t most);
    void (*release)(pn_sweep *sweep); /* may be NULL */
} pn_row_form;

extern const pn_row_form pn_sparse_form, pn_dense_form, pn_bit_form, pn_four_row_form;

/* Deals the items out in turn, so that both halves stay sorted and take equally long. False if
 * memory runs out or the run halts. */
bool pn_deal(pn_subproblem *sub);

/* Those halves, each with its capacity and its optimum. */
void pn_share_dealt(const pn_subproblem *sub, pn_state left, pn_state right, double budget,
                    pn_halves *halves);

/* Sweeps in this form, or with NULL in the one that turns out best: PN_FOUND, PN_NONE, PN_STOPPED
 * or PN_NO_MEMORY, or PN_OPEN if it runs out of patience. */
pn_outcome pn_sweep_rows(pn_sweep *sweep, const pn_row_form *form);

/* Whether a sweep that will take this much work must be given up. */
bool pn_is_too_long(pn_sweep *sweep, double work);

/* After PN_FOUND: joins two rows, or frees any. The join frees them too. */
pn_outcome pn_join_rows(pn_sweep *sweep, pn_halves *halves);
void pn_release_rows(pn_sweep *sweep);

#endif
