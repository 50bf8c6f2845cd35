/* The linear relaxation of a tree's node, as a dense tableau for the dual simplex method, in
 * floating point. It proposes factors for a certificate, a branch and a selection, and prunes
 * nothing.
 *
 * The variables are the branches, then the total of each constraint. Each line holds a basic one,
 * or last the value, and falls by its cells as the columns' variables move away from their ends. */
#ifndef PN_TREE_TABLEAU_H
#define PN_TREE_TABLEAU_H

#include "tree/dual_proof.h"

typedef struct pn_line {
    double level, low, high;
    size_t variable;
} pn_line;

typedef struct pn_tableau {
    const pn_rows *rows;
    double *cells;     /* laid out as pn_panel_cell says, and 0 past the width */
    uint32_t *columns; /* twice the variable, and 1 more at its high end */
    size_t width;      /* decided branches have no column */
    double unit;       /* of a row's integers */
    pn_line lines[PN_MOST_ROWS];
} pn_tableau;

typedef enum pn_progress {
    PN_PIVOTED,
    PN_SOLVED,
    PN_HOPELESS /* it seems that nothing sought is left */
} pn_progress;

/* The arrays must have room for all branches. Starts near the basis of the core's prices. */
void pn_start_tableau(pn_tableau *t, const pn_rows *rows);

void pn_copy_tableau(pn_tableau *to, const pn_tableau *from);

/* Takes in what has been decided. */
void pn_follow_decisions(pn_tableau *t, const pn_decisions *d);

/* One step of the method. If it is hopeless, the factors should show that. */
pn_progress pn_pivot(pn_tableau *t, double *factors);

/* Those that bound the value. */
void pn_find_factors(const pn_tableau *t, double *factors);

/* The line of the fractional branch that is best decided next, or NULL. It has followed the
 * decisions. */
const pn_line *pn_choose_line(const pn_tableau *t);

/* The decisions, and the open branches that the relaxation takes. */
void pn_round_tableau(const pn_tableau *t, const pn_decisions *d, uint64_t *set);

#endif
