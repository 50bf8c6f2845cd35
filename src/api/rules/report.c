/* Writes a pool as the caller's result. */
#include "api/rules/report.h"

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
static size_t list_changes(const pn_layout *l, const pn_pool *pool, const pn_pool_entry *other,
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
                changes[count] = (pannier_change){pn_position(l, assignments[now].item),
                                                  now * assignments[now].copies};
            count++;
        }
    }
    if (changes)
        sort_by_item(l->c.run, changes, count);
    return count;
}

/* A rounded total is brought within the limits, which the true one obeys. */
static pn_wide total_in_units(const pn_gauge *g, const pn_sum_of *sum) {
    return pn_clamp_wide(sum->rounded[1], pn_gauge_limit(g, PN_LOW, true),
                         pn_gauge_limit(g, PN_HIGH, true));
}

/* False if the weight does not fit. */
static bool describe(const pn_layout *l, const pn_pool *pool, size_t rank,
                     const pn_totals *reference, pannier_other *other) {
    const pn_terms *t = l->terms;
    pn_totals totals;
    pn_total_ranked(l, pool, pool->ranks.heap[rank], reference, &totals);
    pn_wide weight = total_in_units(t->weights, totals.weights);
    int64_t value = t->value.sign * pool->ranks.heap[rank]->value;
    *other = (pannier_other){.value = value,
                             .weight = (int64_t)weight,
                             .real_value = pn_to_real(value, t->value.unit),
                             .real_weight = pn_to_real((int64_t)weight, t->weights->unit)};
    return other->weight == weight;
}

/* The sort needs each count beside its item, so they are written after it. */
static void list_items(const pn_layout *l, const pn_pool *pool, pannier_result *result,
                       size_t *items, int64_t *counts) {
    for (int counting = 0; counting <= (counts != NULL); counting++) {
        for (size_t group = 0, next = 0, place = 0; group < l->c.groups; group++) {
            pn_assignment assignment = pn_entry_assignment(pool, pool->ranks.heap[0], group, &next);
            if (assignment.copies == 0)
                continue;
            size_t position = pn_position(l, assignment.item);
            if (counting && !l->terms->ordered) {
                place = 0;
                for (size_t span = result->item_count; span > 0; span /= 2)
                    place += items[place + span / 2] < position ? span - span / 2 : 0;
            }
            if (counting)
                counts[place++] = assignment.copies;
            else
                items[place++] = position;
        }
        if (!counting && !l->terms->ordered)
            sort_positions(l->c.run, items, result->item_count);
    }
}

/* The caller's items are asked, since the layout has dropped those that never fit. */
static void mark_keepers(const pn_layout *l, const pannier_result *result, pannier_use *uses) {
    const pn_terms *t = l->terms;
    for (size_t i = 0, next = 0; i < t->n; i++) {
        bool chosen = next < result->item_count && result->items[next] == i;
        int64_t copies = !chosen ? 0 : result->counts ? result->counts[next] : 1;
        next += chosen;
        if (copies >= (t->counts ? t->counts[i] : 1) || pn_gauge_at(&t->value, i, true) <= 0 ||
            pn_marks_of(l, i) & PN_EXCLUDED)
            continue;
        size_t keepers = 0;
        size_t keeper = 0;
        for (size_t r = 0; r < t->capacities && keepers < 2; r++) {
            bool over = t->weights[r].has[PN_HIGH] &&
                        uses[r].weight + pn_gauge_at(&t->weights[r], i, false) > uses[r].capacity;
            keepers += over;
            keeper = over ? r : keeper;
        }
        uses[keeper].binding |= keepers == 1;
    }
}

/* False if a weight does not fit. */
static bool describe_uses(const pn_layout *l, const pn_pool *pool, const pn_totals *reference,
                          const pannier_result *result, pannier_use *uses) {
    const pn_terms *t = l->terms;
    pn_totals totals;
    pn_total_ranked(l, pool, pool->ranks.heap[0], reference, &totals);
    for (size_t r = 0; r < t->capacities; r++) {
        const pn_gauge *g = &t->weights[r];
        pn_wide weight = total_in_units(g, &totals.weights[r]);
        pn_wide capacity = pn_gauge_limit(g, PN_HIGH, true);
        uses[r] = (pannier_use){(int64_t)weight, pn_clamp(capacity, INT64_MIN, INT64_MAX),
                                pn_to_real((int64_t)weight, g->unit), g->unit, weight == capacity};
        uses[r].binding |= (int32_t)(pool->priced >> r & 1);
        if (uses[r].weight != weight)
            return false;
    }
    mark_keepers(l, result, uses);
    return true;
}

pannier_result *pn_report_pool(const pn_layout *l, const pn_pool *pool, size_t count,
                               const pn_totals *reference) {
    size_t chosen = 0;
    size_t changed = 0;
    size_t others = count - 1;
    size_t uses = l->terms->capacities > 1 ? l->terms->capacities : 0;
    for (size_t group = 0, next = 0; group < l->c.groups; group++)
        chosen += pn_entry_assignment(pool, pool->ranks.heap[0], group, &next).copies > 0;
    for (size_t rank = 1; rank < count; rank++)
        changed += list_changes(l, pool, pool->ranks.heap[rank], NULL);
    size_t words = chosen * (l->terms->counts ? 2 : 1);
    pannier_result *result =
        pn_result_new(words * sizeof(int64_t) + others * (sizeof(void *) + sizeof(pannier_other)) +
                      changed * sizeof(pannier_change) + uses * sizeof(pannier_use));
    if (!result)
        return pn_result_no_memory();
    size_t *items = (size_t *)(result + 1);
    int64_t *counts = l->terms->counts ? (int64_t *)(items + chosen) : NULL;
    const pannier_other **links = (const pannier_other **)(items + words);
    pannier_other *other = (pannier_other *)(links + others);
    pannier_change *changes = (pannier_change *)(other + others);
    pannier_other best;
    bool fits = describe(l, pool, 0, reference, &best);
    result->item_count = chosen;
    result->items = items;
    result->counts = counts;
    result->value = best.value;
    result->weight = best.weight;
    result->real_value = best.real_value;
    result->real_weight = best.real_weight;
    result->selection_count = count;
    result->others = others > 0 ? links : NULL;
    list_items(l, pool, result, items, counts);
    for (size_t rank = 1; rank < count; rank++, changes += other++->change_count) {
        fits &= describe(l, pool, rank, reference, other);
        other->changes = changes;
        other->change_count = list_changes(l, pool, pool->ranks.heap[rank], changes);
        links[rank - 1] = other;
    }
    result->use_count = uses;
    result->uses = uses > 0 ? (pannier_use *)changes : NULL;
    if (fits && (uses == 0 || describe_uses(l, pool, reference, result, (pannier_use *)changes)))
        return result;
    pannier_result_free(result);
    return pn_result_failed((pn_fault){
        PANNIER_ERROR_OVERFLOW, "the total of the chosen weights overflows 2^63 - 1", SIZE_MAX});
}

void pn_report_bound(pannier_result *result, const pn_terms *t, pn_wide bound) {
    int64_t own = pn_clamp(bound, -INT64_MAX, INT64_MAX);
    bool reached = result->selection_count > 0 && t->value.sign * own == result->value;
    result->value_unit = t->value.unit;
    result->weight_unit = t->weights->unit;
    result->capacity = pn_clamp(pn_gauge_limit(t->weights, PN_HIGH, true), INT64_MIN, INT64_MAX);
    result->bound = t->value.sign * own;
    result->real_bound = t->value.sign * pn_real_bound(own, t->value.unit, reached) + 0.0;
}

pannier_result *pn_report_setback(const pn_terms *t, const pn_setback *setback) {
    pn_fault fault = setback->fault;
    if (fault.error != PANNIER_OK)
        return pn_result_failed(fault);
    int64_t group = setback->of_group ? t->rules.groups[fault.item] : -1;
    pannier_result *result =
        setback->infeasible ? pn_result_saying(fault, group) : pn_result_new(0);
    if (!result)
        return pn_result_no_memory();
    pn_terms unread = *t;
    if (!setback->infeasible)
        unread.value.unit.exponent = pn_exponent_past(&t->value.column);
    result->status =
        setback->infeasible ? PANNIER_INFEASIBLE : pn_status_after(t->run, pn_failure(t->run));
    pn_report_bound(result, &unread, setback->infeasible ? 0 : INT64_MAX);
    return result;
}
