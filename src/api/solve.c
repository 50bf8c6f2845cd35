/* The run of one problem. */
#include "api/solve.h"

#include "api/call.h"
#include "api/pipeline.h"
#include "api/refine.h"
#include "api/refine_frontier.h"
#include "api/result.h"
#include "api/upgraded_result.h"
#include "runtime/taskgroup.h"

enum { PASSES = 3 /* over the items, that even the easiest problem takes */ };

typedef struct solving {
    pn_request *request;
    pannier_result *result;
} solving;

static pannier_result *solve_as_stated(pn_request *request) {
    const pannier_problem *problem = &request->problem;
    bool whole = problem->values && problem->weights && request->rules.capacity_count == 0;
    return whole               ? pn_run_pipeline(request)
           : request->frontier ? pn_refine_frontier(request)
                               : pn_refine_selections(request);
}

/* NULL if the request cannot be upgraded, or the answer is a message, which must be in the caller's
 * own terms. Out of line, so that other calls do without its stack. */
__attribute__((noinline)) static pannier_result *solve_upgraded(pn_request *request) {
    pn_upgrade upgrade;
    pannier_result *result =
        pn_upgrade_begin(request, &upgrade) ? solve_as_stated(&upgrade.request) : NULL;
    request->refuted = result && result->status == PANNIER_INFEASIBLE;
    bool refused = result && result->error && result->error != PANNIER_ERROR_INTERNAL;
    if (result && (request->refuted || refused ||
                   (!result->error && !pn_restate_upgraded(&upgrade, result)))) {
        pannier_result_free(result);
        result = NULL;
    }
    pn_upgrade_end(&upgrade);
    return result;
}

static inline void solve_request(pn_taskgroup *group, void *context) {
    solving *job = context;
    const pannier_rules *rules = &job->request->rules;
    (void)group;
    if (rules->constraint_count > 0 || rules->conflict_count > 0)
        job->result = solve_upgraded(job->request);
    if (!job->result)
        job->result = solve_as_stated(job->request);
}

/* Very many items make a series of short parallel passes, so they move to the region at once. */
pannier_result *pn_solve_one(const pannier_problem *given, const pn_call *call, bool frontier,
                             pannier_status *stop) {
    pn_run run;
    pn_request request; /* set field by field, since clearing it all would take a call */
    request.run = &run;
    request.frontier = frontier;
    request.stated = NULL;
    request.refuted = false;
    const pannier_problem *problem = &request.problem;
    pn_error error = pn_read_problem(given, &request.problem);
    if (error.code == PANNIER_OK && problem->rules)
        error = pn_read_rules(problem->rules, &request.rules);
    else
        request.rules = (pannier_rules){0};
    if (error.code != PANNIER_OK)
        return pn_result_failed(error);
    request.values = pn_column_of(problem->values, problem->real_values, problem->decimal_values);
    request.weights =
        pn_column_of(problem->weights, problem->real_weights, problem->decimal_weights);
    pn_scratch scratch;
    pn_run_begin(&run, call, &scratch);
    pn_stats stats;
    if (call->options.stats)
        pn_stats_begin(&run, &stats);
    solving job = {.request = &request};
    if (!pn_move_to_region(&run, PASSES * pn_tuning.item_work * (double)problem->n, solve_request,
                           &job))
        solve_request(NULL, &job);
    pannier_result *result = job.result;
    *stop = (pannier_status)run.stop;
    pn_run_end(&run);
    if (result->error == PANNIER_OK)
        pn_result_finish(result, &run);
    return result;
}
