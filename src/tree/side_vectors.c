/* Gives each side a lane, and adds up what the later variables can take away. */
#include "tree/side_vectors.h"

#include "runtime/workspace.h"

#include <string.h>

/* Shifted amounts total less than 2^SIZE_BITS, and rounding adds at most 1 for each variable. */
enum { SIZE_BITS = 13, MOST_SIDES = 2048 };

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_side_vectors *sides = owner;
    PN_PLACE(arrays, sides->amounts, sides->n * sides->width);
    PN_PLACE(arrays, sides->allowed, (sides->n + 1) * sides->width);
}

static bool has_side(const pn_sparse_constraint *constraint, int sign) {
    return sign > 0 ? constraint->high < PN_NO_LIMIT : constraint->low > -PN_NO_LIMIT;
}

/* Adding  sum x <= most_taken  to a side of unit amounts leaves none of them negative. That prunes
 * far earlier where most amounts are -1, as in a difference from an earlier selection. This tells
 * whether to: the side has every variable, and over twice as many -1s as any path can take. */
static bool gains_from_count(const pn_diagram *diagram, size_t i, int sign) {
    const pn_program *program = diagram->program;
    pn_entries entries = pn_constraint_entries(program, i);
    pn_interval range = pn_activity_range(program, entries);
    return program->constraints[i].unit && pn_length(entries) == program->n &&
           (sign > 0 ? -range.low : range.high) > 2 * (pn_wide)diagram->most_taken;
}

/* Writes the high side of constraint i into a lane, or with a sign of -1 the negated low side.
 * `places` has each variable's layer. */
static void fill_lane(const pn_diagram *diagram, const uint32_t *places, size_t i, int sign,
                      pn_side_vectors *sides, size_t lane) {
    const pn_program *program = diagram->program;
    pn_entries entries = pn_constraint_entries(program, i);
    pn_interval range = pn_activity_range(program, entries);
    int shift = (int)pn_max(pn_bit_length(range.high - range.low) - SIZE_BITS, 0);
    size_t vector = lane / PN_SIDE_LANES;
    pn_wide added = gains_from_count(diagram, i, sign);
    pn_wide limit = (sign > 0 ? program->constraints[i].high : -program->constraints[i].low) +
                    added * (pn_wide)diagram->most_taken;
    for (const pn_entry *entry = entries.first; entry < entries.end; entry++)
        sides->amounts[places[entry->index] * sides->width + vector][lane % PN_SIDE_LANES] =
            (int16_t)(((pn_wide)sign * entry->amount + added) >> shift);
    sides->allowed[sides->n * sides->width + vector][lane % PN_SIDE_LANES] =
        (int16_t)(limit >> shift);
}

bool pn_find_side_vectors(const pn_diagram *diagram, pn_side_vectors *sides) {
    const pn_program *program = diagram->program;
    pn_run *run = program->model->run;
    uint32_t *places = NULL;
    size_t lanes = 0;
    assert(program->n <= 1 << SIZE_BITS);
    for (size_t i = 0; i < program->m; i++)
        lanes += has_side(&program->constraints[i], 1) + has_side(&program->constraints[i], -1);
    lanes = pn_min_size(lanes, MOST_SIDES);
    *sides = (pn_side_vectors){.n = program->n, .width = lanes / PN_SIDE_LANES + 1};
    if (!pn_allocate_arrays(run, &sides->arrays, list_arrays, sides) ||
        !PN_NEW(run, places, sides->n))
        return false;
    memset(sides->arrays.block, 0, sides->arrays.bytes);
    for (uint32_t k = 0; k < sides->n; k++)
        places[diagram->layers[k].variable] = k;
    for (size_t i = 0, lane = 0; lane < lanes; i++)
        for (int sign = -1; sign <= 1 && lane < lanes; sign += 2)
            if (has_side(&program->constraints[i], sign))
                fill_lane(diagram, places, i, sign, sides, lane++);
    for (size_t at = sides->n * sides->width; at-- > 0;) {
        pn_sides negative = sides->amounts[at] & (sides->amounts[at] < 0); /* min(a, 0) */
        sides->allowed[at] = sides->allowed[at + sides->width] - negative;
    }
    PN_DELETE(run, places, sides->n);
    return true;
}

void pn_side_vectors_end(pn_side_vectors *sides) { pn_free_arrays(&sides->arrays); }
