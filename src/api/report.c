/* Writes a pool as the caller's result. */
#include "api/report.h"

#include "api/result.h"

#define SORT_NAME(verb) verb##_by_item
#define SORT_TYPE pannier_change
#define SORT_BEFORE(a, b) ((a)->item < (b)->item)
#include "runtime/sort_template.h"

#define SORT_NAME(verb) verb##_positions
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

static uint32_t next_group(const pn_pool_entry *ranked, size_t next) {
    return next < ranked->count ? ranked->assignments[next].group : UINT32_MAX;
}

/* Counts how another selection differs from the best, and writes that if there is somewhere to. */
static size_t list_changes(const pn_index_map *map, const pn_pool *pool, const pn_pool_entry *other,
                           pannier_change *changes) {
    const pn_pool_entry *best = pool->ranks.heap[0];
    size_t count = 0;
    for (size_t i = 0, j = 0; i < best->count || j < other->count;) {
        size_t group = pn_min_size(next_group(best, i), next_group(other, j));
        pn_assignment assignments[2] = {pn_entry_assignment(pool, best, group, &i),
                                        pn_entry_assignment(pool, other, group, &j)};
        for (int now = assignments[0].item == assignments[1].item; now < 2; now++) {
            if (assignments[now].copies == 0 || pn_same_assignment(assignments[0], assignments[1]))
                continue;
            if (changes)
                changes[count] = (pannier_change){pn_position(map, assignments[now].item),
                                                  now * assignments[now].copies};
            count++;
        }
    }
    if (changes)
        sort_by_item(map->model.run, changes, count);
    return count;
}

/* A rounded total is brought within the limits, which the true one obeys. */
static pn_wide total_in_units(const pn_scaled *scaled, const pn_sum_of *sum) {
    return pn_clamp_wide(sum->rounded[1], pn_scaled_limit(scaled, PN_LOW, true),
                         pn_scaled_limit(scaled, PN_HIGH, true));
}

/* False if the weight does not fit. */
static bool describe(const pn_index_map *map, const pn_pool *pool, size_t rank,
                     const pn_totals *reference, pannier_other *other) {
    const pn_input *input = map->input;
    pn_totals totals;
    pn_total_ranked(map, pool, pool->ranks.heap[rank], reference, &totals);
    pn_wide weight = total_in_units(input->weights, totals.weights);
    int64_t value = input->value.sign * pool->ranks.heap[rank]->value;
    *other = (pannier_other){.value = value,
                             .weight = (int64_t)weight,
                             .real_value = pn_to_real(value, input->value.unit),
                             .real_weight = pn_to_real((int64_t)weight, input->weights->unit)};
    return other->weight == weight;
}

/* The sort needs each count beside its item, so they are written after it. */
static void list_items(const pn_index_map *map, const pn_pool *pool, pannier_result *result,
                       size_t *items, int64_t *counts) {
    for (int counting = 0; counting <= (counts != NULL); counting++) {
        for (size_t group = 0, next = 0, place = 0; group < map->model.groups; group++) {
            pn_assignment assignment = pn_entry_assignment(pool, pool->ranks.heap[0], group, &next);
            if (assignment.copies == 0)
                continue;
            size_t position = pn_position(map, assignment.item);
            if (counting && !map->input->ordered) {
                place = 0;
                for (size_t span = result->item_count; span > 0; span /= 2)
                    place += items[place + span / 2] < position ? span - span / 2 : 0;
            }
            if (counting)
                counts[place++] = assignment.copies;
            else
                items[place++] = position;
        }
        if (!counting && !map->input->ordered)
            sort_positions(map->model.run, items, result->item_count);
    }
}

/* The caller's items are asked, since the layout has dropped those that never fit. */
static void mark_keepers(const pn_index_map *map, const pannier_result *result, pannier_use *uses) {
    const pn_input *input = map->input;
    for (size_t i = 0, next = 0; i < input->n; i++) {
        bool chosen = next < result->item_count && result->items[next] == i;
        int64_t copies = !chosen ? 0 : result->counts ? result->counts[next] : 1;
        next += chosen;
        if (copies >= (input->counts ? input->counts[i] : 1) ||
            pn_scaled_at(&input->value, i, true) <= 0 || pn_marks_of(map, i) & PN_EXCLUDED)
            continue;
        size_t keepers = 0;
        size_t keeper = 0;
        for (size_t r = 0; r < input->capacities && keepers < 2; r++) {
            bool over =
                input->weights[r].has[PN_HIGH] &&
                uses[r].weight + pn_scaled_at(&input->weights[r], i, false) > uses[r].capacity;
            keepers += over;
            keeper = over ? r : keeper;
        }
        uses[keeper].binding |= keepers == 1;
    }
}

/* False if a weight does not fit. */
static bool describe_uses(const pn_index_map *map, const pn_pool *pool, const pn_totals *reference,
                          const pannier_result *result, pannier_use *uses) {
    const pn_input *input = map->input;
    pn_totals totals;
    pn_total_ranked(map, pool, pool->ranks.heap[0], reference, &totals);
    for (size_t r = 0; r < input->capacities; r++) {
        const pn_scaled *scaled = &input->weights[r];
        pn_wide weight = total_in_units(scaled, &totals.weights[r]);
        pn_wide capacity = pn_scaled_limit(scaled, PN_HIGH, true);
        uses[r] = (pannier_use){(int64_t)weight, pn_clamp(capacity, INT64_MIN, INT64_MAX),
                                pn_to_real((int64_t)weight, scaled->unit), scaled->unit,
                                weight == capacity};
        uses[r].binding |= (int32_t)(pool->priced >> r & 1);
        if (uses[r].weight != weight)
            return false;
    }
    mark_keepers(map, result, uses);
    return true;
}

pannier_result *pn_report_pool(const pn_index_map *map, const pn_pool *pool, size_t count,
                               const pn_totals *reference) {
    size_t chosen = 0;
    size_t changed = 0;
    size_t others = count - 1;
    size_t uses = map->input->capacities > 1 ? map->input->capacities : 0;
    for (size_t group = 0, next = 0; group < map->model.groups; group++)
        chosen += pn_entry_assignment(pool, pool->ranks.heap[0], group, &next).copies > 0;
    for (size_t rank = 1; rank < count; rank++)
        changed += list_changes(map, pool, pool->ranks.heap[rank], NULL);
    size_t words = chosen * (map->input->counts ? 2 : 1);
    pannier_result *result =
        pn_result_new(words * sizeof(int64_t) + others * (sizeof(void *) + sizeof(pannier_other)) +
                      changed * sizeof(pannier_change) + uses * sizeof(pannier_use));
    if (!result)
        return pn_result_no_memory();
    size_t *items = (size_t *)(result + 1);
    int64_t *counts = map->input->counts ? (int64_t *)(items + chosen) : NULL;
    const pannier_other **links = (const pannier_other **)(items + words);
    pannier_other *other = (pannier_other *)(links + others);
    pannier_change *changes = (pannier_change *)(other + others);
    pannier_other best;
    bool fits = describe(map, pool, 0, reference, &best);
    result->item_count = chosen;
    result->items = items;
    result->counts = counts;
    result->value = best.value;
    result->weight = best.weight;
    result->real_value = best.real_value;
    result->real_weight = best.real_weight;
    result->selection_count = count;
    result->others = others > 0 ? links : NULL;
    list_items(map, pool, result, items, counts);
    for (size_t rank = 1; rank < count; rank++, changes += other++->change_count) {
        fits &= describe(map, pool, rank, reference, other);
        other->changes = changes;
        other->change_count = list_changes(map, pool, pool->ranks.heap[rank], changes);
        links[rank - 1] = other;
    }
    result->use_count = uses;
    result->uses = uses > 0 ? (pannier_use *)changes : NULL;
    if (fits && (uses == 0 || describe_uses(map, pool, reference, result, (pannier_use *)changes)))
        return result;
    pannier_result_free(result);
    return pn_result_failed(pn_refusal(
        PANNIER_ERROR_OVERFLOW, "the total of the chosen weights overflows 2^63 - 1", SIZE_MAX));
}

void pn_report_bound(pannier_result *result, const pn_input *input, pn_wide bound) {
    int64_t own = pn_clamp(bound, -INT64_MAX, INT64_MAX);
    bool reached = result->selection_count > 0 && input->value.sign * own == result->value;
    result->value_unit = input->value.unit;
    result->weight_unit = input->weights->unit;
    result->capacity =
        pn_clamp(pn_scaled_limit(input->weights, PN_HIGH, true), INT64_MIN, INT64_MAX);
    result->bound = input->value.sign * own;
    result->real_bound = input->value.sign * pn_real_bound(own, input->value.unit, reached) + 0.0;
}

pannier_result *pn_report_setback(const pn_input *input) {
    pn_error error = input->error;
    if (error.code != PANNIER_OK)
        return pn_result_failed(error);
    int64_t group = error.of_group ? input->rules.groups[error.item] : -1;
    pannier_result *result = error.infeasible ? pn_result_saying(error, group) : pn_result_new(0);
    if (!result)
        return pn_result_no_memory();
    pn_input unread = *input;
    if (!error.infeasible)
        unread.value.unit.exponent = pn_exponent_past(&input->value.column);
    result->status =
        error.infeasible ? PANNIER_INFEASIBLE : pn_status_after(input->run, pn_failure(input->run));
    pn_report_bound(result, &unread, error.infeasible ? 0 : INT64_MAX);
    return result;
}
