/* One problem, from the caller's struct to a result. */
#include "api/call.h"
#include "api/refine.h"
#include "api/result.h"
#include "runtime/stats.h"

static pannier_result *ask(const pannier_problem *given, const pn_call *call, bool frontier) {
    pn_run run;
    pn_question q = {.run = &run, .frontier = frontier};
    const pannier_problem *problem = &q.problem;
    pn_fault fault = pn_read_problem(given, &q.problem);
    if (fault.error == PANNIER_OK && problem->rules)
        fault = pn_read_rules(problem->rules, &q.rules);
    if (fault.error != PANNIER_OK)
        return pn_result_failed(fault);
    q.values = pn_column_of(problem->values, problem->real_values, problem->decimal_values);
    q.weights = pn_column_of(problem->weights, problem->real_weights, problem->decimal_weights);
    pn_scratch scratch;
    pn_run_begin(&run, call, &scratch);
    pn_stats stats;
    if (call->options.stats)
        pn_stats_begin(&run, &stats);
    pannier_result *result = q.values.whole && q.weights.whole && q.rules.capacity_count == 0
                                 ? pn_answer_in_units(&q)
                             : frontier ? pn_refine_frontier(&q)
                                        : pn_refine_selections(&q);
    pn_run_end(&run);
    if (result->error == PANNIER_OK)
        pn_result_describe(result, &run);
    return result;
}

pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call) {
    return ask(given, call, false);
}

typedef struct request {
    const pannier_problem *problem;
    bool frontier;
    pannier_result *result;
} request;

static void answer_request(const pn_call *call, pn_fault fault, void *context) {
    request *q = context;
    q->result = fault.error ? pn_result_failed(fault) : ask(q->problem, call, q->frontier);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    request q = {problem, false};
    pn_make_call(options, answer_request, &q);
    return q.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    request q = {problem, true};
    pn_make_call(options, answer_request, &q);
    return q.result;
}
