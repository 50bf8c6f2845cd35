/* Sweeps, joins and recurses, down to the leaves. */
#include "dp/recursion.h"

#include "dp/split.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <assert.h>

typedef struct recursion {
    const pn_policy *policy;
    atomic_int outcome; /* PN_FOUND until a node fails */
    _Atomic uint64_t work;
} recursion;

typedef struct node {
    recursion *whole;
    pn_halves halves;
    size_t depth; /* of the tasks that it is within */
    double work;  /* of the split that made the halves */
} node;

static bool split(node *own, pn_subproblem *sub) {
    own->work = 0;
    pn_outcome outcome = pn_split(own->whole->policy, sub, &own->halves, &own->work);
    pn_tally(sub->run, PN_SPLITS, outcome == PN_FOUND && own->work > 0);
    own->whole->work += (uint64_t)own->work;
    if (outcome != PN_FOUND)
        own->whole->outcome = (int)outcome;
    return outcome == PN_FOUND;
}

static void solve_halves(node own);

static void solve_half(void *context, size_t index) {
    const node *parent = context;
    pn_subproblem half = parent->halves.sides[index];
    node own = {.whole = parent->whole, .depth = parent->depth + 1};
    if (half.n > 0 && own.whole->outcome == PN_FOUND && split(&own, &half))
        solve_halves(own);
}

/* Dense halves share their parent's capacity, but two sparse ones at once could need more memory
 * than it did. So when that is short they take turns, each on all threads. They also do if one may
 * prove that there is no selection, since the other's work would then depend on timing. */
static bool may_run_together(const node *own) {
    const pn_subproblem *sides = own->halves.sides;
    pn_run *run = sides[0].run;
    return own->halves.exact && sides[0].n > pn_tuning.base_case_items &&
           sides[1].n > pn_tuning.base_case_items && own->depth < pn_tuning.task_depth &&
           (own->whole->policy->halves_fit_together || pn_memory_is_ample(run));
}

/* Taking turns, the larger half continues this loop, which keeps the stack short. */
static void solve_halves(node own) {
    while (!may_run_together(&own)) {
        bool larger = own.halves.sides[1].n >= own.halves.sides[0].n;
        pn_subproblem half = own.halves.sides[larger];
        solve_half(&own, !larger);
        if (half.n == 0 || own.whole->outcome != PN_FOUND || !split(&own, &half))
            return;
    }
    double items = (double)(own.halves.sides[0].n + own.halves.sides[1].n);
    pn_parallel_for(own.halves.sides[0].run, 2,
                    own.work * pn_tuning.halves_work + items * pn_tuning.sort_work, solve_half,
                    &own);
}

/* What is left after the first join only recovers the items, so a stop allows it a moment. */
pn_solution pn_recurse(pn_subproblem root, const pn_policy *policy) {
    pn_technique outer = pn_enter(root.run, PN_RECURSION);
    recursion whole = {.policy = policy, .outcome = PN_FOUND};
    node top = {&whole};
    int64_t optimum = -1;
    if (split(&top, &root)) {
        if (top.halves.exact)
            optimum = root.fixed_value + top.halves.sides[0].target + top.halves.sides[1].target;
        pn_defer_stop_by(root.run, pn_tuning.recovery_nanoseconds);
        solve_halves(top);
        pn_end_deferral(root.run, pn_tuning.recovery_nanoseconds);
        assert(whole.outcome != PN_NONE || !top.halves.exact);
    }
    pn_leave(root.run, outer);
    return (pn_solution){(pn_outcome)whole.outcome, optimum, (double)whole.work};
}
