/* Scales the values and each constraint. */
#include "bound/scaled_program.h"

#include <math.h>

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_scaled_program *scaled = owner;
    const pn_program *program = scaled->program;
    PN_PLACE(arrays, scaled->by_constraint, program->entries);
    PN_PLACE(arrays, scaled->by_variable, program->entries);
    PN_PLACE(arrays, scaled->values, program->n);
    PN_PLACE(arrays, scaled->slack_low, program->m);
    PN_PLACE(arrays, scaled->slack_high, program->m);
    PN_PLACE(arrays, scaled->sizes, program->m);
}

/* The unit is about the geometric mean, which a few huge penalties hardly move. */
static void scale_values(pn_scaled_program *scaled) {
    const pn_program *program = scaled->program;
    size_t bits = 0;
    size_t count = 0;
    pn_wide divisor = 0;
    for (size_t j = 0; j < program->n; j++) {
        pn_wide size = pn_abs(program->values[j]) * program->most[j];
        scaled->values[j] = (double)program->values[j] * (double)program->most[j];
        scaled->value_size += fabs(scaled->values[j]);
        bits += (size_t)pn_bit_length(size);
        count += size != 0;
        divisor = divisor == 1 ? 1 : pn_wide_gcd(program->values[j], divisor);
    }
    scaled->value_divisor = divisor > 0 && divisor <= INT64_MAX ? (int64_t)divisor : 1;
    scaled->value_unit = ldexp(1, (int)(bits / pn_max_size(count, 1)));
    /* All the perturbations together should not hide the least step of the value. */
    double size = scaled->value_size + (double)program->n * scaled->value_unit + 1;
    double perturbation = fmin(pn_tuning.perturbation, (double)scaled->value_divisor / size / 16);
    scaled->value_error = (2 * perturbation + 0x1p-48) * size;
    for (size_t j = 0; j < program->n; j++) {
        double value = scaled->values[j] / scaled->value_unit;
        double share = perturbation * (1 + (double)(pn_mix(j + 1) >> 40) * 0x1p-24);
        scaled->values[j] = value - share * (fabs(value) + 1);
    }
}

/* The slack is minus the total, so its low bound comes from the high limit. A side with no limit
 * gets one that no total comes near. No limit is larger than the size, so twice that covers both.
 */
static void scale_constraint(pn_scaled_program *scaled, size_t i) {
    const pn_program *program = scaled->program;
    const pn_sparse_constraint *constraint = &program->constraints[i];
    double scale = 1 / (double)constraint->widest;
    double size = 0;
    for (size_t k = program->constraint_starts[i]; k < program->constraint_starts[i + 1]; k++) {
        pn_entry entry = program->by_constraint[k];
        double amount = (double)entry.amount * (double)program->most[entry.index] * scale;
        scaled->by_constraint[k] = (pn_real_entry){.amount = amount, .index = entry.index};
        size += fabs(amount);
    }
    scaled->slack_low[i] =
        constraint->high < PN_NO_LIMIT ? -(double)constraint->high * scale : -2 * size - 1;
    scaled->slack_high[i] =
        constraint->low > -PN_NO_LIMIT ? -(double)constraint->low * scale : 2 * size + 1;
    scaled->sizes[i] = 2 * size / scale;
}

static void scale_variable(pn_scaled_program *scaled, size_t j) {
    const pn_program *program = scaled->program;
    for (size_t k = program->variable_starts[j]; k < program->variable_starts[j + 1]; k++) {
        pn_entry entry = program->by_variable[k];
        pn_wide widest = program->constraints[entry.index].widest;
        /* Converting 128 bits is a call, and this is done for each entry. */
        double scale = 1 / (widest <= INT64_MAX ? (double)(int64_t)widest : (double)widest);
        scaled->by_variable[k] =
            (pn_real_entry){.amount = (double)entry.amount * (double)program->most[j] * scale,
                            .index = entry.index};
    }
}

bool pn_scale_program(const pn_program *program, pn_scaled_program *scaled) {
    pn_run *run = program->model->run;
    *scaled = (pn_scaled_program){.program = program};
    if (!pn_allocate_arrays(run, &scaled->arrays, list_arrays, scaled))
        return false;
    scale_values(scaled);
    for (size_t i = 0; i < program->m && !pn_stopped_at(run, i); i++)
        scale_constraint(scaled, i);
    for (size_t j = 0; j < program->n && !run->halted; j++)
        scale_variable(scaled, j);
    return !run->halted;
}

void pn_scaled_program_end(pn_scaled_program *scaled) { pn_free_arrays(&scaled->arrays); }
