/* Each function visits a set's members in order, so those of one group are adjacent. */
#include "tree/binary_sets.h"

#include <string.h>

uint32_t pn_conflict_in_set(const pn_binaries *binaries, const uint64_t *set,
                            const uint64_t *unfixed) {
    const pn_binary *last = NULL;
    for (size_t k = 0; (k = pn_next_in(binaries, set, k)) < binaries->count; k++) {
        const pn_binary *binary = &binaries->list[k];
        if (binary->head != PN_NOTHING && !pn_has(set, binary->head))
            return binary->head;
        if (last && last->group_from == binary->group_from && last->flip != binary->flip)
            return (uint32_t)((pn_has(unfixed, k) ? binary : last) - binaries->list);
        last = binary;
    }
    return PN_NOTHING;
}

pn_wide pn_value_of_set(const pn_binaries *binaries, const uint64_t *set) {
    const pn_core *core = binaries->core;
    pn_wide totals[PN_MOST_CONSTRAINTS];
    pn_wide value = 0;
    memcpy(totals, core->lagrangian->totals, core->model->constraint_count * sizeof *totals);
    for (size_t k = 0; (k = pn_next_in(binaries, set, k)) < binaries->count; k++) {
        pn_add_to_totals(core, &binaries->list[k], totals);
        value += pn_binary_amount(core, core->model->values, &binaries->list[k]);
    }
    return pn_is_feasible(core->model, totals) ? value : -PN_INFINITY;
}

size_t pn_flips_of_set(const pn_binaries *binaries, const uint64_t *set, pn_assignment *flips) {
    size_t count = 0;
    for (size_t k = 0; (k = pn_next_in(binaries, set, k)) < binaries->count; k++) {
        const pn_binary *binary = &binaries->list[k];
        bool first = count == 0 || flips[count - 1].group != binary->flip->assignment.group;
        count += first;
        pn_add_to_assignment(&flips[count - 1], binary, first);
    }
    return count;
}
