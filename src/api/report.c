/* Completes the result of each way in which a call can end. */
#include "api/report.h"

#include "api/activities.h"
#include "api/infeasibility.h"
#include "api/totals.h"
#include "api/verify.h"
#include "runtime/stats.h"

/* Sets the status, the units and the bound, which is a profit. Accepts NULL. */
static pannier_result *conclude(const pn_input *input, pannier_result *result,
                                pannier_status status, pn_wide bound, bool reached) {
    const pn_scaled *value = &input->value;
    int64_t units = pn_clamp(bound, -INT64_MAX, INT64_MAX);
    if (!result)
        return pn_result_no_memory();
    result->status = status;
    result->value_unit = value->unit;
    result->weight_unit = input->weights->unit;
    result->capacity =
        pn_clamp(pn_scaled_limit(input->weights, PN_HIGH, true), INT64_MIN, INT64_MAX);
    result->bound = value->sign * units;
    double real = reached ? pn_to_real(units, value->unit) : pn_real_above(units, value->unit);
    result->real_bound = value->sign * real + 0.0;
    return result;
}

/* Nothing is known of the values, so the bound is beyond any that they could have. With no rules,
 * stated or upgraded, the empty selection is the answer. */
static pannier_result *report_early_stop(const pn_input *input) {
    pn_result_arrays arrays;
    pn_result_room empty = {.ranks = 1, .counted = input->counts};
    pannier_result *result = input->plain && !input->frontier && !input->stated
                                 ? pn_result_with_room(empty, &arrays)
                                 : pn_result_new(0);
    pn_input unread = *input;
    unread.value.unit.exponent = pn_exponent_past(&input->value.column);
    return conclude(&unread, result, pn_status_after(input->run, pn_failure(input->run)), INT64_MAX,
                    false);
}

pannier_result *pn_report_error(const pn_input *input) {
    pn_error error = input->error;
    if (error.code != PANNIER_OK)
        return pn_result_failed(error);
    if (!error.infeasible)
        return report_early_stop(input);
    int64_t group = error.of_group ? input->rules.groups[error.item] : -1;
    return conclude(input, pn_result_saying(error, group), PANNIER_INFEASIBLE, 0, false);
}

/* A capacity binds if it alone has no room for another copy of some profitable item. The caller's
 * items are asked, since presolve has removed those that never fit. */
static void mark_sole_obstacles(const pn_index_map *map, const pannier_result *result,
                                pannier_use *uses) {
    const pn_input *input = map->input;
    for (size_t j = 0, place = 0; j < input->n; j++) {
        bool chosen = place < result->item_count && result->items[place] == j;
        int64_t copies = chosen ? pn_copies_at(result, place++) : 0;
        if (copies >= pn_count_at(input, j) || pn_scaled_at(&input->value, j, true) <= 0 ||
            pn_marks_of(map, j) & PN_EXCLUDED)
            continue;
        size_t obstacles = 0;
        size_t last = 0;
        for (size_t i = 0; i < input->capacities && obstacles < 2; i++) {
            const pn_scaled *weight = &input->weights[i];
            bool full = weight->has[PN_HIGH] &&
                        uses[i].weight + pn_scaled_at(weight, j, false) > uses[i].capacity;
            obstacles += full;
            last = full ? i : last;
        }
        uses[last].binding |= obstacles == 1;
    }
}

/* False if a weight does not fit 64 bits. */
static bool describe_uses(const pn_index_map *map, const pannier_result *result, uint64_t binding) {
    const pn_input *input = map->input;
    pannier_use *uses = (pannier_use *)result->uses;
    pn_totals totals;
    pn_total_items(input, result, &totals);
    for (size_t i = 0; i < input->capacities; i++) {
        pannier_unit unit = input->weights[i].unit;
        pn_wide weight = pn_reported_weight(input, &totals, i);
        pn_wide capacity = pn_scaled_limit(&input->weights[i], PN_HIGH, true);
        uses[i] = (pannier_use){.weight = (int64_t)weight,
                                .capacity = pn_clamp(capacity, INT64_MIN, INT64_MAX),
                                .real_weight = pn_to_real((int64_t)weight, unit),
                                .unit = unit,
                                .binding = weight == capacity};
        uses[i].binding |= (int32_t)(binding >> i & 1);
        if (uses[i].weight != weight)
            return false;
    }
    mark_sole_obstacles(map, result, uses);
    return true;
}

/* Puts the ranks in the order of the caller's own values, lists the items of the one that is then
 * first, and describes its use of the capacities. */
static pannier_result *settle_ranks(const pn_index_map *map, pannier_result *result,
                                    uint64_t binding) {
    const pn_scaled *value = &map->input->value;
    pn_run *run = map->input->run;
    pn_technique outer = pn_resume(run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(run, 0);
    if (result->selection_count > 1 && (value->unit.rounded || value->column.saturated))
        pn_order_ranks(run, result, &value->column, value->sign);
    if (pn_ranks(result)[0]->change_count > 0)
        result = pn_result_rebase(result);
    if (result->use_count > 0 && !describe_uses(map, result, binding)) {
        pannier_result_free(result);
        result = pn_result_failed(PN_WEIGHT_OVERFLOW);
    }
    pn_end_deferral(run, deferral);
    pn_leave(run, outer);
    return result;
}

static const pn_error ONLY_BY_ROUNDING = {
    .cause.pieces =
        {"the numbers had to be rounded, and only that lets any selection that was found obey "
         "the rules"},
    .item = SIZE_MAX};

/* K ranks are proved if nothing else can beat the last, and fewer if nothing else counts. */
pannier_result *pn_report_selections(pn_input *input, const pn_index_map *map,
                                     const pn_findings *found) {
    pannier_result *result = found->result;
    size_t count = result->selection_count;
    if (result->error)
        return result;
    bool proved = count == input->rules.best
                      ? found->ceiling <= pn_profit_at(input, result, count - 1)
                      : found->ceiling < found->least;
    pn_wide bound = pn_max_wide(found->ceiling, pn_best_profit(input, result));
    pannier_status status = proved ? PANNIER_OPTIMAL : pn_status_after(input->run, found->outcome);
    if (count > 0) {
        result = map ? settle_ranks(map, result, found->binding) : result;
        if (!result->error && (input->stated || input->rules.constraint_count > 0))
            result = pn_describe_activities(input, map, result, found->binding);
        return result->error
                   ? result
                   : conclude(input, result, status, bound, bound == pn_best_profit(input, result));
    }
    pannier_result_free(result);
    if (!map) /* rounded inward, a plain problem always has a selection */
        return pn_result_unsound();
    if (proved) {
        pn_explain_search(map);
        return pn_report_error(input);
    }
    result = found->outcome == PN_NONE ? pn_result_saying(ONLY_BY_ROUNDING, -1) : pn_result_new(0);
    return conclude(input, result, status, bound, false);
}

pannier_result *pn_report_frontier(const pn_input *input, pannier_result *result,
                                   pn_outcome outcome, pn_wide ceiling) {
    if (outcome != PN_FOUND) {
        pannier_result_free(result);
        return input->error.code != PANNIER_OK
                   ? pn_report_error(input)
                   : conclude(input, pn_result_new(0), pn_status_after(input->run, outcome),
                              ceiling, false);
    }
    pannier_point *points = (pannier_point *)result->points;
    int64_t last = points[result->point_count - 1].value;
    for (size_t i = 0; i < result->point_count && input->value.sign < 0; i++)
        points[i].value = -points[i].value;
    pn_end_at_last_point(result, input->weights->unit, input->value.unit);
    return conclude(input, result, ceiling <= last ? PANNIER_OPTIMAL : PANNIER_GAP_LIMIT,
                    pn_max_wide(ceiling, last), ceiling <= last);
}
