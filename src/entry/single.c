/* pannier_solve and pannier_frontier. */
#include "api/call.h"
#include "api/result.h"
#include "entry/answer.h"

typedef struct single_call {
    const pannier_problem *problem;
    bool frontier;
    pannier_result *result;
} single_call;

static void solve_single(const pn_call *call, pn_error error, void *context) {
    single_call *single = context;
    single->result = error.code != PANNIER_OK ? pn_result_failed(error)
                     : single->frontier       ? pn_answer_frontier(single->problem, call)
                                              : pn_answer(single->problem, call);
}

pannier_result *pannier_solve(const pannier_problem *problem, const pannier_options *options) {
    single_call single = {.problem = problem};
    pn_make_call(options, solve_single, &single);
    return single.result;
}

pannier_result *pannier_frontier(const pannier_problem *problem, const pannier_options *options) {
    single_call single = {.problem = problem, .frontier = true};
    pn_make_call(options, solve_single, &single);
    return single.result;
}
