/* Divides the variables between the lists, chooses their keys, and builds them for the join. */
#include "tree/two_lists.h"

#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "tree/list_join.h"

#include <math.h>

enum { SET_BYTES = 128 /* at the peak, for a set of each list */ };

/* Each group goes to the list that is shorter so far. False if they cannot take all. */
static bool plan_lists(pn_list_pair *both, int32_t most_cost, double most_sets) {
    pn_set_list *lists = both->lists;
    for (size_t i = 0; i < 2; i++)
        pn_begin_set_list(&lists[i], &both->binaries, most_cost,
                          both->variables + i * both->binaries.count);
    size_t own = 0;
    for (both->planned = 0; both->planned < both->binaries.count; both->planned++) {
        if (both->planned == both->binaries.list[both->planned].group_from)
            own = lists[1].expected < lists[0].expected;
        if (!pn_plan_variable(&lists[own], (uint32_t)both->planned, most_sets))
            break;
    }
    both->solve->work += pn_tuning.step_work * (double)both->planned;
    return both->planned == both->binaries.count;
}

static bool list_amounts(pn_list_pair *both) {
    const pn_model *model = both->core->model;
    if (!PN_NEW(both->run, both->amounts, (both->m + 1) * both->planned) ||
        !PN_NEW(both->run, both->keys, both->planned) ||
        !PN_NEW(both->run, both->flips, both->planned))
        return false;
    for (size_t i = 0; i <= both->m; i++)
        for (size_t k = 0; k < both->planned; k++)
            pn_planned_column(both, i)[k] = pn_binary_amount(
                both->core, i < both->m ? model->constraints[i].amounts : model->values,
                &both->binaries.list[k]);
    return true;
}

/* sum |amount|, over the planned variables. */
static pn_wide size_of(const pn_list_pair *both, size_t column) {
    pn_wide size = 0;
    for (size_t k = 0; k < both->planned; k++)
        size += pn_abs(pn_planned_column(both, column)[k]);
    return size;
}

/* A total has no choice if its limits are equal, or if one unit of slack costs |y[i]| > gap. Each
 * such constraint gets a factor above the size of the key so far, or the greatest with which
 *
 *     size(v) + sum f[i] size(a[i]) <= INT64_MAX.
 *
 * With no factor, a key is what some flips add to the value, which model.h limits to as much. */
static void choose_keys(pn_list_pair *both) {
    const pn_core *core = both->core;
    pn_wide key_size = size_of(both, both->m);
    for (size_t k = 0; k < both->planned; k++)
        both->keys[k] = (int64_t)pn_planned_column(both, both->m)[k];
    both->key_offset = -(pn_wide)core->lagrangian->value;
    for (size_t i = 0; i < both->m; i++) {
        pn_wide y = core->lagrangian->multipliers[i];
        if (core->low[i] != core->high[i] && pn_abs(y) >> core->cost_shift <= both->gap)
            continue;
        pn_wide total = y < 0 ? core->low[i] : core->high[i];
        pn_wide size = pn_max_wide(size_of(both, i), pn_abs(total)) + 1;
        pn_wide factor = pn_clamp_wide((INT64_MAX - key_size) / size, 0, key_size + 1);
        for (size_t k = 0; k < both->planned; k++)
            both->keys[k] += (int64_t)(factor * pn_planned_column(both, i)[k]);
        both->key_offset += factor * total;
        key_size += factor * size;
    }
    pn_narrow_window(both);
}

/* The values of sets are nearly normal, so the window has about width / (2.5 deviation) of the
 * pairs. A variable is in about exp(-b cost) / (1 + exp(-b cost)) of the sets, with b as in
 * bound/entropy.h; log(pairs) / (2 gap) stands for that. */
static double expected_work(const pn_list_pair *both) {
    double lengths[2] = {both->lists[0].expected, both->lists[1].expected};
    double b = log(lengths[0] * lengths[1]) / (2 * (both->gap + 1.0));
    double variance = 1;
    for (size_t k = 0; k < both->planned; k++) {
        double value = (double)pn_planned_column(both, both->m)[k];
        double share = 1 / (1 + exp(b * (double)pn_binary_cost(&both->binaries.list[k])));
        variance += value * value * share * (1 - share);
    }
    double width = (double)(both->greatest_key - both->least_key + 1);
    double pairs = 0;
    for (size_t i = 0; i < PN_COST_LEVELS; i++)
        for (size_t j = 0; j < PN_COST_LEVELS && i + j < PN_COST_LEVELS; j++)
            pairs += both->lists[0].by_cost[i] * both->lists[1].by_cost[j];
    pairs *= fmin(width / (2.5 * sqrt(variance)), 1);
    return pn_tuning.list_work * (lengths[0] + lengths[1]) + pn_tuning.total_work * pairs;
}

typedef struct building {
    pn_list_pair *both;
    double work[2];
    bool built[2];
} building;

static void build_list(void *context, size_t side) {
    building *job = context;
    job->built[side] =
        pn_build_set_list(&job->both->lists[side], job->both->keys, &job->work[side]);
}

static bool build_lists(pn_list_pair *both) {
    building job = {.both = both};
    double sets = both->lists[0].expected + both->lists[1].expected;
    pn_parallel_for(both->run, 2, sets, build_list, &job);
    both->solve->work += job.work[0] + job.work[1];
    return job.built[0] && job.built[1];
}

static pn_outcome plan_and_join(pn_list_pair *both, double most_sets) {
    pn_core_solve *solve = both->solve;
    if (!plan_lists(both, both->gap, most_sets)) {
        if (!both->sampling)
            return PN_OPEN;
        plan_lists(both, (int32_t)(both->gap * pn_tuning.sampled_gap_share), most_sets);
    }
    if (!list_amounts(both))
        return PN_NO_MEMORY;
    choose_keys(both);
    if (!both->sampling && expected_work(both) > solve->work_limit)
        return PN_OPEN;
    if (!build_lists(both))
        return PN_NO_MEMORY;
    pn_count_cells(both->run, both->lists[0].length + both->lists[1].length);
    return pn_join_lists(both);
}

static pn_outcome solve_by_lists(pn_core_solve *solve, double most_sets, bool sampling) {
    const pn_model *model = solve->core->model;
    pn_run *run = model->run;
    pn_list_pair both = {.solve = solve,
                         .core = solve->core,
                         .run = run,
                         .m = model->constraint_count,
                         .sampling = sampling};
    most_sets = fmin(most_sets, (double)pn_row_allowance(run) / SET_BYTES);
    pn_narrow_window(&both);
    pn_outcome outcome = both.gap < 0 ? PN_NONE : PN_NO_MEMORY;
    if (both.gap >= 0 && pn_list_binaries(solve->core, both.gap, &both.binaries) &&
        PN_NEW(run, both.variables, 2 * both.binaries.count)) {
        outcome = plan_and_join(&both, most_sets);
        pn_set_list_end(&both.lists[0]);
        pn_set_list_end(&both.lists[1]);
    }
    PN_DELETE(run, both.flips, both.planned);
    PN_DELETE(run, both.keys, both.planned);
    PN_DELETE(run, both.amounts, (both.m + 1) * both.planned);
    PN_DELETE(run, both.variables, 2 * both.binaries.count);
    PN_DELETE(run, both.binaries.list, both.binaries.room);
    return solve->pool->failed || run->halted ? pn_failure(run) : outcome;
}

pn_outcome pn_join_two_lists(pn_core_solve *solve) {
    pn_run *run = solve->core->model->run;
    pn_technique outer = pn_enter(run, PN_TWO_LISTS);
    double most_sets =
        fmin(solve->work_limit / (2 * pn_tuning.list_work), pn_tuning.most_list_sets);
    pn_outcome outcome = solve_by_lists(solve, most_sets, false);
    pn_leave(run, outer);
    return outcome == PN_NO_MEMORY && !solve->pool->failed ? PN_OPEN : outcome;
}

bool pn_sample_two_lists(pn_core_solve *solve, double most_sets) {
    pn_outcome outcome = solve_by_lists(solve, most_sets, true);
    return outcome == PN_NONE || outcome == PN_OPEN;
}
