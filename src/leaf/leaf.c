/* The leaf's loop, and what comes before and after it. */
#include "leaf/leaf.h"

#include "leaf/cardinality_branching.h"
#include "leaf/core_problem.h"
#include "leaf/low_memory_branching.h"
#include "leaf/start.h"
#include "presolve/merge.h"
#include "presolve/reduce.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

static pn_outcome reduce_thoroughly(pn_leaf_search *search) {
    if (pn_sorting_is_due(&search->schedule, search->reducer.sub))
        search->schedule.work_since_sorting = 0;
    return pn_reduce(&search->reducer, true);
}

/* The last sweep was abandoned, and the next could not have more work than it had. */
static bool is_out_of_work(const pn_leaf_search *search) {
    return search->schedule.abandoned && search->schedule.sweep_limit.work >= pn_work_left(search);
}

/* What is left is written off, which ends the loops that call step. */
static pn_outcome give_up(pn_leaf_search *search) {
    search->schedule.overhead += pn_work_left(search) + 1;
    return PN_OPEN;
}

static pn_outcome step(pn_leaf_search *search) {
    pn_reducer *reducer = &search->reducer;
    pn_schedule *schedule = &search->schedule;
    pn_outcome outcome = pn_reduce(reducer, false);
    if (outcome != PN_OPEN)
        return outcome;
    if (pn_structure_is_due(&search->structure, reducer, schedule))
        return pn_try_structure(&search->structure, reducer, schedule, pn_work_left(search));
    if (pn_sorting_is_due(schedule, reducer->sub) || !pn_cores_pay(schedule, reducer->sub))
        outcome = reduce_thoroughly(search);
    if (outcome != PN_OPEN)
        return outcome;
    if (reducer->branches[0].known)
        return pn_branch_on_cardinality(search, step);
    if (is_out_of_work(search))
        return give_up(search);
    if (!search->cores_only && pn_cores_pay(schedule, reducer->sub) &&
        pn_proof_is_due(schedule, reducer->sub))
        return pn_try_proof(schedule, reducer, pn_work_left(search));
    pn_set_sweep_limit(&search->structure, reducer, schedule, pn_work_left(search));
    if (pn_cores_pay(schedule, reducer->sub))
        return pn_solve_cores(schedule, reducer);
    return search->cores_only ? PN_OPEN : pn_solve_all(schedule, reducer);
}

static void unmerge(pn_subproblem *sub, pn_pool *pool) {
    pn_technique outer = pn_resume(sub->run, PN_MERGING);
    int64_t deferral = pn_defer_stop_for(pool, 0);
    pn_unmerge(sub, pool->flags.best);
    pn_end_deferral(sub->run, deferral);
    pn_leave(sub->run, outer);
}

/* Solves the free items that the start has left. */
static pn_outcome search_free_items(pn_leaf_call *call, pn_subproblem *sub) {
    pn_leaf_search search = {
        .reducer = {.sub = sub, .pool = &call->pool, .whole_capacity = call->knapsack.capacity},
        .schedule = pn_first_schedule(),
        .structure = {.solve_leaf = pn_solve_leaf, .depth = call->depth},
        .work_limit = call->work_limit};
    pn_outcome outcome = PN_OPEN;
    do {
        outcome = step(&search);
        if (outcome == PN_NO_MEMORY && call->depth == 0) /* a nested call's caller has other ways */
            outcome = pn_branch_on_items(&search);
    } while (outcome == PN_OPEN && pn_work_left(&search) > 0);
    call->work = pn_work_done(&search);
    unmerge(sub, &call->pool);
    return outcome;
}

static bool open_pool(pn_leaf_call *call) {
    const pn_subproblem *knapsack = &call->knapsack;
    pn_pool *pool = &call->pool;
    assert(knapsack->ids == knapsack->n && !knapsack->taken);
    call->work = 0;
    if (!pn_pool_of_flags(knapsack->run, pool, knapsack->ids,
                          knapsack->fixed_value + knapsack->total.value))
        return false;
    pool->cutoff = pn_clamp(call->cutoff, 0, INT64_MAX);
    pool->bound = call->ceiling > 0 ? pn_min_wide(pool->bound, call->ceiling) : pool->bound;
    pool->step = call->step;
    pool->origin = call->origin;
    pool->reported = call->reported;
    return true;
}

pn_outcome pn_solve_leaf(pn_leaf_call *call) {
    pn_subproblem sub = call->knapsack;
    if (!open_pool(call))
        return pn_failure(sub.run);
    pn_technique outer = pn_enter(sub.run, PN_GREEDY);
    pn_outcome outcome = pn_start(&sub, &call->pool);
    pn_leave(sub.run, outer);
    if (outcome == PN_OPEN)
        outcome = search_free_items(call, &sub);
    PN_DELETE(sub.run, sub.taken, sub.ids);
    return outcome == PN_OPEN && pn_is_proved(&call->pool) ? PN_NONE : outcome;
}

/* The greedy selection is only for a stop to report, or for a gap to accept. */
pn_outcome pn_solve_leaf_densely(pn_leaf_call *call) {
    assert(call->work_limit == INFINITY);
    pn_subproblem sub = call->knapsack;
    if (!open_pool(call))
        return pn_failure(sub.run);
    pn_technique outer = pn_enter(sub.run, PN_GREEDY);
    pn_outcome outcome = pn_start_greedily(&sub, &call->pool);
    pn_leave(sub.run, outer);
    if (sub.run->options.gap > 0 && pn_is_proved(&call->pool)) {
        outcome = PN_NONE;
    } else if (outcome == PN_OPEN) {
        pn_reducer reducer = {.sub = &sub, .pool = &call->pool};
        pn_core_problem all = {.reducer = &reducer, .policy = &pn_dense_policy, .size = sub.n};
        pn_solve_core_problem(&all);
        outcome = pn_close_with_core_problem(&all, &reducer, 0);
    }
    PN_DELETE(sub.run, sub.taken, sub.ids);
    return outcome;
}
