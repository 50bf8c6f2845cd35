#include "api/units.h"

#include <math.h>

/* Of the weights of the wanted items, or the values of those that also fit. */
typedef struct survey {
    const pn_plain_root *root;
    const pn_column *column;
    int radix;
    int32_t finest;
    bool truncated, scaled; /* some number has lost digits; some has an exponent */
    long double *sizes;     /* of each block, so that they add up in one order */
} survey;

static int64_t copies_of(const survey *s, size_t i) {
    if (s->column == &s->root->values)
        return pn_weigh_item(s->root, i).copies;
    return pn_is_wanted(s->root, i) ? pn_count_of(s->root, i) : 0;
}

static void find_finest(void *context, pn_block block) {
    survey *s = context;
    survey own = {.finest = INT32_MAX};
    for (size_t i = block.from; i < block.to; i++) {
        pn_number number = pn_column_number(s->column, i);
        if ((number.digits > 0 || number.truncated) && copies_of(s, i) > 0) {
            own.finest = (int32_t)pn_min(own.finest, number.exponent);
            own.truncated |= number.truncated != 0;
            own.scaled |= number.exponent != 0;
        }
    }
    pn_lock(s->root->run);
    s->finest = (int32_t)pn_min(s->finest, own.finest);
    s->truncated |= own.truncated;
    s->scaled |= own.scaled;
    pn_unlock(s->root->run);
}

void pn_set_exact_unit(pannier_unit *unit, int32_t finest, bool truncated) {
    unit->exponent = finest == INT32_MAX ? 0
                     : unit->radix == 2  ? finest
                                         : (int32_t)pn_min(finest, 0);
    unit->rounded = truncated;
}

static survey take_survey(const pn_plain_root *root, const pn_column *column, pannier_unit *unit) {
    survey s = {root, column, unit->radix, INT32_MAX};
    if (!column->whole)
        pn_pass(root->run, root->n, find_finest, &s);
    pn_set_exact_unit(unit, s.finest, s.truncated);
    return s;
}

static void add_sizes(void *context, pn_block block) {
    const survey *s = context;
    long double total = 0;
    for (size_t i = block.from; i < block.to; i++) {
        int64_t copies = copies_of(s, i);
        if (copies > 0)
            total += pn_number_size(pn_column_number(s->column, i), s->radix) * (long double)copies;
    }
    s->sizes[block.index] = total;
}

/* Less if the run halts. */
static long double total_size(survey s) {
    long double sizes[PN_MOST_BLOCKS];
    long double total = 0;
    size_t blocks = pn_block_count(s.root->n);
    s.sizes = memset(sizes, 0, blocks * sizeof *sizes);
    pn_pass(s.root->run, s.root->n, add_sizes, &s);
    for (size_t i = 0; i < blocks; i++)
        total += sizes[i];
    return total;
}

void pn_coarsen(pannier_unit *unit, long double size, int32_t finest) {
    if (size <= 0 || size > __LDBL_MAX__) /* the total then overflows, and is refused */
        return;
    int32_t exponent =
        (int32_t)ceill((log2l(size) - 62 + log2l(1 + 0x1p-20L)) / log2l(unit->radix));
    unit->rounded |= exponent > finest;
    unit->exponent = (int32_t)pn_max(exponent, unit->exponent);
}

/* A capacity that has lost digits is less than the next number. */
static pn_wide capacity_in(const pn_plain_root *root, bool inward) {
    bool up = !inward && root->given_capacity.truncated;
    pn_wide units = pn_number_units(root->given_capacity, root->weight_unit, up);
    return units - (up && units < PN_TOO_LARGE);
}

int64_t pn_capacity_in_units(const pn_plain_root *root, bool inward) {
    return root->weights.whole ? root->capacity : pn_clamp(capacity_in(root, inward), 0, INT64_MAX);
}

void pn_choose_weight_unit(pn_plain_root *root) {
    pannier_unit *unit = &root->weight_unit;
    survey s = take_survey(root, &root->weights, unit);
    if (capacity_in(root, false) == PN_TOO_LARGE)
        pn_coarsen(unit, fminl(total_size(s), pn_number_size(root->given_capacity, unit->radix)),
                   s.finest);
    unit->rounded |= capacity_in(root, false) != capacity_in(root, true);
    root->capacity = pn_capacity_in_units(root, false);
}

bool pn_choose_value_unit(pn_plain_root *root) {
    survey s = take_survey(root, &root->values, &root->value_unit);
    if (pn_take_stock(root))
        return true;
    if (!root->values.real && !s.scaled)
        return false;
    pn_coarsen(&root->value_unit, total_size(s), s.finest);
    return pn_take_stock(root);
}
