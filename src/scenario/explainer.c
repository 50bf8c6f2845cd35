/* Allocates an explanation, and turns the results of scenarios into its entries. */
#include "scenario/explainer.h"

#include "runtime/workspace.h"
#include "scenario/columns.h"

enum {
    /* A scenario keeps its changes if they are few, or if n times as many would be bearable. */
    FEW_CHANGES = 64,
    BEARABLE_CHANGES = 1 << 22,
    FIRST_BLOCK = 256, /* changes; each further block is twice as large, up to the next */
    LARGEST_BLOCK = 1 << 16
};

bool pn_explainer_begin(pn_explainer *explainer, pn_scenarios *scenarios,
                        const pannier_result *result) {
    const pannier_rules *rules = &scenarios->rules;
    size_t n = scenarios->problem.n;
    size_t relaxations =
        PN_PERCENTAGES * (rules->capacity_count + !(rules->flags & PANNIER_NO_CAPACITY));
    pn_explanation *explanation =
        pn_alloc_result(sizeof *explanation + n * sizeof(pannier_scenario) +
                        relaxations * sizeof(pannier_relaxation));
    if (!explanation)
        return false;
    pannier_scenario *reversed = (pannier_scenario *)(explanation + 1);
    *explainer = (pn_explainer){.scenarios = scenarios,
                                .result = result,
                                .sense = rules->flags & PANNIER_MINIMIZE ? -1 : 1,
                                .explanation = explanation,
                                .reversed = reversed,
                                .relaxed = (pannier_relaxation *)(reversed + n)};
    *explanation = (pn_explanation){.shown = {.reversed = reversed,
                                              .relaxed_count = relaxations,
                                              .relaxed = explainer->relaxed}};
    for (size_t j = 0; j < n; j++)
        reversed[j] = pn_open_reversal(result);
    return true;
}

static size_t item_at(const pannier_result *result, size_t place) {
    return place < result->item_count ? result->items[place] : SIZE_MAX;
}

/* Counts the items in which two results differ, and writes them if there is somewhere to. */
static size_t list_changes(const pannier_result *from, const pannier_result *to,
                           pannier_change *changes) {
    size_t count = 0;
    for (size_t i = 0, k = 0; i < from->item_count || k < to->item_count;) {
        size_t item = pn_min_size(item_at(from, i), item_at(to, k));
        int64_t before = item_at(from, i) == item ? pn_copies_at(from, i++) : 0;
        int64_t after = item_at(to, k) == item ? pn_copies_at(to, k++) : 0;
        if (changes && before != after)
            changes[count] = (pannier_change){.item = item, .count = after};
        count += before != after;
    }
    return count;
}

pannier_scenario pn_answer_of_failure(pn_explainer *explainer, pannier_error error) {
    pn_column values = pn_values_of(&explainer->scenarios->problem);
    return (pannier_scenario){
        .status = error == PANNIER_ERROR_MEMORY ? PANNIER_MEMORY_LIMIT : PANNIER_FAILED,
        .unit = {.radix = pn_radix_of(&values), .exponent = pn_exponent_past(&values)},
        .bound = explainer->sense * INT64_MAX,
        .real_bound = (double)explainer->sense * INFINITY};
}

static pannier_scenario without_selection(pannier_scenario answer) {
    return (pannier_scenario){.status = PANNIER_MEMORY_LIMIT,
                              .unit = answer.unit,
                              .bound = answer.bound,
                              .real_bound = answer.real_bound};
}

static pannier_scenario answer_of(const pn_explainer *explainer, const pannier_result *solved) {
    pannier_scenario answer = {.status = solved->status,
                               .unit = solved->value_unit,
                               .bound = solved->bound,
                               .real_bound = solved->real_bound};
    if (solved->selection_count == 0)
        return answer;
    answer.found = true;
    answer.value = solved->value;
    answer.real_value = solved->real_value;
    answer.change_count = list_changes(explainer->result, solved, NULL);
    pannier_change *changes = pn_alloc_result((answer.change_count + 1) * sizeof *changes);
    if (!changes)
        return without_selection(answer);
    list_changes(explainer->result, solved, changes);
    answer.changes = changes;
    return answer;
}

pannier_scenario pn_answer_scenario(pn_explainer *explainer, const pannier_problem *problem,
                                    size_t at_once) {
    pannier_options options = pn_share_of_limits(explainer->scenarios, at_once);
    pannier_result *solved = pn_solve_scenario(explainer->scenarios, problem, &options);
    pannier_scenario answer = solved->error ? pn_answer_of_failure(explainer, solved->error)
                                            : answer_of(explainer, solved);
    pannier_result_free(solved);
    return answer;
}

/* NULL if memory runs out. */
static pannier_change *room_for_changes(pn_explanation *explanation, size_t count) {
    pn_change_block *block = explanation->changes;
    if (!block || block->room - block->count < count) {
        size_t room =
            pn_max_size(block ? pn_min_size(2 * block->room, LARGEST_BLOCK) : FIRST_BLOCK, count);
        block = pn_alloc_result(sizeof *block + room * sizeof *block->changes);
        if (!block)
            return NULL;
        *block = (pn_change_block){.next = explanation->changes, .room = room};
        explanation->changes = block;
    }
    block->count += count;
    return block->changes + block->count - count;
}

pannier_scenario pn_store_answer(pn_explainer *explainer, pannier_scenario answer) {
    const pannier_change *given = answer.changes;
    size_t count = answer.change_count;
    answer.changes = NULL;
    if (!answer.found ||
        (count > FEW_CHANGES && count > BEARABLE_CHANGES / explainer->scenarios->problem.n))
        return answer;
    pannier_change *changes = room_for_changes(explainer->explanation, count);
    if (!changes)
        return without_selection(answer);
    answer.changes = memcpy(changes, given, count * sizeof *changes);
    return answer;
}
