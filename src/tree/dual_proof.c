#include "tree/dual_proof.h"

#include "runtime/workspace.h"

#include <math.h>

/* A row's amounts total less than 2^31 and its sides are within that, so 34 rows stay in 63 bits.
 */
enum { FACTOR_BITS = 25 };

static size_t cells_of(const pn_rows *rows) {
    return pn_panels(rows->branches->count) * rows->height * PN_PANEL;
}

static pn_wide shifted(pn_wide amount, int shift) {
    return shift > 0 ? amount >> shift
                     : pn_clamp_wide(amount, -INT64_MAX, INT64_MAX) * (1LL << -shift);
}

/* Amounts are rounded down by less than 1 each, except that values are rounded up. */
static void set_sides(pn_rows *rows, size_t r, pn_wide low, pn_wide high) {
    int shift = rows->shifts[r];
    pn_wide lost = shift > 0 && r + 1 < rows->height ? (pn_wide)rows->branches->count : 0;
    int64_t least = rows->least[r];
    int64_t most = rows->most[r];
    rows->low[r] =
        low == -PN_INFINITY ? least : pn_clamp(shifted(low, shift) - lost, least, most + 1);
    rows->high[r] = high == PN_INFINITY ? most : pn_clamp(shifted(high, shift), least - 1, most);
}

static void scale_row(pn_rows *rows, size_t r, const int64_t *amounts) {
    const pn_binaries *all = rows->branches;
    pn_run *run = all->core->model->run;
    pn_wide size = 0;
    int sign = r + 1 < rows->height ? 1 : -1;
    for (size_t i = 0; i < all->count && !pn_stopped_at(run, i); i++)
        size += pn_abs(pn_binary_amount(all->core, amounts, &all->list[i]));
    rows->shifts[r] = pn_bit_length(size) - PN_ROW_BITS;
    for (size_t i = 0; i < all->count && !pn_stopped_at(run, i); i++) {
        pn_wide exact = pn_binary_amount(all->core, amounts, &all->list[i]);
        int64_t amount = (int64_t)(sign * shifted(sign * exact, rows->shifts[r]));
        rows->amounts[pn_panel_cell(rows->height, r, i)] = amount;
        *(amount < 0 ? &rows->least[r] : &rows->most[r]) += amount;
    }
}

bool pn_scale_rows(const pn_binaries *branches, pn_rows *rows) {
    const pn_core *core = branches->core;
    const pn_model *c = core->model;
    *rows = (pn_rows){branches, c->constraint_count + 1};
    if (!PN_NEW(c->run, rows->amounts, cells_of(rows)) ||
        !pn_clear(c->run, rows->amounts, cells_of(rows) * sizeof *rows->amounts))
        return false;
    for (size_t r = 0; r < c->constraint_count; r++) {
        scale_row(rows, r, c->constraints[r].amounts);
        set_sides(rows, r, core->low[r], core->high[r]);
    }
    scale_row(rows, c->constraint_count, c->values);
    return !c->run->halted;
}

void pn_rows_end(pn_rows *rows) {
    PN_DELETE(rows->branches->core->model->run, rows->amounts, cells_of(rows));
}

bool pn_seek(pn_rows *rows, pn_wide value, int32_t margin) {
    pn_wide stride = rows->branches->core->value_stride;
    set_sides(rows, rows->height - 1, -pn_floor_div(-value, stride) * stride, PN_INFINITY);
    rows->margin = margin;
    for (size_t r = 0; r < rows->height; r++)
        if (rows->low[r] > rows->high[r])
            return false;
    return margin >= 0;
}

static inline void take(const pn_rows *rows, pn_decisions *d, size_t branch) {
    const int64_t *amounts = rows->amounts + pn_panel_cell(rows->height, 0, branch);
    pn_toggle(d->taken, branch);
    d->cost += pn_binary_cost(&rows->branches->list[branch]);
    for (size_t r = 0; r < rows->height; r++)
        d->totals[r] += amounts[r * PN_PANEL];
}

/* Afterwards every open branch of the group can be taken or left. */
static void decide_siblings(const pn_rows *rows, pn_decisions *d, size_t branch, bool taken) {
    const pn_binary *list = rows->branches->list;
    const pn_binary *own = &list[branch];
    if (!taken && own->head != branch)
        return;
    for (size_t i = own->from; i < own->to; i++) {
        bool same = list[i].flip == own->flip;
        if (!pn_has(d->open, i) || (same == taken && i != own->head))
            continue;
        pn_toggle(d->open, i);
        if (i == own->head)
            take(rows, d, i);
    }
}

bool pn_decide(const pn_rows *rows, pn_decisions *d, size_t branch, bool taken) {
    const pn_binary *own = &rows->branches->list[branch];
    pn_toggle(d->open, branch);
    if (taken)
        take(rows, d, branch);
    if (own->to - own->from > 1)
        decide_siblings(rows, d, branch, taken);
    return d->cost <= rows->margin;
}

/* Returns what the weighted sum leaves to the open branches. */
static int64_t weigh(const pn_rows *rows, const pn_decisions *d, const double *factors,
                     int64_t *weights) {
    double greatest = 0x1p-900;
    for (size_t r = 0; r < rows->height; r++)
        greatest = fabs(factors[r]) > greatest ? fabs(factors[r]) : greatest;
    double scale = (1 << FACTOR_BITS) / greatest;
    int64_t left = 0;
    for (size_t r = 0; r < rows->height; r++) {
        double weight = factors[r] * scale;
        weights[r] = fabs(weight) <= (1 << FACTOR_BITS) + 0.5 ? (int64_t)weight : 0;
        left += weights[r] * ((weights[r] > 0 ? rows->high[r] : rows->low[r]) - d->totals[r]);
    }
    return left;
}

bool pn_certify(const pn_rows *rows, pn_decisions *d, const double *factors, int64_t *scratch) {
    const pn_binaries *all = rows->branches;
    int64_t weights[PN_MOST_ROWS];
    int64_t left = weigh(rows, d, factors, weights);
    left -= pn_kernel_chosen()->combine(rows->amounts, pn_panels(all->count), rows->height, weights,
                                        (const uint8_t *)d->open, scratch);
    if (left < 0)
        return false;
    for (size_t word = 0; word < pn_set_words(all); word++) {
        uint64_t exactly_one = 0;
        for (uint64_t bits = d->open[word]; bits; bits &= bits - 1) {
            int64_t own = scratch[word * 64 + (size_t)__builtin_ctzll(bits)];
            exactly_one |= bits & -bits & -(uint64_t)(own > left || own < -left);
        }
        for (; exactly_one; exactly_one &= exactly_one - 1) {
            size_t i = word * 64 + (size_t)__builtin_ctzll(exactly_one);
            bool taken = scratch[i] < 0;
            if (pn_has(d->open, i) ? !pn_decide(rows, d, i, taken) : pn_has(d->taken, i) != taken)
                return false;
        }
    }
    return true;
}
