/* Indexes the row, sorts the other stages' options, and lists their sets (flip_sets.h). */
#include "dp/meet_in_the_middle.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#define SORT_NAME(verb) verb##_by_cost
#define SORT_TYPE pn_option_state
#define SORT_BEFORE(a, b) ((a)->cost != (b)->cost ? (a)->cost < (b)->cost : (a)->link < (b)->link)
#include "runtime/sort_template.h"

/* Lists the affordable options of the stages from `first_stage` on. */
static bool sort_options(pn_flip_sets *sets, size_t first_stage) {
    const pn_stage_order *order = sets->row->order;
    for (uint32_t i = 0; i < order->core->count; i++) {
        const pn_option *option = &order->options[i];
        sets->sorted[sets->count] = option->first;
        sets->sorted[sets->count].link = i;
        sets->count += option->stage >= first_stage && option->first.cost <= sets->row->gap;
    }
    if (!sort_by_cost(order->run, sets->sorted, sets->count) ||
        !PN_NEW(order->run, sets->before, sets->count + 1))
        return false;
    sets->before[0] = PN_EMPTY_COMPLETION;
    for (size_t i = 0; i < sets->count; i++) {
        sets->before[i + 1] = pn_completion_of_option(pn_sorted_option(sets, i));
        pn_add_completion(&sets->before[i + 1], &sets->before[i]);
    }
    return true;
}

/* Each state is in [least, greatest], so a set must end in [low - greatest, high - least]. */
static void relax_goal(pn_flip_sets *sets) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        pn_goal goal = sets->row->goal[axis];
        pn_wide least = sets->index.least[axis];
        pn_wide greatest = sets->index.greatest[axis];
        sets->relaxed[axis] = (pn_goal){.low = goal.low - greatest,
                                        .high = goal.high - least,
                                        .free_low = goal.free_low - greatest,
                                        .free_high = goal.free_high - least,
                                        .slack = goal.slack};
    }
}

/* A set has no more flips than there are stages, or than the gap affords of the cheapest. */
static size_t most_flips(const pn_flip_sets *sets, size_t stages) {
    size_t flips = 0;
    for (int64_t cost = 0; flips < pn_min_size(stages, sets->count) && cost <= sets->row->gap;)
        cost += sets->sorted[flips++].cost;
    return pn_max_size(flips, 1);
}

/* Single flips go first, with up to half of the work, since a costly one may be just what the row
 * lacks. They are all the sets there are if the gap cannot afford the cheapest twice. */
static pn_outcome list_all_sets(pn_flip_sets *sets, size_t stages, double work_limit) {
    relax_goal(sets);
    sets->most_flips = 1;
    pn_outcome outcome = pn_list_flip_sets(sets, work_limit / 2);
    if ((outcome != PN_NONE && outcome != PN_OPEN) || sets->count == 0 ||
        (outcome == PN_NONE && 2 * sets->sorted->cost > sets->row->gap))
        return outcome;
    sets->most_flips = most_flips(sets, stages);
    return pn_list_flip_sets(sets, work_limit);
}

pn_outcome pn_meet_in_the_middle(pn_option_row *row, size_t stages, double work_limit,
                                 pn_selection_visitor *visit) {
    const pn_stage_order *order = row->order;
    pn_run *run = order->run;
    pn_technique outer = pn_enter(run, PN_MEET_IN_THE_MIDDLE);
    pn_flip_sets sets = {.row = row, .visit = visit};
    bool ready = pn_join_index_build(run, &row->list, &sets.index) &&
                 PN_NEW(run, sets.sorted, order->core->count + 1) && sort_options(&sets, stages);
    pn_outcome outcome =
        ready ? list_all_sets(&sets, order->stage_count - stages, work_limit) : pn_failure(run);
    row->work += (double)(sets.work + sets.count) + (double)row->list.length / 2;
    pn_count_cells(run, sets.work);
    pn_join_index_end(&sets.index);
    PN_DELETE(run, sets.sorted, order->core->count + 1);
    PN_DELETE(run, sets.before, sets.count + 1);
    pn_leave(run, outer);
    return outcome;
}
