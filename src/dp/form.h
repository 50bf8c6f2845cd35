/* The forms in which a row of the dynamic programming table can be held, behind one interface.
 *
 *   dense rows     a cell for each weight (Bellman, 1957)                      dense_form.c
 *   sparse rows    the undominated states (Nemhauser and Ullmann, 1969)        sparse_form.c
 *   rows of bits   the reachable weights, for a subset sum                     bit_form.c
 *   four rows      two rows for each half (Schroeppel and Shamir, 1981)        four_row_form.c
 *   option rows    states with a count, whose steps take a group of options    option_form.c
 *
 * The first four take 0/1 items, and a sweep can choose between them. It starts with sparse rows,
 * whose cost cannot be foreseen, and turns to the best of the other three once that is clearly
 * faster or smaller. */
#ifndef PN_DP_FORM_H
#define PN_DP_FORM_H

#include "bound/greedy.h"
#include "dp/halves.h"
#include "runtime/taskgroup.h"

#include <math.h>

/* What a sweep is expected to take. Time is counted in sparse states. */
typedef struct pn_cost {
    double states, bytes;
    bool exhaustive; /* it makes every sum, so it beats only rows that nothing prunes */
} pn_cost;

/* Of a form that does not apply. */
#define PN_NO_COST ((pn_cost){.states = INFINITY, .bytes = INFINITY})

/* A subproblem, swept into one row, or into two that are then joined. */
typedef struct pn_sweep {
    pn_run *run;
    size_t row_count;
    /* For option rows. */
    const pn_stage_problem *stages;
    /* For the other forms. The items are sorted by weight. Each fits, and with two rows they do not
     * all fit together. */
    pn_subproblem *sub;
    int64_t greatest_value; /* of any selection that fits */
    /* Optional, so that bounds can drop what cannot reach the target: a copy of the items in the
     * greedy order, each with its place for an id, and their break item. */
    pn_item *by_ratio;
    size_t by_ratio_room;
    pn_break found;
    /* The rest starts as zero. */
    const struct pn_row_form *form;
    void *rows;          /* the form's own */
    pn_taskgroup *group; /* of the two sweeps, while pn_sweep_halves runs */
    double work;         /* of every form that has been tried */
    bool abandoned;      /* it has passed the subproblem's work limit, */
    bool limit_waived;   /* or has passed it, and the limit's test let it go on */
} pn_sweep;

/* A sweep of all the items into a single row, with no bounds. */
static inline pn_sweep pn_single_sweep(pn_subproblem *sub) {
    return (pn_sweep){.run = sub->run, .row_count = 1, .sub = sub, .greatest_value = INT64_MAX};
}

typedef struct pn_row_form {
    pn_technique technique;
    size_t bytes; /* of `rows` */
    /* NULL if only a sweep can tell. */
    pn_cost (*estimate)(const pn_sweep *sweep);
    /* PN_FOUND once the rows are whole; PN_OPEN if it gives way to an alternative form of this
     * cost. If another form may follow, it leaves the items sorted. */
    pn_outcome (*sweep)(pn_sweep *sweep, pn_cost alternative);
    /* Sets the halves' sides, and whether they are exact. PN_NONE if no pair reaches the target. */
    pn_outcome (*join)(pn_sweep *sweep, pn_halves *halves);
    /* Copies states of a single row, ascending, from a place on. Returns how many; 0 at the end. A
     * state may be worth no more than the one before. NULL in forms that make only two rows. */
    size_t (*read)(const pn_sweep *sweep, size_t from, pn_state *states, size_t most);
    void (*release)(pn_sweep *sweep); /* may be NULL */
} pn_row_form;

extern const pn_row_form pn_sparse_form, pn_dense_form, pn_bit_form, pn_four_row_form,
    pn_option_form;

/* Sweeps in this form, or with NULL in the one that turns out best. PN_FOUND, PN_NONE, PN_STOPPED
 * or PN_NO_MEMORY; or PN_OPEN if it passes the subproblem's work limit. */
pn_outcome pn_sweep_rows(pn_sweep *sweep, const pn_row_form *form);

/* After PN_FOUND: joins two rows, or frees any. The join frees them too. */
pn_outcome pn_join_rows(pn_sweep *sweep, pn_halves *halves);
void pn_release_rows(pn_sweep *sweep);

/* pn_rows_may_take, for a sweep of items. A single row is itself the answer, a frontier, so it
 * takes what it needs. */
bool pn_sweep_may_take(const pn_sweep *sweep, double bytes);

/* Whether a sweep of items that will take this much work must be abandoned. */
bool pn_is_too_long(pn_sweep *sweep, double work);

#endif
