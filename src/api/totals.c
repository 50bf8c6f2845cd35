/* Sums the caller's numbers over selections exactly, and writes those totals into a result. */
#include "api/totals.h"

#include "api/result.h"
#include "runtime/pass.h"

#include <math.h>

typedef struct summing {
    pn_run *run;
    const pannier_result *result;
    const pn_column *column;
    pn_exact_sum *sum;
} summing;

static void sum_block(void *context, pn_block block) {
    const summing *s = context;
    pn_exact_sum own;
    pn_exact_begin(&own, s->sum->radix);
    for (size_t i = block.from; i < block.to; i++)
        pn_exact_add_digits(&own, pn_given_number(s->column, s->result->items[i]),
                            s->result->counts ? s->result->counts[i] : 1);
    pn_lock(s->run);
    pn_exact_merge(s->sum, &own, 1);
    pn_unlock(s->run);
}

void pn_total_best(pn_run *run, const pannier_result *result, const pn_column *column,
                   pn_exact_sum *sum) {
    pn_exact_begin(sum, pn_radix_of(column));
    pn_pass(run, result->item_count, sum_block,
            &(summing){.run = run, .result = result, .column = column, .sum = sum});
}

/* By binary search. */
static int64_t copies_in_best(const pannier_result *result, size_t item) {
    size_t place = 0;
    for (size_t span = result->item_count; span > 0; span /= 2)
        place += result->items[place + span / 2] < item ? span - span / 2 : 0;
    bool chosen = place < result->item_count && result->items[place] == item;
    return !chosen ? 0 : result->counts ? result->counts[place] : 1;
}

pn_number pn_total_at(const pannier_result *result, size_t rank, const pn_column *column,
                      pn_exact_sum *best) {
    const pannier_other *other = rank > 0 ? result->others[rank - 1] : NULL;
    pn_exact_sum sum;
    pn_exact_begin(&sum, best->radix);
    pn_exact_merge(&sum, best, 1);
    for (size_t i = 0; other && i < other->change_count; i++) {
        pannier_change change = other->changes[i];
        pn_exact_add_digits(&sum, pn_given_number(column, change.item),
                            change.count - copies_in_best(result, change.item));
    }
    return pn_exact_number(&sum);
}

pannier_other pn_totals_at(const pannier_result *result, size_t rank) {
    return rank > 0 ? *result->others[rank - 1]
                    : (pannier_other){.value = result->value,
                                      .weight = result->weight,
                                      .real_value = result->real_value,
                                      .real_weight = result->real_weight};
}

static void set_totals_at(pannier_result *result, size_t rank, pannier_other totals) {
    if (rank > 0) {
        *(pannier_other *)result->others[rank - 1] = totals;
        return;
    }
    result->value = totals.value;
    result->weight = totals.weight;
    result->real_value = totals.real_value;
    result->real_weight = totals.real_weight;
}

/* Makes the unit large enough that the number fits 64 bits. True if it already was. */
static bool widen_unit(pannier_unit *unit, pn_number number) {
    int32_t before = unit->exponent;
    unit->exponent = (int32_t)pn_max(before, number.exponent - (unit->radix == 2 ? 63 : 19));
    unit->exponent = number.digits == 0 ? before : unit->exponent;
    while (pn_abs(pn_round_to(number, *unit, number.digits > 0)) == PN_TOO_LARGE)
        unit->exponent++;
    unit->rounded |= pn_round_to(number, *unit, true) != pn_round_to(number, *unit, false);
    return unit->exponent == before;
}

/* Writes each selection's value, or else its weight. False if the unit had to grow on the way. */
static bool write_totals(const pn_request *request, pannier_result *result, bool values,
                         pn_exact_sum *best) {
    pannier_unit *unit = values ? &result->value_unit : &result->weight_unit;
    bool held = true;
    for (size_t rank = 0; rank < result->selection_count; rank++) {
        pn_number total =
            pn_total_at(result, rank, values ? &request->values : &request->weights, best);
        pannier_other totals = pn_totals_at(result, rank);
        held &= widen_unit(unit, total);
        int64_t units = (int64_t)pn_round_to(total, *unit, !values || pn_sense(request) > 0);
        if (values) {
            totals.value = units;
            totals.real_value = pn_number_to_real(total, unit->radix);
        } else {
            totals.weight = request->rules.flags & PANNIER_NO_CAPACITY
                                ? units
                                : pn_min(units, result->capacity);
            totals.real_weight = pn_number_to_real(total, unit->radix);
        }
        set_totals_at(result, rank, totals);
    }
    return held;
}

/* If the unit grew, the totals before that are written again in the final one. */
static void restate(const pn_request *request, pannier_result *result, bool values) {
    pn_exact_sum best;
    pn_total_best(request->run, result, values ? &request->values : &request->weights, &best);
    if (!write_totals(request, result, values, &best))
        write_totals(request, result, values, &best);
}

void pn_restate_values(const pn_request *request, pannier_result *result, pn_number bound,
                       bool attained) {
    int sense = pn_sense(request);
    widen_unit(&result->value_unit, bound);
    restate(request, result, true);
    int64_t units = (int64_t)pn_round_to(bound, result->value_unit, true);
    double real = pn_real_bound(
        (int64_t)pn_round_to(bound, (pannier_unit){result->value_unit.radix, bound.exponent}, true),
        (pannier_unit){result->value_unit.radix, bound.exponent}, false);
    if (result->selection_count > 0)
        real = fmax(real, nextafter(sense * result->real_value, INFINITY));
    result->bound = attained ? result->value : sense * units;
    result->real_bound = attained ? result->real_value : sense * real + 0.0;
}

void pn_restate_weights(const pn_request *request, pannier_result *result) {
    pannier_use *uses = (pannier_use *)result->uses;
    if (result->weight_unit.rounded || request->weights.saturated)
        restate(request, result, false);
    for (size_t rank = 0; rank < result->use_count; rank++) {
        pannier_use *use = &uses[rank];
        use->unit = rank > 0 ? use->unit : result->weight_unit;
        if (!use->unit.rounded && (rank > 0 || !request->weights.saturated))
            continue;
        pn_column weights = pn_given_weights(request, rank);
        pn_exact_sum sum;
        pn_total_best(request->run, result, &weights, &sum);
        pn_number total = pn_exact_number(&sum);
        use->weight = (int64_t)pn_min_wide(pn_round_to(total, use->unit, true), use->capacity);
        use->real_weight = pn_number_to_real(total, use->unit.radix);
    }
}
