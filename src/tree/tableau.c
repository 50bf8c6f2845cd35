/* Pivots, with the bound-flipping ratio test, and the choice of a variable to branch on. */
#include "tree/tableau.h"

#include <math.h>
#include <string.h>

static const double FEASIBILITY_TOLERANCE = 1e-6; /* a variable this near a bound is at it */
static const double ZERO_TOLERANCE = 1e-9;        /* a smaller cell counts as 0 */

/* A dual proof's rounding may hide this share of the values' size, so a node is only called cut off
 * once it is that far below the cutoff. */
static const double PROOF_PRECISION = 0x1p-23;

enum { MOST_SWITCHES = 32 /* of bounds, in one iteration */ };

static inline size_t height_of(const pn_tableau *tableau) { return tableau->system->height; }

static inline size_t binary_count(const pn_tableau *tableau) {
    return tableau->system->binaries->count;
}

static inline size_t variable_at(const pn_tableau *tableau, size_t k) {
    return tableau->columns[k] / 2;
}

static inline bool is_at_upper(const pn_tableau *tableau, size_t k) {
    return tableau->columns[k] % 2;
}

/* Its cells are PN_PANEL apart. */
static inline double *column_at(const pn_tableau *tableau, size_t k) {
    return tableau->cells + pn_panel_cell(height_of(tableau), 0, k);
}

/* A variable with its bounds, at level 0. */
static pn_tableau_row row_for(const pn_tableau *tableau, size_t variable) {
    if (variable < binary_count(tableau))
        return (pn_tableau_row){.low = 0, .high = 1, .variable = variable};
    size_t i = variable - binary_count(tableau);
    return (pn_tableau_row){.low = tableau->unit * (double)tableau->system->low[i],
                            .high = tableau->unit * (double)tableau->system->high[i],
                            .variable = variable};
}

/* The distance between the bounds of a column's variable. */
static double range_of(const pn_tableau *tableau, size_t k) {
    pn_tableau_row bounds = row_for(tableau, variable_at(tableau, k));
    return bounds.high - bounds.low;
}

/* Moves a column's variable to its other bound. */
static void switch_bound(pn_tableau *tableau, size_t k) {
    double *column = column_at(tableau, k);
    double range = range_of(tableau, k);
    for (size_t i = 0; i < height_of(tableau); i++) {
        tableau->rows[i].level -= column[i * PN_PANEL] * range;
        column[i * PN_PANEL] *= -1;
    }
    tableau->columns[k] ^= 1;
}

static void drop_column(pn_tableau *tableau, size_t k) {
    assert(k < tableau->width);
    double *column = column_at(tableau, k);
    double *last = column_at(tableau, --tableau->width);
    for (size_t i = 0; i < height_of(tableau); i++) {
        column[i * PN_PANEL] = last[i * PN_PANEL];
        last[i * PN_PANEL] = 0;
    }
    tableau->columns[k] = tableau->columns[tableau->width];
}

/* Column k's variable enters the basis. That of tableau row p leaves, for its upper bound if the
 * side is 1, and its lower bound if the side is -1. */
static void exchange(pn_tableau *tableau, size_t p, double side, size_t k) {
    assert(p + 1 < height_of(tableau) && k < tableau->width);
    double *column = column_at(tableau, k);
    pn_tableau_row leaving = tableau->rows[p];
    pn_tableau_row entering = row_for(tableau, variable_at(tableau, k));
    double sense = is_at_upper(tableau, k) ? -1 : 1;
    double inverse = 1 / column[p * PN_PANEL];
    double excess = leaving.level - (side > 0 ? leaving.high : leaving.low);
    double factors[PN_MOST_HEIGHT];
    for (size_t i = 0; i < height_of(tableau); i++) {
        factors[i] = column[i * PN_PANEL] * inverse;
        tableau->rows[i].level -= factors[i] * excess;
    }
    pn_kernel_chosen()->eliminate(tableau->cells, pn_panels(tableau->width), height_of(tableau), p,
                                  factors, sense * inverse);
    entering.level = (sense > 0 ? entering.low : entering.high) + sense * excess * inverse;
    tableau->rows[p] = entering;
    if (leaving.variable < binary_count(tableau) && leaving.low == leaving.high) {
        drop_column(tableau, k);
        return;
    }
    for (size_t i = 0; i < height_of(tableau); i++)
        column[i * PN_PANEL] = side * factors[i];
    column[p * PN_PANEL] = -sense * side * inverse;
    tableau->columns[k] = (uint32_t)(2 * leaving.variable + (side > 0));
}

/* A constraint with a multiplier is held at its side. The variable that takes its place in the
 * basis is the one with the greatest |cell| / cost: a large one that costs next to nothing. */
static void hold_constraint(pn_tableau *tableau, size_t i, double side) {
    const pn_scaled_system *system = tableau->system;
    size_t best = 0;
    double greatest = 0;
    for (size_t k = 0; k < tableau->width; k++) {
        size_t variable = variable_at(tableau, k);
        double score = fabs(column_at(tableau, k)[i * PN_PANEL]);
        if (variable >= binary_count(tableau) || !(score > FEASIBILITY_TOLERANCE))
            continue;
        score /= (double)pn_binary_cost(&system->binaries->list[variable]) +
                 FEASIBILITY_TOLERANCE * (system->gap + 1.0);
        best = score > greatest ? k : best;
        greatest = score > greatest ? score : greatest;
    }
    if (greatest > 0)
        exchange(tableau, i, side, best);
}

/* Every variable has two finite bounds, so switching bounds makes any basis dual feasible. */
void pn_start_tableau(pn_tableau *tableau, const pn_scaled_system *system) {
    const pn_wide *multipliers = system->binaries->core->lagrangian->multipliers;
    size_t last = system->height - 1;
    tableau->system = system;
    tableau->width = binary_count(tableau);
    tableau->unit = ldexp((double)tableau->width + 1, -PN_SCALED_BITS);
    for (size_t cell = 0; cell < pn_panels(tableau->width) * system->height * PN_PANEL; cell++)
        tableau->cells[cell] = -tableau->unit * (double)system->amounts[cell];
    for (size_t k = 0; k < tableau->width; k++)
        tableau->columns[k] = (uint32_t)(2 * k);
    for (size_t i = 0; i <= last; i++)
        tableau->rows[i] = row_for(tableau, binary_count(tableau) + i);
    for (size_t i = 0; i < last; i++)
        if (multipliers[i] != 0)
            hold_constraint(tableau, i, multipliers[i] > 0 ? 1 : -1);
    for (size_t k = 0; k < tableau->width; k++)
        if (column_at(tableau, k)[last * PN_PANEL] < -ZERO_TOLERANCE)
            switch_bound(tableau, k);
}

void pn_copy_tableau(pn_tableau *to, const pn_tableau *from) {
    memcpy(to->cells, from->cells,
           pn_panels(from->width) * height_of(from) * PN_PANEL * sizeof *to->cells);
    memcpy(to->columns, from->columns, from->width * sizeof *to->columns);
    memcpy(to->rows, from->rows, height_of(from) * sizeof *to->rows);
    to->system = from->system;
    to->width = from->width;
    to->unit = from->unit;
}

/* A basic variable gets equal bounds, and a nonbasic one loses its column. */
void pn_follow_fixings(pn_tableau *tableau, const pn_fixings *fixings) {
    size_t count = binary_count(tableau);
    for (pn_tableau_row *row = tableau->rows; row < tableau->rows + height_of(tableau) - 1; row++)
        if (row->variable < count && !pn_has(fixings->unfixed, row->variable))
            row->low = row->high = pn_has(fixings->taken, row->variable);
    for (size_t k = tableau->width; k-- > 0;) {
        size_t variable = variable_at(tableau, k);
        if (variable >= count || pn_has(fixings->unfixed, variable))
            continue;
        if (pn_has(fixings->taken, variable) != is_at_upper(tableau, k))
            switch_bound(tableau, k);
        drop_column(tableau, k);
    }
}

/* Every tableau row is a combination of the system's constraints, whose factors can be read from
 * the columns of the totals. Writes those of `weight` times the last tableau row, after a dual step
 * of this length along tableau row p. */
static void find_factors(const pn_tableau *tableau, double weight, size_t p, double step,
                         double *factors) {
    size_t last = height_of(tableau) - 1;
    size_t count = binary_count(tableau);
    memset(factors, 0, last * sizeof *factors);
    if (tableau->rows[p].variable >= count)
        factors[tableau->rows[p].variable - count] = step;
    factors[last] = -weight;
    for (size_t k = 0; k < tableau->width; k++) {
        if (variable_at(tableau, k) < count)
            continue;
        const double *column = column_at(tableau, k);
        double cost = weight * column[last * PN_PANEL] - step * column[p * PN_PANEL];
        factors[variable_at(tableau, k) - count] = is_at_upper(tableau, k) ? cost : -cost;
    }
}

void pn_bounding_factors(const pn_tableau *tableau, double *factors) {
    find_factors(tableau, 1, 0, 0, factors);
}

/* How far a basic variable is outside its bounds; negative inside them. */
static inline double infeasibility_of(const pn_tableau_row *row) {
    double above = row->level - row->high;
    double below = row->low - row->level;
    return above > below ? above : below;
}

/* The most infeasible variable leaves. A column whose whole range cannot remove the infeasibility
 * only switches its bound, and the step goes on to the next. A step of length `ratio` lowers the
 * value by ratio times the infeasibility, so a cut-off is seen before the pivot is paid for. */
pn_pivot_result pn_pivot(pn_tableau *tableau, double *factors) {
    size_t last = height_of(tableau) - 1;
    size_t p = last;
    double excess = FEASIBILITY_TOLERANCE;
    for (size_t i = 0; i < last; i++) {
        double infeasibility = infeasibility_of(&tableau->rows[i]);
        p = infeasibility > excess ? i : p;
        excess = infeasibility > excess ? infeasibility : excess;
    }
    if (p == last)
        return PN_TABLEAU_OPTIMAL;
    double side = tableau->rows[p].level > tableau->rows[p].high ? 1 : -1;
    double cutoff = tableau->unit *
                    ((double)tableau->system->low[last] - PROOF_PRECISION * (1 << PN_SCALED_BITS));
    for (int switches = 0;; switches++) {
        size_t k = pn_kernel_chosen()->choose_entering(tableau->cells, pn_panels(tableau->width),
                                                       last + 1, p, side);
        if (k >= tableau->width) {
            find_factors(tableau, 0, p, side, factors);
            return PN_TABLEAU_CUT_OFF;
        }
        const double *column = column_at(tableau, k);
        double pivot = side * column[p * PN_PANEL];
        double ratio = column[last * PN_PANEL] / pivot;
        if (tableau->rows[last].level - ratio * excess < cutoff) {
            find_factors(tableau, 1, p, side * ratio, factors);
            return PN_TABLEAU_CUT_OFF;
        }
        excess -= pivot * range_of(tableau, k);
        if (!(excess > FEASIBILITY_TOLERANCE) || switches == MOST_SWITCHES) {
            exchange(tableau, p, side, k);
            return PN_PIVOTED;
        }
        switch_bound(tableau, k);
    }
}

/* The greatest x (1 - x) / sum cell[i][k]^2: the nonbasic variables must move farthest to bring
 * that one to either bound. */
const pn_tableau_row *pn_choose_fractional(const pn_tableau *tableau) {
    const pn_tableau_row *best = NULL;
    double greatest = 0;
    for (size_t i = 0; i + 1 < height_of(tableau); i++) {
        const pn_tableau_row *row = &tableau->rows[i];
        if (row->variable >= binary_count(tableau) ||
            !(infeasibility_of(row) < -FEASIBILITY_TOLERANCE))
            continue;
        double squares[PN_PANEL] = {0};
        double norm = ZERO_TOLERANCE;
        for (size_t panel = 0; panel < pn_panels(tableau->width); panel++) {
            const double *cells =
                tableau->cells + pn_panel_cell(height_of(tableau), i, panel * PN_PANEL);
            for (size_t k = 0; k < PN_PANEL; k++)
                squares[k] += cells[k] * cells[k];
        }
        for (size_t k = 0; k < PN_PANEL; k++)
            norm += squares[k];
        double score = row->level * (1 - row->level) / norm;
        best = score > greatest ? row : best;
        greatest = score > greatest ? score : greatest;
    }
    return best;
}

void pn_round_tableau(const pn_tableau *tableau, const pn_fixings *fixings, uint64_t *set) {
    size_t count = binary_count(tableau);
    memcpy(set, fixings->taken, pn_set_words(tableau->system->binaries) * sizeof *set);
    for (size_t i = 0; i + 1 < height_of(tableau); i++) {
        const pn_tableau_row *row = &tableau->rows[i];
        if (row->variable < count && pn_has(fixings->unfixed, row->variable) && row->level > 0.5)
            pn_toggle(set, row->variable);
    }
    for (size_t k = 0; k < tableau->width; k++) {
        size_t variable = variable_at(tableau, k);
        if (variable < count && is_at_upper(tableau, k) && pn_has(fixings->unfixed, variable))
            pn_toggle(set, variable);
    }
}
