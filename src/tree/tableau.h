/* The linear relaxation of a node of the linear tree: a dense, condensed tableau for the dual
 * simplex method with bounded variables, in floating point. It proposes the factors of a dual
 * proof, a variable to branch on and a selection, and itself prunes nothing. It ignores the groups.
 *
 * The variables are the binary ones, and then the total of each constraint of the scaled system.
 * Each tableau row has a basic variable, and the last has the value. Each column has a nonbasic
 * variable, which is at one of its bounds. If column k's moves d[k] >= 0 away from its bound, then
 *
 *     the variable of tableau row i = level[i] - sum cell[i][k] d[k].
 *
 * So the last tableau row holds the reduced costs, which are never negative. */
#ifndef PN_TREE_TABLEAU_H
#define PN_TREE_TABLEAU_H

#include "tree/dual_proof.h"

typedef struct pn_tableau_row {
    double level, low, high;
    size_t variable;
} pn_tableau_row;

typedef struct pn_tableau {
    const pn_scaled_system *system;
    double *cells;     /* at pn_panel_cell(height, i, k), and 0 past the width */
    uint32_t *columns; /* twice the variable, plus 1 if it is at its upper bound */
    size_t width;      /* fixed variables have no column */
    double unit;       /* what 1 in the scaled system is here; it makes the mean amount about 1 */
    pn_tableau_row rows[PN_MOST_HEIGHT];
} pn_tableau;

typedef enum pn_pivot_result {
    PN_PIVOTED,
    PN_TABLEAU_OPTIMAL,
    PN_TABLEAU_CUT_OFF /* the relaxation seems to be infeasible, or worth less than the cutoff */
} pn_pivot_result;

/* The arrays must have room for all the binary variables, in whole panels. It starts dual feasible,
 * near the basis of the core's multipliers. */
void pn_start_tableau(pn_tableau *tableau, const pn_scaled_system *system);

void pn_copy_tableau(pn_tableau *to, const pn_tableau *from);

/* Takes in the variables that have been fixed. */
void pn_follow_fixings(pn_tableau *tableau, const pn_fixings *fixings);

/* One iteration. If the node seems cut off, it writes the factors that should prove that. */
pn_pivot_result pn_pivot(pn_tableau *tableau, double *factors);

/* The factors that bound the value: the multipliers, and -1 for the value itself. */
void pn_bounding_factors(const pn_tableau *tableau, double *factors);

/* The tableau row of the fractional variable to branch on, or NULL if there is none. The tableau
 * has followed the fixings. */
const pn_tableau_row *pn_choose_fractional(const pn_tableau *tableau);

/* Writes the set of the variables that are taken, or are unfixed and above 1/2. */
void pn_round_tableau(const pn_tableau *tableau, const pn_fixings *fixings, uint64_t *set);

#endif
