/* The driver of the recursion, and its OpenMP tasks: the two sweeps of a subproblem, which the join
 * waits for, and its two halves, which nothing waits for but the end of the recursion. */
#include "dp/recursion.h"

#include "dp/form.h"
#include "dp/split.h"
#include "runtime/taskgroup.h"
#include "runtime/workspace.h"

#include <assert.h>

/* The sweep of one half of the items, into its own row. */
typedef struct row_sweep {
    pn_sweep *sweep;
    size_t side;
    pn_half_sweeper *sweep_half;
    bool done;
} row_sweep;

static void sweep_row(void *context) {
    row_sweep *row = context;
    row->done = row->sweep_half(row->sweep, row->side);
}

static void spawn_sweeps(pn_taskgroup *group, void *context) {
    row_sweep *rows = context;
    rows->sweep->group = group;
    for (row_sweep *row = rows; row < rows + rows->sweep->row_count; row++) {
        pn_task task = pn_new_task(group);
        if (task.deferred) {
#pragma omp task firstprivate(task, row)
            pn_run_task(&task, sweep_row, row);
        } else {
            pn_run_task(&task, sweep_row, row);
        }
    }
}

bool pn_sweep_halves(pn_sweep *sweep, double work, pn_half_sweeper *sweep_half) {
    row_sweep rows[2] = {{.sweep = sweep, .side = 0, .sweep_half = sweep_half},
                         {.sweep = sweep, .side = 1, .sweep_half = sweep_half}};
    pn_run_taskgroup(sweep->run, work, spawn_sweeps, rows);
    return rows[0].done && rows[sweep->row_count - 1].done && !sweep->run->halted;
}

/* What all subproblems of one recursion share. */
typedef struct recursion {
    pn_run *run;
    const pn_policy *policy;
    atomic_int outcome; /* PN_FOUND until a subproblem has another */
    _Atomic uint64_t work;
} recursion;

/* Where in the recursion a subproblem is. */
typedef struct place {
    recursion *whole;
    size_t depth;        /* of the stack, if no task were deferred */
    pn_taskgroup *group; /* in which its halves may run on after it has returned; or NULL */
} place;

/* A subproblem that has been split. */
typedef struct frame {
    place at;
    pn_halves halves;
    double work; /* of the split */
} frame;

/* One that is yet to be. A task has its own copy, since it may outlive its parent. */
typedef struct half {
    place at;
    pn_dp_problem problem;
} half;

/* Whether there are now halves to solve. */
static bool split(frame *own, pn_dp_problem *problem) {
    recursion *whole = own->at.whole;
    pn_outcome outcome = pn_split(whole->run, whole->policy, problem, &own->halves, &own->work);
    pn_tally(whole->run, PN_SPLITS, outcome == PN_FOUND && own->work > 0);
    whole->work += (uint64_t)own->work;
    if (outcome != PN_FOUND)
        whole->outcome = (int)outcome;
    return outcome == PN_FOUND && own->halves.count > 0;
}

static bool split_half(frame *own, pn_dp_problem problem) {
    const recursion *whole = own->at.whole;
    return whole->outcome == PN_FOUND && whole->policy->size(&problem) > 0 && split(own, &problem);
}

static half half_of(const frame *parent, size_t side, pn_taskgroup *group) {
    return (half){.at = {.whole = parent->at.whole, .depth = parent->at.depth + 1, .group = group},
                  .problem = parent->halves.sides[side]};
}

static void solve_halves(frame *own);

static void solve_half(void *context) {
    const half *given = context;
    frame own; /* the split sets the rest */
    own.at = given->at;
    if (split_half(&own, given->problem))
        solve_halves(&own);
}

static void spawn_halves(pn_taskgroup *group, void *parent) {
    for (size_t side = 0; side < 2; side++) {
        half own = half_of(parent, side, group->shared ? group : NULL);
        pn_task task = pn_new_task(group);
        if (task.deferred) {
#pragma omp task firstprivate(task, own)
            pn_run_task(&task, solve_half, &own);
        } else {
            pn_run_task(&task, solve_half, &own);
        }
    }
}

static double work_of_halves(const frame *own) {
    const pn_policy *policy = own->at.whole->policy;
    const pn_dp_problem *sides = own->halves.sides;
    double size = (double)(policy->size(&sides[0]) + policy->size(&sides[1]));
    return own->work * pn_tuning.halves_work + size * pn_tuning.sort_work;
}

/* Two halves at once can need more memory than their parent did, so when that is short they take
 * turns, each on all threads. They also do if one may prove that there is no selection, since the
 * other's work would then depend on timing. */
static bool may_run_together(const frame *own) {
    const pn_policy *policy = own->at.whole->policy;
    const pn_dp_problem *sides = own->halves.sides;
    return own->halves.exact && own->at.depth < pn_tuning.task_depth &&
           work_of_halves(own) >= pn_tuning.task_work && !policy->is_small(&sides[0]) &&
           !policy->is_small(&sides[1]) &&
           (policy->halves_fit_together || pn_memory_is_ample(own->at.whole->run));
}

/* Where they take turns, the smaller half gets no group, so it and all its descendants have
 * finished when it returns. The larger continues this loop, so the stack has O(log n) frames. */
static void solve_halves(frame *own) {
    const pn_policy *policy = own->at.whole->policy;
    const pn_dp_problem *sides = own->halves.sides;
    while (!may_run_together(own)) {
        bool larger = policy->size(&sides[1]) >= policy->size(&sides[0]);
        half smaller = half_of(own, !larger, NULL);
        solve_half(&smaller);
        if (!split_half(own, sides[larger]))
            return;
    }
    if (own->at.group)
        spawn_halves(own->at.group, own);
    else
        pn_run_taskgroup(own->at.whole->run, work_of_halves(own), spawn_halves, own);
}

/* Returns the halves of the first split, which are not exact if that failed. What follows that
 * split only recovers the selection, so a stop allows it a moment. */
static pn_halves recurse(recursion *whole, pn_dp_problem *root) {
    pn_technique outer = pn_enter(whole->run, PN_RECURSION);
    frame top = {.at.whole = whole};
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
