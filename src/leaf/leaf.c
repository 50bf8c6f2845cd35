#include "leaf/leaf.h"

#include "leaf/cardinality_branching.h"
#include "leaf/low_memory_branching.h"
#include "leaf/start.h"
#include "presolve/merge.h"
#include "presolve/reduce.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

/* The next sweep would take more than is left. */
static pn_outcome give_up(pn_leaf_search *searcher) {
    searcher->schedule.overhead += pn_work_left(searcher) + 1;
    return PN_OPEN;
}

static pn_outcome step(pn_leaf_search *searcher) {
    pn_reducer *reducer = &searcher->reducer;
    pn_schedule *schedule = &searcher->schedule;
    pn_inspector *inspector = &searcher->inspector;
    const pn_subproblem *sub = reducer->sub;
    if (sub->run->options.method == PANNIER_METHOD_DENSE)
        return pn_solve_all(schedule, reducer);
    pn_outcome outcome = pn_reduce(reducer, false);
    if (outcome == PN_OPEN && pn_inspection_is_due(inspector, reducer, schedule))
        return pn_inspect(inspector, reducer, schedule, pn_work_left(searcher));
    if (outcome == PN_OPEN && (pn_sorting_is_due(schedule, sub) || !pn_cores_pay(schedule, sub)))
        outcome = pn_reduce(reducer, true);
    if (outcome != PN_OPEN)
        return outcome;
    if (reducer->branches[0].known)
        return pn_branch_on_cardinality(searcher, step);
    if (schedule->refused && schedule->sweep_limit.work >= pn_work_left(searcher))
        return give_up(searcher);
    pn_set_sweep_limit(inspector, reducer, schedule, pn_work_left(searcher));
    if (pn_cores_pay(schedule, sub))
        return pn_solve_cores(schedule, reducer);
    return searcher->cores_only ? PN_OPEN : pn_solve_all(schedule, reducer);
}

static void restore(pn_subproblem *sub, pn_pool *pool) {
    pn_technique outer = pn_resume(sub->run, PN_MERGING);
    int64_t deferral = pn_defer_stop_for(pool, 0);
    pn_unmerge(sub, pool->flags.best);
    pn_end_deferral(sub->run, deferral);
    pn_leave(sub->run, outer);
}

static pn_outcome search(pn_leaf_call *call) {
    pn_subproblem sub = call->knapsack;
    pn_pool *pool = &call->pool;
    pn_outcome outcome = pn_start(&sub, pool);
    if (outcome == PN_OPEN) {
        pn_leaf_search searcher = {.reducer = {.sub = &sub,
                                               .pool = pool,
                                               .whole_capacity = call->knapsack.capacity,
                                               .unmerged = call->unmerged},
                                   .schedule = pn_first_schedule(),
                                   .inspector = {.solve_leaf = pn_solve_leaf, .depth = call->depth},
                                   .work_limit = call->work_limit};
        while (outcome == PN_OPEN && pn_work_left(&searcher) > 0)
            outcome = step(&searcher);
        if (outcome == PN_NO_MEMORY && pool->reported &&
            sub.run->options.method != PANNIER_METHOD_DENSE)
            outcome = pn_branch_on_items(&searcher.reducer, pn_solve_leaf);
        call->work = pn_work_done(&searcher);
        restore(&sub, pool);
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
    return search(call);
}
