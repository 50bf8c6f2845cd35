/* One problem, from the caller's struct to a result. */
#include "api/call.h"
#include "api/result.h"
#include "api/rules/answer.h"
#include "api/rules/terms.h"
#include "api/solve.h"
#include "runtime/stats.h"

/* Nothing is known of the values, so the bound is beyond any that they could have. */
static pannier_result *unread(pn_model *model) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(0, model->counts, &items, &counts);
    if (!result)
        return pn_result_no_memory();
    result->status = (pannier_status)model->run->stop;
    result->bound = INT64_MAX;
    model->value_unit.exponent = pn_exponent_past(&model->values);
    return result;
}

static pannier_result *answer_plainly(pn_run *run, const pannier_problem *problem, bool frontier) {
    uint32_t firsts[PN_MOST_BLOCKS];
    pn_model model;
    int64_t grace = pn_insist(run, problem->n);
    pn_fault fault = pn_model_read(run, problem, firsts, &model);
    pn_grant_grace(run, -grace);
    run->unit = model.value_unit;
    pannier_result *result = fault.error   ? pn_result_failed(fault)
                             : run->halted ? unread(&model)
                             : frontier    ? pn_answer_frontier(&model)
                                           : pn_answer_selection(&model);
    if (result->error == PANNIER_OK) {
        result->selection_count = !frontier;
        pn_result_set_units(result, &model);
    }
    return result;
}

static pannier_result *ask(const pannier_problem *given, const pn_call *call, bool frontier) {
    pannier_problem problem;
    pannier_rules rules;
    pn_fault fault = pn_read_problem(given, &problem);
    if (fault.error == PANNIER_OK && problem.rules)
        fault = pn_read_rules(problem.rules, &rules);
    if (fault.error != PANNIER_OK)
        return pn_result_failed(fault);
    pn_scratch scratch;
    pn_run run;
    pn_run_begin(&run, call, &scratch);
    pn_stats stats;
    if (call->options.stats)
        pn_stats_begin(&run, &stats);
    pannier_result *result = problem.rules && pn_has_rules(&rules)
                                 ? pn_answer_rules(&run, &problem, &rules, frontier)
                                 : answer_plainly(&run, &problem, frontier);
    pn_run_end(&run);
    if (result->error == PANNIER_OK)
        pn_result_describe(result, &run);
    return result;
}

pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call) {
    return ask(given, call, false);
}

typedef struct question {
    const pannier_problem *problem;
    bool frontier;
    pannier_result *result;
} question;

static void answer_question(const pn_call *call, pn_fault fault, void *context) {
    question *q = context;
    q->result = fault.error ? pn_result_failed(fault) : ask(q->problem, call, q->frontier);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, false};
    pn_make_call(options, answer_question, &q);
    return q.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, true};
    pn_make_call(options, answer_question, &q);
    return q.result;
}
