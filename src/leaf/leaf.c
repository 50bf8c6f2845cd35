/* The leaf's methods, each with when it is due, and its loop. */
#include "leaf/leaf.h"

#include "leaf/cardinality_branching.h"
#include "leaf/core_problem.h"
#include "leaf/low_memory_branching.h"
#include "leaf/start.h"
#include "presolve/merge.h"
#include "presolve/reduce.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

static pn_outcome step(pn_leaf_search *search);

/* Dense rows cannot stop at a limit on work, so a node's relaxation never gets them. */
static bool dense_is_asked_for(const pn_leaf_search *search) {
    return search->reducer.sub->run->options.method == PANNIER_METHOD_DENSE &&
           search->work_limit == INFINITY;
}

/* The recursion alone, on dense rows of all the items. The greedy selection is only for a stop to
 * report, or for a gap to accept. */
static pn_outcome solve_densely(pn_leaf_search *search) {
    pn_reducer *reducer = &search->reducer;
    pn_run *run = reducer->sub->run;
    pn_technique outer = pn_enter(run, PN_GREEDY);
    pn_outcome outcome = pn_start_greedily(reducer->sub, reducer->pool);
    pn_leave(run, outer);
    if (run->options.gap > 0 && pn_is_proved(reducer->pool))
        return PN_NONE;
    if (outcome != PN_OPEN)
        return outcome;
    pn_core_problem all = {.reducer = reducer, .policy = &pn_dense_policy, .size = reducer->sub->n};
    pn_solve_core_problem(&all);
    return pn_close_with_core_problem(&all, reducer, 0);
}

static bool is_unstarted(const pn_leaf_search *search) { return search->stage == PN_UNSTARTED; }

static pn_outcome start(pn_leaf_search *search) {
    pn_subproblem *sub = search->reducer.sub;
    pn_pool *pool = search->reducer.pool;
    int64_t capacity = sub->capacity;
    pn_technique outer = pn_enter(sub->run, PN_GREEDY);
    pn_outcome outcome = pn_start(sub, pool);
    pn_leave(sub->run, outer);
    if (outcome == PN_OPEN)
        *search = (pn_leaf_search){
            .stage = PN_UNREDUCED,
            .reducer = {.sub = sub, .pool = pool, .whole_capacity = capacity},
            .schedule = pn_first_schedule(),
            .structure = {.solve_leaf = pn_solve_leaf, .depth = search->structure.depth},
            .work_limit = search->work_limit};
    return outcome;
}

static bool is_unreduced(const pn_leaf_search *search) { return search->stage == PN_UNREDUCED; }

static pn_outcome reduce(pn_leaf_search *search) {
    search->stage = PN_REDUCED;
    return pn_reduce(&search->reducer, false);
}

static bool structure_is_due(const pn_leaf_search *search) {
    return search->stage == PN_REDUCED &&
           pn_structure_is_due(&search->structure, &search->reducer, &search->schedule);
}

static pn_outcome try_structure(pn_leaf_search *search) {
    search->stage = PN_UNREDUCED;
    return pn_try_structure(&search->structure, &search->reducer, &search->schedule,
                            pn_work_left(search));
}

static bool cores_pay(const pn_leaf_search *search) {
    return pn_cores_pay(&search->schedule, search->reducer.sub);
}

static bool sorting_is_due(const pn_leaf_search *search) {
    return search->stage == PN_REDUCED &&
           (pn_sorting_is_due(&search->schedule, search->reducer.sub) || !cores_pay(search));
}

static pn_outcome reduce_thoroughly(pn_leaf_search *search) {
    search->stage = PN_THOROUGHLY_REDUCED;
    if (pn_sorting_is_due(&search->schedule, search->reducer.sub))
        search->schedule.work_since_sorting = 0;
    return pn_reduce(&search->reducer, true);
}

static bool has_branches(const pn_leaf_search *search) { return search->reducer.branches[0].known; }

static pn_outcome branch(pn_leaf_search *search) {
    search->stage = PN_UNREDUCED;
    return pn_branch_on_cardinality(search, step);
}

/* The last sweep was abandoned, and the next could not have more work than it had. */
static bool is_out_of_work(const pn_leaf_search *search) {
    return search->schedule.abandoned && search->schedule.sweep_limit.work >= pn_work_left(search);
}

/* What is left is written off, which ends the loops that call step. */
static pn_outcome give_up(pn_leaf_search *search) {
    search->stage = PN_UNREDUCED;
    search->schedule.overhead += pn_work_left(search) + 1;
    return PN_OPEN;
}

static void prepare_sweeps(pn_leaf_search *search) {
    search->stage = PN_UNREDUCED;
    pn_set_sweep_limit(&search->structure, &search->reducer, &search->schedule,
                       pn_work_left(search));
}

static pn_outcome solve_cores(pn_leaf_search *search) {
    prepare_sweeps(search);
    return pn_solve_cores(&search->schedule, &search->reducer);
}

static pn_outcome solve_all(pn_leaf_search *search) {
    prepare_sweeps(search);
    return search->cores_only ? PN_OPEN : pn_solve_all(&search->schedule, &search->reducer);
}

typedef struct method {
    bool (*is_due)(const pn_leaf_search *search); /* NULL for always */
    pn_outcome (*run)(pn_leaf_search *search);
} method;

static const method METHODS[] = {
    {.is_due = dense_is_asked_for, .run = solve_densely},
    {.is_due = is_unstarted, .run = start},
    {.is_due = is_unreduced, .run = reduce},
    {.is_due = structure_is_due, .run = try_structure},
    {.is_due = sorting_is_due, .run = reduce_thoroughly},
    {.is_due = has_branches, .run = branch},
    {.is_due = is_out_of_work, .run = give_up},
    {.is_due = cores_pay, .run = solve_cores},
    {.run = solve_all},
};

/* Only the reductions leave the stage reduced, so this ends after the first other method. */
static pn_outcome step(pn_leaf_search *search) {
    pn_outcome outcome = PN_OPEN;
    do {
        const method *first = METHODS;
        while (first->is_due && !first->is_due(search))
            first++;
        outcome = first->run(search);
    } while (outcome == PN_OPEN && search->stage != PN_UNREDUCED);
    return outcome;
}

static void unmerge(pn_subproblem *sub, pn_pool *pool) {
    pn_technique outer = pn_resume(sub->run, PN_MERGING);
    int64_t deferral = pn_defer_stop_for(pool, 0);
    pn_unmerge(sub, pool->flags.best);
    pn_end_deferral(sub->run, deferral);
    pn_leave(sub->run, outer);
}

static pn_outcome solve(pn_leaf_call *call) {
    pn_subproblem sub = call->knapsack;
    pn_pool *pool = &call->pool;
    /* Most small knapsacks end at the start, so the rest of the state is set only after that. */
    pn_leaf_search search;
    search.stage = PN_UNSTARTED;
    search.reducer.sub = &sub;
    search.reducer.pool = pool;
    search.structure.depth = call->depth;
    search.work_limit = call->work_limit;
    pn_outcome outcome = step(&search);
    if (search.stage != PN_UNSTARTED) {
        while (outcome == PN_OPEN && pn_work_left(&search) > 0)
            outcome = step(&search);
        if (outcome == PN_NO_MEMORY && pool->reported)
            outcome = pn_branch_on_items(&search.reducer, pn_solve_leaf);
        call->work = pn_work_done(&search);
        unmerge(&sub, pool);
    }
    PN_DELETE(sub.run, sub.taken, sub.ids);
    return outcome == PN_OPEN && pn_is_proved(pool) ? PN_NONE : outcome;
}

pn_outcome pn_solve_leaf(pn_leaf_call *call) {
    const pn_subproblem *knapsack = &call->knapsack;
    pn_pool *pool = &call->pool;
    assert(knapsack->ids == knapsack->n && !knapsack->taken);
    call->work = 0;
    if (!pn_pool_of_flags(knapsack->run, pool, knapsack->ids,
                          knapsack->fixed_value + knapsack->total.value))
        return pn_failure(knapsack->run);
    pool->cutoff = pn_clamp(call->cutoff, 0, INT64_MAX);
    pool->bound = call->ceiling > 0 ? pn_min_wide(pool->bound, call->ceiling) : pool->bound;
    pool->step = call->step;
    pool->origin = call->origin;
    pool->reported = call->reported;
    return solve(call);
}
