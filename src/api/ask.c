/* One problem, from the caller's struct to a result. */
#include "api/call.h"
#include "api/result.h"
#include "api/solve.h"
#include "runtime/stats.h"

/* INT64_MAX of these units is more than 2^31 items of 2^63 copies each can be worth. */
enum { PAST_REALS = 1024 + 31 + 1, PAST_DECIMALS = PN_MOST_EXPONENT + 30 };

typedef pannier_result *answerer(pn_model *model);

/* Nothing is known of the values, so the bound is beyond any that they could have. */
static pannier_result *unread(pn_model *model) {
    size_t *items = NULL;
    int64_t *counts = NULL;
    pannier_result *result = pn_result_with_items(0, model->counts, &items, &counts);
    if (!result)
        return pn_result_no_memory();
    result->status = (pannier_status)model->run->stop;
    result->bound = INT64_MAX;
    model->value_unit.exponent = model->values.whole  ? 0
                                 : model->values.real ? PAST_REALS
                                                      : PAST_DECIMALS;
    return result;
}

static pn_fault read_model(pn_run *run, const pannier_problem *given, uint32_t *firsts,
                           pn_model *model) {
    pannier_problem problem;
    pn_fault fault = pn_read_problem(given, &problem);
    if (fault.error != PANNIER_OK)
        return fault;
    int64_t grace = pn_insist(run, problem.n);
    fault = pn_model_read(run, &problem, firsts, model);
    pn_grant_grace(run, -grace);
    run->unit = model->value_unit;
    return fault;
}

static pannier_result *ask(const pannier_problem *given, const pn_call *call, answerer *answer) {
    pn_scratch scratch;
    pn_run run;
    pn_run_begin(&run, call, &scratch);
    pn_stats stats;
    if (call->options.stats)
        pn_stats_begin(&run, &stats);
    uint32_t firsts[PN_MOST_BLOCKS];
    pn_model model;
    pn_fault fault = read_model(&run, given, firsts, &model);
    pannier_result *result = fault.error  ? pn_result_failed(fault)
                             : run.halted ? unread(&model)
                                          : answer(&model);
    pn_run_end(&run);
    if (result->error == PANNIER_OK)
        pn_result_describe(result, &model);
    return result;
}

pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call) {
    return ask(given, call, pn_answer_selection);
}

typedef struct question {
    const pannier_problem *problem;
    answerer *answer;
    pannier_result *result;
} question;

static void answer_question(const pn_call *call, pn_fault fault, void *context) {
    question *q = context;
    q->result = fault.error ? pn_result_failed(fault) : ask(q->problem, call, q->answer);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, pn_answer_selection};
    pn_make_call(options, answer_question, &q);
    return q.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    question q = {problem, pn_answer_frontier};
    pn_make_call(options, answer_question, &q);
    return q.result;
}
