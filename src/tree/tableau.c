#include "tree/tableau.h"

#include <math.h>
#include <string.h>

/* The mean amount is about 1. */
static const double TOLERANCE = 1e-6, LEAST_PIVOT = 1e-9;

/* A certificate is less precise than this share of the values' size. */
static const double DOUBT = 0x1p-23;

enum { MOST_FLIPS = 32 /* in one step */ };

static inline size_t height_of(const pn_tableau *t) { return t->rows->height; }
static inline size_t count_of(const pn_tableau *t) { return t->rows->branches->count; }

/* Its cells are PN_PANEL apart. */
static inline double *column_at(const pn_tableau *t, size_t k) {
    return t->cells + pn_panel_cell(height_of(t), 0, k);
}

static pn_line line_of(const pn_tableau *t, size_t variable) {
    if (variable < count_of(t))
        return (pn_line){0, 0, 1, variable};
    size_t r = variable - count_of(t);
    return (pn_line){0, t->unit * (double)t->rows->low[r], t->unit * (double)t->rows->high[r],
                     variable};
}

static double length_of(const pn_tableau *t, size_t k) {
    pn_line own = line_of(t, t->columns[k] / 2);
    return own.high - own.low;
}

/* Moves a column's variable to its other end. */
static void flip(pn_tableau *t, size_t k) {
    double *column = column_at(t, k);
    double length = length_of(t, k);
    for (size_t i = 0; i < height_of(t); i++) {
        t->lines[i].level -= column[i * PN_PANEL] * length;
        column[i * PN_PANEL] *= -1;
    }
    t->columns[k] ^= 1;
}

static void drop_column(pn_tableau *t, size_t k) {
    double *column = column_at(t, k);
    double *last = column_at(t, --t->width);
    for (size_t i = 0; i < height_of(t); i++) {
        column[i * PN_PANEL] = last[i * PN_PANEL];
        last[i * PN_PANEL] = 0;
    }
    t->columns[k] = t->columns[t->width];
}

/* Line p's variable leaves for its high end if the side is 1, or its low end if that is -1. */
static void exchange(pn_tableau *t, size_t p, double side, size_t k) {
    double *column = column_at(t, k);
    pn_line leaving = t->lines[p];
    pn_line entering = line_of(t, t->columns[k] / 2);
    double sense = t->columns[k] % 2 ? -1 : 1;
    double inverse = 1 / column[p * PN_PANEL];
    double excess = leaving.level - (side > 0 ? leaving.high : leaving.low);
    double factors[PN_MOST_ROWS];
    for (size_t i = 0; i < height_of(t); i++) {
        factors[i] = column[i * PN_PANEL] * inverse;
        t->lines[i].level -= factors[i] * excess;
    }
    pn_kernel_chosen()->eliminate(t->cells, pn_panels(t->width), height_of(t), p, factors,
                                  sense * inverse);
    entering.level = (sense > 0 ? entering.low : entering.high) + sense * excess * inverse;
    t->lines[p] = entering;
    if (leaving.variable < count_of(t) && leaving.low == leaving.high) {
        drop_column(t, k);
        return;
    }
    for (size_t i = 0; i < height_of(t); i++)
        column[i * PN_PANEL] = side * factors[i];
    column[p * PN_PANEL] = -sense * side * inverse;
    t->columns[k] = (uint32_t)(2 * leaving.variable + (side > 0));
}

/* A constraint with a price gives its line to a large branch that costs next to nothing. */
static void hold_constraint(pn_tableau *t, size_t r, double side) {
    size_t best = 0;
    double greatest = 0;
    for (size_t k = 0; k < t->width; k++) {
        size_t variable = t->columns[k] / 2;
        double size = fabs(column_at(t, k)[r * PN_PANEL]);
        if (variable >= count_of(t) || !(size > TOLERANCE))
            continue;
        size /= (double)pn_binary_cost(&t->rows->branches->list[variable]) +
                TOLERANCE * (t->rows->margin + 1.0);
        best = size > greatest ? k : best;
        greatest = size > greatest ? size : greatest;
    }
    if (greatest > 0)
        exchange(t, r, side, best);
}

void pn_start_tableau(pn_tableau *t, const pn_rows *rows) {
    const pn_wide *multipliers = rows->branches->core->lagrangian->multipliers;
    size_t last = rows->height - 1;
    t->rows = rows;
    t->width = count_of(t);
    t->unit = ldexp((double)t->width + 1, -PN_ROW_BITS);
    for (size_t i = 0; i < pn_panels(t->width) * rows->height * PN_PANEL; i++)
        t->cells[i] = -t->unit * (double)rows->amounts[i];
    for (size_t k = 0; k < t->width; k++)
        t->columns[k] = (uint32_t)(2 * k);
    for (size_t r = 0; r <= last; r++)
        t->lines[r] = line_of(t, count_of(t) + r);
    for (size_t r = 0; r < last; r++)
        if (multipliers[r] != 0)
            hold_constraint(t, r, multipliers[r] > 0 ? 1 : -1);
    for (size_t k = 0; k < t->width; k++)
        if (column_at(t, k)[last * PN_PANEL] < -LEAST_PIVOT)
            flip(t, k);
}

void pn_copy_tableau(pn_tableau *to, const pn_tableau *from) {
    memcpy(to->cells, from->cells,
           pn_panels(from->width) * height_of(from) * PN_PANEL * sizeof *to->cells);
    memcpy(to->columns, from->columns, from->width * sizeof *to->columns);
    memcpy(to->lines, from->lines, height_of(from) * sizeof *to->lines);
    to->rows = from->rows;
    to->width = from->width;
    to->unit = from->unit;
}

void pn_follow_decisions(pn_tableau *t, const pn_decisions *d) {
    size_t count = count_of(t);
    for (pn_line *own = t->lines; own < t->lines + height_of(t) - 1; own++)
        if (own->variable < count && !pn_has(d->open, own->variable))
            own->low = own->high = pn_has(d->taken, own->variable);
    for (size_t k = t->width; k-- > 0;) {
        size_t variable = t->columns[k] / 2;
        if (variable >= count || pn_has(d->open, variable))
            continue;
        if (pn_has(d->taken, variable) != t->columns[k] % 2)
            flip(t, k);
        drop_column(t, k);
    }
}

/* The value's line times `weight`, and line p times `step`, in terms of the rows. */
static void mix_lines(const pn_tableau *t, double weight, size_t p, double step, double *factors) {
    size_t last = height_of(t) - 1;
    size_t count = count_of(t);
    memset(factors, 0, last * sizeof *factors);
    if (t->lines[p].variable >= count)
        factors[t->lines[p].variable - count] = step;
    factors[last] = -weight;
    for (size_t k = 0; k < t->width; k++) {
        if (t->columns[k] / 2 < count)
            continue;
        const double *column = column_at(t, k);
        double cost = weight * column[last * PN_PANEL] - step * column[p * PN_PANEL];
        factors[t->columns[k] / 2 - count] = t->columns[k] % 2 ? cost : -cost;
    }
}

void pn_find_factors(const pn_tableau *t, double *factors) { mix_lines(t, 1, 0, 0, factors); }

static inline double excess_of(const pn_line *own) {
    double above = own->level - own->high;
    double below = own->low - own->level;
    return above > below ? above : below;
}

/* A column that cannot take up the whole excess is flipped, and the step goes on to the next. */
pn_progress pn_pivot(pn_tableau *t, double *factors) {
    size_t last = height_of(t) - 1;
    size_t p = last;
    double excess = TOLERANCE;
    for (size_t i = 0; i < last; i++) {
        double own = excess_of(&t->lines[i]);
        p = own > excess ? i : p;
        excess = own > excess ? own : excess;
    }
    if (p == last)
        return PN_SOLVED;
    double side = t->lines[p].level > t->lines[p].high ? 1 : -1;
    double cutoff = t->unit * ((double)t->rows->low[last] - DOUBT * (1 << PN_ROW_BITS));
    for (int flips = 0;; flips++) {
        size_t k =
            pn_kernel_chosen()->choose_entering(t->cells, pn_panels(t->width), last + 1, p, side);
        if (k >= t->width) {
            mix_lines(t, 0, p, side, factors);
            return PN_HOPELESS;
        }
        const double *column = column_at(t, k);
        double pivot = side * column[p * PN_PANEL];
        double ratio = column[last * PN_PANEL] / pivot;
        if (t->lines[last].level - ratio * excess < cutoff) {
            mix_lines(t, 1, p, side * ratio, factors);
            return PN_HOPELESS;
        }
        excess -= pivot * length_of(t, k);
        if (!(excess > TOLERANCE) || flips == MOST_FLIPS) {
            exchange(t, p, side, k);
            return PN_PIVOTED;
        }
        flip(t, k);
    }
}

/* That is the one farthest from its ends, measured in the columns' variables. */
const pn_line *pn_choose_line(const pn_tableau *t) {
    const pn_line *best = NULL;
    double greatest = 0;
    for (size_t i = 0; i + 1 < height_of(t); i++) {
        const pn_line *own = &t->lines[i];
        if (own->variable >= count_of(t) || !(excess_of(own) < -TOLERANCE))
            continue;
        double squares[PN_PANEL] = {0};
        double norm = LEAST_PIVOT;
        for (size_t block = 0; block < pn_panels(t->width); block++) {
            const double *cells = t->cells + pn_panel_cell(height_of(t), i, block * PN_PANEL);
            for (size_t k = 0; k < PN_PANEL; k++)
                squares[k] += cells[k] * cells[k];
        }
        for (size_t k = 0; k < PN_PANEL; k++)
            norm += squares[k];
        double score = own->level * (1 - own->level) / norm;
        best = score > greatest ? own : best;
        greatest = score > greatest ? score : greatest;
    }
    return best;
}

void pn_round_tableau(const pn_tableau *t, const pn_decisions *d, uint64_t *set) {
    memcpy(set, d->taken, pn_set_words(t->rows->branches) * sizeof *set);
    for (const pn_line *own = t->lines; own < t->lines + height_of(t) - 1; own++)
        if (own->variable < count_of(t) && pn_has(d->open, own->variable) && own->level > 0.5)
            pn_toggle(set, own->variable);
    for (size_t k = 0; k < t->width; k++)
        if (t->columns[k] / 2 < count_of(t) && t->columns[k] % 2 &&
            pn_has(d->open, t->columns[k] / 2))
            pn_toggle(set, t->columns[k] / 2);
}
