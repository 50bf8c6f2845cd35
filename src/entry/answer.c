/* Decides which scenarios follow a solve. */
#include "entry/answer.h"

#include "api/call.h"
#include "api/input.h"
#include "api/result.h"
#include "api/solve.h"
#include "scenario/budget_solves.h"
#include "scenario/explain.h"
#include "scenario/infeasible_rules.h"
#include "scenario/point_selections.h"

/* Returns the result that it is given, or frees that and returns another. */
typedef pannier_result *scenario_job(pn_scenarios *scenarios, pannier_result *result);

/* Out of line, so that other calls do without its stack. */
__attribute__((noinline)) static pannier_result *
run_scenarios(scenario_job *job, const pannier_problem *given, const pn_call *call,
              pannier_status stop, pannier_result *result) {
    pn_scenarios scenarios;
    pn_scenarios_begin(&scenarios, given, call, stop);
    result = job(&scenarios, result);
    pn_scenarios_end(&scenarios, result);
    if (!scenarios.unsound)
        return result;
    pannier_result_free(result);
    return pn_result_unsound();
}

static pannier_result *with_infeasible_rules(const pannier_problem *given, const pn_call *call,
                                             pannier_status stop, pannier_result *result) {
    if (result->status != PANNIER_INFEASIBLE || call->options.flags & PANNIER_NO_INFEASIBLE_RULES)
        return result;
    return run_scenarios(pn_find_infeasible_rules, given, call, stop, result);
}

pannier_result *pn_answer(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    pannier_result *result = pn_solve_one(given, call, false, &stop);
    if (call->options.flags & PANNIER_EXPLAIN && result->selection_count > 0)
        return run_scenarios(pn_explain, given, call, stop, result);
    return with_infeasible_rules(given, call, stop, result);
}

/* The rules of a frontier that may be solved one budget at a time; false for any other. */
static bool read_budget_rules(const pannier_problem *given, const pn_call *call,
                              pannier_rules *rules) {
    pannier_problem problem;
    return call->options.points > 0 && pn_read_problem(given, &problem).code == PANNIER_OK &&
           problem.rules && pn_read_rules(problem.rules, rules).code == PANNIER_OK &&
           rules->best <= 1 && rules->differ_by == 0;
}

/* A sweep has PANNIER_GAP_LIMIT if it has given way, or if rounding has left it open. In both cases
 * the budgets are then solved one by one. */
pannier_result *pn_answer_frontier(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    pannier_rules rules;
    bool by_budget = read_budget_rules(given, call, &rules);
    pannier_result *result =
        by_budget && pn_unswept_rule(&rules) ? NULL : pn_solve_one(given, call, true, &stop);
    if (!result || (by_budget && result->status == PANNIER_GAP_LIMIT))
        result = run_scenarios(pn_solve_budgets, given, call, stop, result);
    else if (call->options.flags & PANNIER_SELECTIONS && result->point_count > 0)
        result = run_scenarios(pn_select_points, given, call, stop, result);
    return with_infeasible_rules(given, call, stop, result);
}
