/* Applies the etas after the factors, or their transposes before them. */
#include "bound/eta_file.h"

#include <math.h>

/* A larger basis takes longer to factorise, so it may have more etas. */
enum { LEAST_ETAS = 100, MOST_ETAS = 4096, CONSTRAINTS_PER_ETA = 16, ENTRIES_PER_ETA = 64 };

void pn_place_eta_file(pn_arrays *arrays, pn_eta_file *file) {
    size_t m = file->factors.scaled->program->m;
    file->room = pn_min_size(LEAST_ETAS + m / CONSTRAINTS_PER_ETA, MOST_ETAS);
    file->entry_room = file->room * pn_min_size(m, ENTRIES_PER_ETA) + m;
    PN_PLACE(arrays, file->etas, file->room);
    PN_PLACE(arrays, file->entries, file->entry_room);
    pn_place_lu_factors(arrays, &file->factors);
}

void pn_reinvert(pn_eta_file *file, uint8_t *is_basic, uint32_t *basics) {
    file->count = file->entry_count = 0;
    pn_factorise(&file->factors, is_basic, basics);
}

void pn_ftran(pn_eta_file *file, pn_sparse_vector *x) {
    size_t work = file->count;
    pn_solve_with_factors(&file->factors, x);
    for (const pn_eta *eta = file->etas; eta < file->etas + file->count; eta++) {
        if (fabs(x->values[eta->place]) < PN_TINY)
            continue;
        double times = x->values[eta->place] * eta->reciprocal;
        pn_set_listed(x, eta->place, times);
        const pn_real_entry *entries = file->entries + eta->list.first;
        for (size_t k = 0; k < eta->list.count; k++)
            pn_add_at(x, entries[k].index, -times * entries[k].amount);
        work += 2 * (size_t)eta->list.count;
    }
    file->factors.triangles.work += work;
}

void pn_btran(pn_eta_file *file, pn_sparse_vector *x) {
    for (size_t e = file->count; e-- > 0;) {
        const pn_eta *eta = &file->etas[e];
        const pn_real_entry *entries = file->entries + eta->list.first;
        double sum = x->values[eta->place];
        for (size_t k = 0; k < eta->list.count; k++)
            sum -= x->values[entries[k].index] * entries[k].amount;
        if (x->values[eta->place] != 0)
            pn_set_listed(x, eta->place, fabs(sum) < PN_TINY ? 0 : sum * eta->reciprocal);
        else if (fabs(sum) >= PN_TINY)
            pn_add_at(x, eta->place, sum * eta->reciprocal);
    }
    file->factors.triangles.work += file->count + file->entry_count;
    pn_solve_with_transposes(&file->factors, x);
}

/* With k etas of e entries each and a factorisation that costs F, a pivot costs about F / k + k e.
 * That is least where  k (k e) = F,  and k e is the etas' entries. */
bool pn_add_pivot(pn_eta_file *file, uint32_t place, const pn_sparse_vector *column) {
    const pn_program *program = file->factors.scaled->program;
    if (file->count == file->room || file->entry_count + column->count > file->entry_room ||
        file->count * file->entry_count >
            pn_tuning.factorising_passes * (file->factors.entry_count + program->m + program->n))
        return false;
    pn_entry_list list = {.first = (uint32_t)file->entry_count};
    for (const uint32_t *at = column->places; at < column->places + column->count; at++)
        if (*at != place && fabs(column->values[*at]) >= PN_TINY)
            file->entries[list.first + list.count++] =
                (pn_real_entry){.amount = column->values[*at], .index = *at};
    file->etas[file->count++] =
        (pn_eta){.reciprocal = 1 / column->values[place], .list = list, .place = place};
    file->entry_count += list.count;
    return true;
}
