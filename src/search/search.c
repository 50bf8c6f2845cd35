#include "search/search.h"

#include "reduce/merge.h"
#include "reduce/reduce.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/branch.h"
#include "search/start.h"

pn_outcome pn_search_step(pn_searcher *searcher) {
    pn_reducer *reducer = &searcher->reducer;
    pn_schedule *schedule = &searcher->schedule;
    const pn_subproblem *sub = reducer->sub;
    if (sub->run->options.method == PANNIER_METHOD_DENSE)
        return pn_solve_all(reducer);
    pn_outcome outcome = pn_reduce(reducer, false);
    if (outcome == PN_OPEN && (pn_sorting_is_due(schedule, sub) || !pn_cores_pay(schedule, sub)))
        outcome = pn_reduce(reducer, true);
    if (outcome != PN_OPEN)
        return outcome;
    if (reducer->branches[0].known)
        return pn_branch(reducer);
    if (pn_cores_pay(schedule, sub))
        return pn_solve_cores(schedule, reducer);
    return searcher->cores_only ? PN_OPEN : pn_solve_all(reducer);
}

static void restore(pn_subproblem *sub, pn_incumbent *incumbent) {
    pn_technique outer = pn_resume(sub->run, PN_MERGING);
    int64_t grace = pn_insist(sub->run, 0);
    pn_unmerge(sub, incumbent->best);
    pn_grant_grace(sub->run, -grace);
    pn_leave(sub->run, outer);
}

pn_outcome pn_search(pn_subproblem sub, pn_incumbent *incumbent) {
    int64_t capacity = sub.capacity;
    pn_outcome outcome = pn_start(&sub, incumbent);
    if (outcome == PN_OPEN) {
        pn_searcher searcher = {{&sub, incumbent, capacity}, pn_first_schedule()};
        while (outcome == PN_OPEN)
            outcome = pn_search_step(&searcher);
        restore(&sub, incumbent);
    }
    PN_DELETE(sub.run, sub.taken, sub.ids);
    return outcome;
}
