/* One pass over a column finds its exact unit, and a second its size, if that unit is too fine. */
#include "api/units.h"

#include <math.h>

/* The sum of |a[j]| x[j] over some items, in units of the least exponent among them. */
typedef struct exact_size {
    pn_wide units;  /* at most PN_TOO_LARGE */
    int32_t finest; /* that exponent; INT32_MAX while every number is 0 */
} exact_size;

/* `units` and each product are at most 2^126, so the sum fits. */
static inline void add_exactly(exact_size *size, pn_wide units, int32_t exponent, int radix) {
    if (exponent < size->finest) {
        size->units = pn_min_wide(size->units * pn_power(radix, (int64_t)size->finest - exponent),
                                  PN_TOO_LARGE);
        size->finest = exponent;
    }
    if (exponent > size->finest)
        units =
            pn_min_wide(units, PN_TOO_LARGE) * pn_power(radix, (int64_t)exponent - size->finest);
    size->units = pn_min_wide(size->units + units, PN_TOO_LARGE);
}

typedef struct survey {
    const pn_input *input;
    const pn_scaled *scaled;
    pn_candidates items;
    exact_size exact;
    bool truncated, has_exponents; /* of some number */
    long double *sizes;            /* of each block, so that they add up in one order */
} survey;

static size_t position_of(const pn_candidates *items, size_t item) {
    return items->positions ? items->positions[item] : item;
}

/* An unlimited item's weight stops at the limits, and not at its count. */
static bool stops_at_limits(const survey *all, int64_t copies) {
    return copies == PANNIER_UNLIMITED && all->scaled != &all->input->value;
}

static bool is_capped(const pn_scaled *scaled) { return scaled->has[PN_HIGH] && !scaled->negative; }

/* Under a capacity the column's size seldom matters, so it is left to the second pass. */
static void survey_block(void *context, pn_block block) {
    survey *all = context;
    const pn_column column = all->scaled->column;
    int radix = all->scaled->unit.radix;
    exact_size exact = {.units = is_capped(all->scaled) ? PN_TOO_LARGE : 0, .finest = INT32_MAX};
    int32_t truncated = 0;
    int32_t exponents = 0;
    for (size_t j = block.from; j < block.to; j++) {
        int64_t copies = all->items.copies(all->items.context, j);
        pn_number number = pn_column_number(&column, position_of(&all->items, j));
        if (copies == 0 || (number.digits == 0 && !number.truncated))
            continue;
        truncated |= number.truncated;
        exponents |= number.exponent;
        if (exact.units == PN_TOO_LARGE) {
            exact.finest = (int32_t)pn_min(exact.finest, number.exponent);
            continue;
        }
        pn_wide units = (pn_abs(number.digits) + (number.truncated != 0)) * copies;
        add_exactly(&exact, units + stops_at_limits(all, copies), number.exponent, radix);
    }
    pn_lock(all->input->run);
    add_exactly(&all->exact, exact.units, exact.finest, radix);
    all->truncated |= truncated != 0;
    all->has_exponents |= exponents != 0;
    pn_unlock(all->input->run);
}

static long double limit_size(const pn_scaled *scaled, int side) {
    return scaled->has[side] ? fabsl(pn_number_size(scaled->limits[side], scaled->unit.radix)) : 0;
}

/* Past the limits, min_items and the runners-up may ask for a few more copies. */
static void size_block(void *context, pn_block block) {
    const survey *all = context;
    const pn_scaled *scaled = all->scaled;
    const pannier_rules *rules = &all->input->rules;
    long double limits = limit_size(scaled, PN_LOW) + limit_size(scaled, PN_HIGH);
    long double spare_copies = (long double)rules->min_items + (long double)rules->best;
    long double total = 0;
    for (size_t j = block.from; j < block.to; j++) {
        int64_t copies = all->items.copies(all->items.context, j);
        long double size = fabsl(pn_size_at(&scaled->column, position_of(&all->items, j)));
        if (copies > 0 && size > 0)
            total += stops_at_limits(all, copies) ? limits + size * spare_copies
                                                  : size * (long double)copies;
    }
    all->sizes[block.index] = total;
}

/* Grows the unit to the least radix^e with size (1 + 2^-20) <= 2^62 radix^e, which leaves room to
 * round up. False if the run halts. */
static bool coarsen(survey *all, pn_scaled *scaled) {
    long double sizes[PN_MOST_BLOCKS];
    size_t blocks = pn_block_count(all->items.n);
    long double size = 0;
    pannier_unit *unit = &scaled->unit;
    all->sizes = memset(sizes, 0, blocks * sizeof *sizes);
    bool done = pn_pass(all->input->run, all->items.n, size_block, all);
    all->sizes = NULL;
    for (size_t i = 0; i < blocks && done; i++)
        size += sizes[i];
    size = is_capped(scaled) ? fminl(size, limit_size(scaled, PN_HIGH)) : size;
    long double nearly_too_large =
        0x1.fcp62L *
        pn_number_size((pn_number){.digits = 1, .exponent = unit->exponent}, unit->radix);
    if (size <= nearly_too_large || size > __LDBL_MAX__) /* the latter overflows, and is refused */
        return done;
    unit->exponent = (int32_t)ceill((log2l(size) - 62 + log2l(1 + 0x1p-20L)) / log2l(unit->radix));
    unit->rounded |= unit->exponent > all->exact.finest;
    return true;
}

/* A model stores a weight that is too large as INT64_MAX, so its capacity must be less. */
static bool needs_coarser_unit(const survey *all) {
    const pn_scaled *scaled = all->scaled;
    exact_size size = all->exact;
    if (scaled == &all->input->value && scaled->column.decimal && !all->has_exponents)
        return false;
    if (is_capped(scaled) &&
        pn_scaled_limit(scaled, PN_HIGH, false) <= INT64_MAX - !all->input->plain)
        return false;
    add_exactly(&size, 0, scaled->unit.exponent, scaled->unit.radix);
    return size.units > INT64_MAX;
}

bool pn_choose_unit(const pn_input *input, pn_scaled *scaled, pn_candidates items) {
    pannier_unit *unit = &scaled->unit;
    survey all = {.input = input, .scaled = scaled, .items = items, .exact.finest = INT32_MAX};
    if (scaled->column.whole || input->n == 0)
        return true;
    if (!pn_pass(input->run, items.n, survey_block, &all))
        return false;
    int32_t finest = all.exact.finest;
    unit->exponent = finest == INT32_MAX || (unit->radix == 10 && finest > 0) ? 0 : finest;
    unit->rounded = all.truncated;
    if (needs_coarser_unit(&all) && !coarsen(&all, scaled))
        return false;
    for (int side = PN_LOW; side <= PN_HIGH; side++)
        unit->rounded |=
            pn_scaled_limit(scaled, side, false) != pn_scaled_limit(scaled, side, true);
    return true;
}
