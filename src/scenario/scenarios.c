/* Runs scenarios under one call's limits, and counts what they take. */
#include "scenario/scenarios.h"

#include "api/call.h"
#include "api/solve.h"
#include "runtime/team.h"

void pn_scenarios_begin(pn_scenarios *scenarios, const pannier_problem *given, const pn_call *call,
                        pannier_status stop) {
    *scenarios = (pn_scenarios){.each = {.size = sizeof scenarios->each,
                                         .method = call->options.method,
                                         .threads = call->options.threads,
                                         .memory_limit = call->options.memory_limit,
                                         .gap = call->options.gap}};
    pn_read_problem(given, &scenarios->problem);
    if (scenarios->problem.rules)
        pn_read_rules(scenarios->problem.rules, &scenarios->rules);
    scenarios->problem.size = sizeof scenarios->problem;
    scenarios->problem.rules = &scenarios->rules;
    scenarios->rules.size = sizeof scenarios->rules;
    pn_run_begin(&scenarios->run, call, NULL);
    if (stop != PANNIER_OPTIMAL)
        pn_stop(&scenarios->run, stop);
}

void pn_count_run(pn_scenarios *scenarios, size_t peak_bytes, uint64_t cells, int threads) {
    pn_lock(&scenarios->run);
    scenarios->peak_bytes = pn_max_size(scenarios->peak_bytes, peak_bytes);
    scenarios->cells += cells;
    scenarios->threads = (int)pn_max(scenarios->threads, threads);
    pn_unlock(&scenarios->run);
}

/* What the limit leaves beside all that is kept between scenarios; 0 for no limit. */
static size_t memory_left(pn_scenarios *scenarios) {
    pn_run *run = &scenarios->run;
    size_t limit = scenarios->each.memory_limit;
    pn_lock(run);
    size_t kept = run->workspace.peak;
    pn_unlock(run);
    return limit > 0 ? limit - pn_min_size(kept, limit - 1) : 0;
}

pn_call pn_scenario_call(pn_scenarios *scenarios, const pannier_options *options) {
    pn_call call = {.options = *options, .start = pn_now(), .batch = &scenarios->run};
    call.options.memory_limit = pn_min_size(options->memory_limit, memory_left(scenarios));
    return call;
}

pannier_options pn_share_of_limits(pn_scenarios *scenarios, size_t at_once) {
    pannier_options options = scenarios->each;
    if (options.memory_limit > 0)
        options.memory_limit = pn_max_size(memory_left(scenarios) / at_once, 1);
    return options;
}

pannier_result *pn_solve_scenario(pn_scenarios *scenarios, const pannier_problem *problem,
                                  const pannier_options *options) {
    pn_call call = pn_scenario_call(scenarios, options);
    pannier_status stop = PANNIER_OPTIMAL;
    size_t at_once = ++scenarios->running;
    pannier_result *result = pn_solve_one(problem, &call, false, &stop);
    at_once = pn_max_size(at_once, scenarios->running--);
    if (result->error == PANNIER_ERROR_INTERNAL)
        scenarios->unsound = true;
    pn_count_run(scenarios, at_once * result->peak_bytes, result->cells, result->threads);
    return result;
}

void pn_scenarios_end(pn_scenarios *scenarios, pannier_result *result) {
    pn_run *run = &scenarios->run;
    pn_run_end(run);
    if (result->error)
        return;
    result->peak_bytes =
        pn_max_size(result->peak_bytes, run->workspace.peak + scenarios->peak_bytes);
    result->cells += run->cells + scenarios->cells;
    result->threads =
        (int32_t)pn_max(pn_max(result->threads, scenarios->threads), pn_threads_used(run));
    result->nanoseconds = pn_now() - run->start;
}
