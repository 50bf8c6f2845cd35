/* Decides which scenarios follow a solve. */
#include "entry/answer.h"

#include "api/solve.h"
#include "scenario/explain.h"

/* Out of line, so that other calls do without its stack. */
__attribute__((noinline)) static pannier_result *explain(const pannier_problem *given,
                                                         const pn_call *call, pannier_status stop,
                                                         pannier_result *result) {
    pn_scenarios scenarios;
    pn_scenarios_begin(&scenarios, given, call, stop);
    result = pn_explain(&scenarios, result);
    pn_scenarios_end(&scenarios, result);
    return result;
}

pannier_result *pn_answer(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    pannier_result *result = pn_solve_one(given, call, false, &stop);
    if (call->options.flags & PANNIER_EXPLAIN && result->selection_count > 0)
        return explain(given, call, stop, result);
    return result;
}

pannier_result *pn_answer_frontier(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    return pn_solve_one(given, call, true, &stop);
}
