/* The driver of the recursion: it splits a subproblem, and solves the halves as tasks or in turn.
 */
#include "dp/recursion.h"

#include "dp/split.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <assert.h>

/* What all subproblems of one recursion share. */
typedef struct recursion {
    pn_run *run;
    const pn_policy *policy;
    atomic_int outcome; /* PN_FOUND until a subproblem has another */
    _Atomic uint64_t work;
} recursion;

/* A subproblem that has been split. */
typedef struct frame {
    recursion *whole;
    size_t depth; /* of the calls that it is within */
    pn_halves halves;
    double work; /* of the split */
} frame;

/* Whether there are now halves to solve. */
static bool split(frame *own, pn_dp_problem *problem) {
    recursion *whole = own->whole;
    pn_outcome outcome = pn_split(whole->run, whole->policy, problem, &own->halves, &own->work);
    pn_tally(whole->run, PN_SPLITS, outcome == PN_FOUND && own->work > 0);
    whole->work += (uint64_t)own->work;
    if (outcome != PN_FOUND)
        whole->outcome = (int)outcome;
    return outcome == PN_FOUND && own->halves.count > 0;
}

static bool split_half(frame *own, pn_dp_problem half) {
    const recursion *whole = own->whole;
    return whole->outcome == PN_FOUND && whole->policy->size(&half) > 0 && split(own, &half);
}

static void solve_halves(frame *own);

static void solve_half(void *context, size_t side) {
    const frame *parent = context;
    frame own; /* the split sets the rest */
    own.whole = parent->whole;
    own.depth = parent->depth + 1;
    if (split_half(&own, parent->halves.sides[side]))
        solve_halves(&own);
}

/* Two halves at once can need more memory than their parent did, so when that is short they take
 * turns, each on all threads. They also do if one may prove that there is no selection, since the
 * other's work would then depend on timing. */
static bool may_run_together(const frame *own) {
    const pn_policy *policy = own->whole->policy;
    const pn_dp_problem *sides = own->halves.sides;
    return own->halves.exact && own->depth < pn_tuning.task_depth && !policy->is_small(&sides[0]) &&
           !policy->is_small(&sides[1]) &&
           (policy->halves_fit_together || pn_memory_is_ample(own->whole->run));
}

/* Where they take turns, the larger half continues this loop, so the stack has O(log n) frames. */
static void solve_halves(frame *own) {
    const pn_policy *policy = own->whole->policy;
    const pn_dp_problem *sides = own->halves.sides;
    while (!may_run_together(own)) {
        bool larger = policy->size(&sides[1]) >= policy->size(&sides[0]);
        solve_half(own, !larger);
        if (!split_half(own, sides[larger]))
            return;
    }
    double size = (double)(policy->size(&sides[0]) + policy->size(&sides[1]));
    double work = own->work * pn_tuning.halves_work + size * pn_tuning.sort_work;
    pn_parallel_for(own->whole->run, 2, work, solve_half, own);
}

/* Returns the halves of the first split, which are not exact if that failed. What follows that
 * split only recovers the selection, so a stop allows it a moment. */
static pn_halves recurse(recursion *whole, pn_dp_problem *root) {
    pn_technique outer = pn_enter(whole->run, PN_RECURSION);
    frame top = {.whole = whole};
    bool halved = split(&top, root);
    pn_halves first = top.halves;
    first.exact &= whole->outcome == PN_FOUND;
    if (halved) {
        pn_defer_stop_by(whole->run, pn_tuning.recovery_nanoseconds);
        solve_halves(&top);
        pn_end_deferral(whole->run, pn_tuning.recovery_nanoseconds);
        assert(whole->outcome != PN_NONE || !first.exact);
    }
    pn_leave(whole->run, outer);
    return first;
}

pn_solution pn_recurse(pn_subproblem root, const pn_policy *policy) {
    recursion whole = {.run = root.run, .policy = policy, .outcome = PN_FOUND};
    pn_dp_problem problem = {.items = root};
    pn_halves first = recurse(&whole, &problem);
    /* After an exact join, each half's target is its optimum. */
    int64_t optimum = first.exact ? problem.items.fixed_value : -1;
    for (size_t side = 0; side < first.count && first.exact; side++)
        optimum += first.sides[side].items.target;
    return (pn_solution){
        .outcome = (pn_outcome)whole.outcome, .optimum = optimum, .work = (double)whole.work};
}

pn_outcome pn_recurse_stages(const pn_stage_problem *root) {
    recursion whole = {.run = root->order->run, .policy = &pn_stage_policy, .outcome = PN_FOUND};
    recurse(&whole, &(pn_dp_problem){.stages = *root});
    return (pn_outcome)whole.outcome;
}
