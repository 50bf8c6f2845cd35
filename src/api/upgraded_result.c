/* Drops the uses of upgraded budgets, and adds up the caller's own weights over each rank. */
#include "api/upgraded_result.h"

#include "api/result.h"
#include "api/totals.h"
#include "api/units.h"

static bool restate_whole_weights(const int64_t *weights, const pannier_result *result) {
    pn_wide listed = 0;
    bool fits = true;
    for (size_t place = 0; place < result->item_count && fits; place++)
        fits = !__builtin_add_overflow(
            listed, (pn_wide)weights[result->items[place]] * pn_copies_at(result, place), &listed);
    for (size_t i = 0; i < result->selection_count && fits; i++) {
        pannier_other *rank = pn_ranks(result)[i];
        pn_wide total = listed;
        for (size_t k = 0; k < rank->change_count && fits; k++) {
            pannier_change change = rank->changes[k];
            int64_t added = change.count - pn_listed_copies(result, change.item);
            fits = !__builtin_add_overflow(total, (pn_wide)weights[change.item] * added, &total);
        }
        rank->weight = (int64_t)total;
        rank->real_weight = (double)rank->weight;
        fits &= rank->weight == total;
    }
    return fits;
}

static int64_t one_copy(const void *context, size_t item) {
    (void)context, (void)item;
    return 1;
}

bool pn_restate_upgraded(pn_upgrade *upgrade, pannier_result *result) {
    pn_input *input = &upgrade->input;
    result->use_count = result->use_count > 0 && input->capacities > 1 ? input->capacities : 0;
    result->uses = result->use_count > 0 ? result->uses : NULL;
    if (!pn_replaces_weights(upgrade))
        return true;
    result->capacity = INT64_MAX;
    result->weight_unit = input->weights->unit;
    if (input->weights->column.whole)
        return restate_whole_weights(input->weights->column.whole, result);
    int64_t deferral = pn_defer_stop(input->run, 0);
    pn_choose_unit(input, input->weights, (pn_candidates){.n = input->n, .copies = one_copy});
    result->weight_unit = input->weights->unit;
    pn_restate_own_weights(upgrade->given, result);
    pn_end_deferral(input->run, deferral);
    return true;
}
