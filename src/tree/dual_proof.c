/* Scales the constraints, propagates fixings within groups, and applies proofs. */
#include "tree/dual_proof.h"

#include "runtime/workspace.h"

#include <math.h>

/* Before rounding, sum |a[i][k]| < 2^30, and rounding adds less than 1 for each of fewer than 2^30
 * variables. Sides lie within 1 of the totals' range. So each constraint adds at most
 * 2^31 2^FACTOR_BITS to each of the slack's two parts, the fixed and the unfixed. */
enum { FACTOR_BITS = 25 };
_Static_assert(2 * PN_MOST_HEIGHT < 1 << (63 - (PN_SCALED_BITS + 1) - FACTOR_BITS),
               "a proof's slack must fit 64 bits");

static size_t cell_count(const pn_scaled_system *system) {
    return pn_panels(system->binaries->count) * system->height * PN_PANEL;
}

/* floor(amount / 2^shift), or a number beyond every total if that is too large. */
static pn_wide shifted(pn_wide amount, int shift) {
    return shift > 0 ? amount >> shift
                     : pn_clamp_wide(amount, -INT64_MAX, INT64_MAX) * (1LL << -shift);
}

/* Amounts are rounded down, by less than 1 each, so a set within the true limits has
 *
 *     floor(low / 2^shift) - the number of variables <= total <= floor(high / 2^shift).
 *
 * Values are rounded up instead, and have only a low side, which then needs no allowance. */
static void set_sides(pn_scaled_system *system, size_t i, pn_wide low, pn_wide high) {
    int shift = system->shifts[i];
    pn_wide lost = shift > 0 && i + 1 < system->height ? (pn_wide)system->binaries->count : 0;
    int64_t least = system->least[i];
    int64_t greatest = system->greatest[i];
    system->low[i] =
        low == -PN_INFINITY ? least : pn_clamp(shifted(low, shift) - lost, least, greatest + 1);
    system->high[i] =
        high == PN_INFINITY ? greatest : pn_clamp(shifted(high, shift), least - 1, greatest);
}

static void scale_amounts(pn_scaled_system *system, size_t i, const int64_t *amounts) {
    const pn_binaries *binaries = system->binaries;
    pn_run *run = binaries->core->model->run;
    pn_wide size = 0;
    int sign = i + 1 < system->height ? 1 : -1; /* ceil(x) = -floor(-x) */
    for (size_t k = 0; k < binaries->count && !pn_stopped_at(run, k); k++)
        size += pn_abs(pn_binary_amount(binaries->core, amounts, &binaries->list[k]));
    system->shifts[i] = pn_bit_length(size) - PN_SCALED_BITS;
    for (size_t k = 0; k < binaries->count && !pn_stopped_at(run, k); k++) {
        pn_wide exact = pn_binary_amount(binaries->core, amounts, &binaries->list[k]);
        int64_t amount = (int64_t)(sign * shifted(sign * exact, system->shifts[i]));
        system->amounts[pn_panel_cell(system->height, i, k)] = amount;
        *(amount < 0 ? &system->least[i] : &system->greatest[i]) += amount;
    }
    assert(run->halted || system->greatest[i] - system->least[i] <= INT32_MAX);
}

bool pn_scale_system(const pn_binaries *binaries, pn_scaled_system *system) {
    const pn_core *core = binaries->core;
    const pn_model *model = core->model;
    *system = (pn_scaled_system){.binaries = binaries, .height = model->constraint_count + 1};
    if (!PN_NEW(model->run, system->amounts, cell_count(system)) ||
        !pn_clear(model->run, system->amounts, cell_count(system) * sizeof *system->amounts))
        return false;
    for (size_t i = 0; i < model->constraint_count; i++) {
        scale_amounts(system, i, model->constraints[i].amounts);
        set_sides(system, i, core->low[i], core->high[i]);
    }
    scale_amounts(system, model->constraint_count, model->values);
    return !model->run->halted;
}

void pn_scaled_system_end(pn_scaled_system *system) {
    PN_DELETE(system->binaries->core->model->run, system->amounts, cell_count(system));
}

/* The cutoff first rises to a multiple of the values' stride. */
bool pn_set_system_cutoff(pn_scaled_system *system, pn_wide cutoff, int32_t gap) {
    pn_wide stride = system->binaries->core->value_stride;
    set_sides(system, system->height - 1, -pn_floor_div(-cutoff, stride) * stride, PN_INFINITY);
    system->gap = gap;
    for (size_t i = 0; i < system->height; i++)
        if (system->low[i] > system->high[i])
            return false;
    return gap >= 0;
}

static inline void take(const pn_scaled_system *system, pn_fixings *fixings, size_t k) {
    const int64_t *amounts = system->amounts + pn_panel_cell(system->height, 0, k);
    pn_toggle(fixings->taken, k);
    fixings->cost += pn_binary_cost(&system->binaries->list[k]);
    for (size_t i = 0; i < system->height; i++)
        fixings->totals[i] += amounts[i * PN_PANEL];
}

/* Taking a variable takes its head, and rules out the group's other flips. Leaving a head rules out
 * its pieces. Afterwards each unfixed variable of the group can still be taken or left. */
static void fix_siblings(const pn_scaled_system *system, pn_fixings *fixings, size_t k,
                         bool taken) {
    const pn_binary *list = system->binaries->list;
    const pn_binary *fixed = &list[k];
    if (!taken && fixed->head != k)
        return;
    for (size_t other = fixed->group_from; other < fixed->group_end; other++) {
        bool same_flip = list[other].flip == fixed->flip;
        if (!pn_has(fixings->unfixed, other) || (same_flip == taken && other != fixed->head))
            continue;
        pn_toggle(fixings->unfixed, other);
        if (other == fixed->head)
            take(system, fixings, other);
    }
}

bool pn_fix_binary(const pn_scaled_system *system, pn_fixings *fixings, size_t k, bool taken) {
    assert(k < system->binaries->count && pn_has(fixings->unfixed, k));
    pn_toggle(fixings->unfixed, k);
    if (taken)
        take(system, fixings, k);
    if (pn_has_siblings(&system->binaries->list[k]))
        fix_siblings(system, fixings, k, taken);
    return fixings->cost <= system->gap;
}

/* The greatest becomes 2^FACTOR_BITS, and one that is not finite becomes 0. */
static void round_factors(const double *proposed, size_t height, int64_t *factors) {
    double greatest = 0x1p-900;
    for (size_t i = 0; i < height; i++)
        greatest = fabs(proposed[i]) > greatest ? fabs(proposed[i]) : greatest;
    double scale = (1 << FACTOR_BITS) / greatest;
    for (size_t i = 0; i < height; i++) {
        double factor = proposed[i] * scale;
        factors[i] = fabs(factor) <= (1 << FACTOR_BITS) + 0.5 ? (int64_t)factor : 0;
    }
}

bool pn_apply_dual_proof(const pn_scaled_system *system, pn_fixings *fixings, const double *factors,
                         int64_t *scratch) {
    const pn_binaries *binaries = system->binaries;
    int64_t rounded[PN_MOST_HEIGHT];
    int64_t *sums = scratch; /* s[k] */
    round_factors(factors, system->height, rounded);
    int64_t slack = 0;
    for (size_t i = 0; i < system->height; i++)
        slack +=
            rounded[i] * ((rounded[i] > 0 ? system->high[i] : system->low[i]) - fixings->totals[i]);
    slack -=
        pn_kernel_chosen()->combine(system->amounts, pn_panels(binaries->count), system->height,
                                    rounded, (const uint8_t *)fixings->unfixed, sums);
    if (slack < 0)
        return false;
    for (size_t word = 0; word < pn_set_words(binaries); word++) {
        uint64_t forced = 0;
        for (uint64_t bits = fixings->unfixed[word]; bits; bits &= bits - 1) {
            int64_t sum = sums[word * 64 + (size_t)__builtin_ctzll(bits)];
            forced |= bits & -bits & -(uint64_t)(sum > slack || sum < -slack);
        }
        for (; forced; forced &= forced - 1) { /* a sibling may have fixed one meanwhile */
            size_t k = word * 64 + (size_t)__builtin_ctzll(forced);
            bool taken = sums[k] < 0;
            if (pn_has(fixings->unfixed, k) ? !pn_fix_binary(system, fixings, k, taken)
                                            : pn_has(fixings->taken, k) != taken)
                return false;
        }
    }
    return true;
}
