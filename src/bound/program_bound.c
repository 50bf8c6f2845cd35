/* Chooses the scale, rounds the multipliers, and adds up L(y). */
#include "bound/program_bound.h"

#include <math.h>

/* The scale times (the size of the values + sum |y[i]| size[i]) is below 2 to this power. That
 * bounds L(y), each r[j] most[j] and each gap, with a few bits to spare for the rounding of sizes.
 */
enum { BOUND_BITS = 120 };

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_program_bound *own = owner;
    PN_PLACE(arrays, own->proposed, own->scaled->program->m);
    PN_PLACE(arrays, own->multipliers, own->scaled->program->m);
    PN_PLACE(arrays, own->reduced_costs, own->scaled->program->n);
}

bool pn_program_bound_begin(const pn_scaled_program *scaled, pn_program_bound *own) {
    *own = (pn_program_bound){.scaled = scaled};
    return pn_allocate_arrays(scaled->program->model->run, &own->arrays, list_arrays, own);
}

void pn_program_bound_end(pn_program_bound *own) { pn_free_arrays(&own->arrays); }

/* Sets the scale, and returns the factor for the multipliers: 0 if they are too large to use. */
static double choose_scale(pn_program_bound *own, bool ray) {
    const pn_scaled_program *scaled = own->scaled;
    double size = ray ? 0x1p-200 : scaled->value_size + 1; /* positive, for its logarithm */
    for (size_t i = 0; i < scaled->program->m; i++)
        size += fabs(own->proposed[i]) * scaled->sizes[i];
    bool usable = size < ldexp(1, BOUND_BITS - 1);
    int bits = usable ? BOUND_BITS - 1 - ilogb(size) : 0;
    own->scale = ray ? 0 : (pn_wide)1 << bits;
    return usable ? ldexp(1, bits) : 0;
}

void pn_evaluate_program_bound(pn_program_bound *own, bool ray, const int64_t *low,
                               const int64_t *high) {
    const pn_program *program = own->scaled->program;
    double factor = choose_scale(own, ray);
    pn_wide bound = 0;
    for (size_t j = 0; j < program->n; j++)
        own->reduced_costs[j] = own->scale * program->values[j];
    for (size_t i = 0; i < program->m; i++) {
        own->multipliers[i] = 0;
        if (own->proposed[i] == 0 || factor == 0)
            continue;
        pn_wide multiplier = (pn_wide)(own->proposed[i] * factor);
        pn_wide side = multiplier > 0 ? program->constraints[i].high : program->constraints[i].low;
        if (pn_abs(side) == PN_NO_LIMIT)
            continue;
        own->multipliers[i] = multiplier;
        bound += multiplier * side;
        pn_entries entries = pn_constraint_entries(program, i);
        for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
            own->reduced_costs[entry->index] -= multiplier * entry->amount;
        own->work += 2 * pn_length(entries);
    }
    for (size_t j = 0; j < program->n; j++)
        bound += own->reduced_costs[j] * (own->reduced_costs[j] > 0 ? high[j] : low[j]);
    own->bound = bound;
    own->work += 4 * program->n + 2 * program->m;
}

pn_wide pn_bound_on_value(const pn_program_bound *own) {
    pn_wide bound = own->bound >> (pn_bit_length(own->scale) - 1);
    int64_t divisor = own->scaled->value_divisor;
    return own->scaled->program->offset +
           (divisor > 1 ? pn_floor_div(bound, divisor) * divisor : bound);
}

pn_wide pn_round_cutoff(const pn_scaled_program *scaled, pn_wide cutoff) {
    pn_wide offset = scaled->program->offset;
    return offset - pn_floor_div(offset - cutoff, scaled->value_divisor) * scaled->value_divisor;
}

/* No point is worth less than minus the size of the values, so a lower cutoff says no more. */
pn_wide pn_program_gap(const pn_program_bound *own, pn_wide cutoff) {
    pn_wide least = -2 * (pn_wide)own->scaled->value_size - 1;
    return pn_max_wide(
        own->bound - own->scale * pn_max_wide(cutoff - own->scaled->program->offset, least), 0);
}
