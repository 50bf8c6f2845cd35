/* One problem, from the caller's struct to a result. */
#include "api/call.h"
#include "api/refine.h"
#include "api/result.h"
#include "runtime/stats.h"

static pannier_result *ask(const pannier_problem *given, const pn_call *call, bool frontier) {
    pn_run run;
    pn_request q = {.run = &run, .frontier = frontier};
    const pannier_problem *problem = &q.problem;
    pn_error error = pn_read_problem(given, &q.problem);
    if (error.code == PANNIER_OK && problem->rules)
        error = pn_read_rules(problem->rules, &q.rules);
    if (error.code != PANNIER_OK)
        return pn_result_failed(error);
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

typedef struct invocation {
    const pannier_problem *problem;
    bool frontier;
    pannier_result *result;
} invocation;

static void answer_request(const pn_call *call, pn_error error, void *context) {
    invocation *q = context;
    q->result = error.code ? pn_result_failed(error) : ask(q->problem, call, q->frontier);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    invocation q = {problem, false};
    pn_make_call(options, answer_request, &q);
    return q.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    invocation q = {problem, true};
    pn_make_call(options, answer_request, &q);
    return q.result;
}
