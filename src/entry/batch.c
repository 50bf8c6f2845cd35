/* pannier_solve_batch.
 *
 * A batch gives each thread whole problems, which beats sharing each problem among the threads.
 * Its members share one team, so the threads that run out of problems help with the hard ones. */
#include "api/call.h"
#include "api/result.h"
#include "entry/answer.h"
#include "runtime/parallel_for.h"
#include "runtime/team.h"
#include "runtime/tuning.h"

#include <math.h>

typedef struct batch_call {
    pn_run run;
    const char *problems;
    size_t stride, count;
    size_t first, at_once; /* tasks start at this problem, and take this many each */
    pannier_result **results;
    pannier_options each;
} batch_call;

static const pannier_problem *problem_at(const batch_call *batch, size_t i) {
    return (const pannier_problem *)(batch->problems + i * batch->stride);
}

static pannier_result *solve_member(batch_call *batch, size_t i) {
    return pn_answer(problem_at(batch, i),
                     &(pn_call){.options = batch->each, .start = pn_now(), .batch = &batch->run});
}

static void solve_some(void *context, size_t index) {
    batch_call *batch = context;
    size_t first = batch->first + index * batch->at_once;
    pn_report(&batch->run);
    for (size_t i = first; i < pn_min_size(first + batch->at_once, batch->count); i++)
        if (!batch->results[i])
            batch->results[i] = solve_member(batch, i);
}

/* Easy problems take microseconds, so the first ones are solved here until it is clear that threads
 * would pay: by the items to come, or by the time that has passed. */
static void solve_first_alone(batch_call *batch) {
    size_t items = 0;
    for (size_t i = 0; i < batch->count && items < pn_tuning.batch_items; i++)
        items +=
            pn_min_size(problem_at(batch, i)->n, pn_tuning.batch_items) + pn_tuning.problem_items;
    batch->at_once = 1;
    for (batch->first = 0; items < pn_tuning.batch_items && batch->first < batch->count &&
                           pn_now() - batch->run.start < pn_tuning.batch_nanoseconds;
         batch->first++)
        solve_some(batch, 0);
}

/* Returns how many problems it may have had in hand at once. */
static size_t solve_the_rest(batch_call *batch) {
    size_t left = batch->count - batch->first;
    size_t threads = left > 1 ? pn_min_size(pn_threads_planned(&batch->run), left) : 1;
    if (batch->each.memory_limit > 0)
        batch->each.memory_limit = pn_max_size(batch->each.memory_limit / threads, 1);
    batch->at_once = (size_t)pn_clamp(left / threads / pn_tuning.tasks_per_thread, 1,
                                      (int64_t)pn_tuning.batch_problems);
    pn_parallel_for(&batch->run, (left + batch->at_once - 1) / batch->at_once, INFINITY, solve_some,
                    batch);
    return threads;
}

static bool is_as_good(const pannier_problem *given, const pannier_result *second,
                       const pannier_result *first) {
    pannier_problem problem;
    if (second->error != PANNIER_OK || second->selection_count != first->selection_count)
        return second->error == PANNIER_OK && second->selection_count > first->selection_count;
    pn_read_problem(given, &problem);
    bool minimize = problem.rules && problem.rules->flags & PANNIER_MINIMIZE;
    return minimize ? second->value <= first->value : second->value >= first->value;
}

/* What did not fit beside the others gets the whole limit. A stop may cut that attempt short, and
 * then the first result can be the better one. */
static void retry_alone(batch_call *batch, size_t i) {
    pannier_result *first = batch->results[i];
    const pannier_explanation *explanation = first->explanation;
    bool lacked_memory = first->status == PANNIER_MEMORY_LIMIT ||
                         (explanation && explanation->status == PANNIER_MEMORY_LIMIT);
    if (!lacked_memory || pn_stopped(&batch->run))
        return;
    pannier_result *second = solve_member(batch, i);
    bool better = is_as_good(problem_at(batch, i), second, first);
    batch->results[i] = better ? second : first;
    pannier_result_free(better ? first : second);
}

static void solve_batch(const pn_call *call, pn_error error, void *context) {
    batch_call *batch = context;
    for (size_t i = 0; error.code != PANNIER_OK && i < batch->count; i++)
        batch->results[i] = pn_result_failed(error);
    if (error.code != PANNIER_OK)
        return;
    pn_run_begin(&batch->run, call, NULL);
    batch->each = call->options; /* the batch's own run keeps the time and reports progress */
    batch->each.time_limit = 0;
    batch->each.progress = NULL;
    solve_first_alone(batch);
    bool shared_memory = solve_the_rest(batch) > 1;
    batch->each.memory_limit = call->options.memory_limit;
    for (size_t i = batch->first; i < batch->count && shared_memory; i++)
        retry_alone(batch, i);
    pn_run_end(&batch->run);
}

pannier_error pannier_solve_batch(const pannier_problem *problems, size_t count,
                                  const pannier_options *options, pannier_result **results) {
    pannier_problem first;
    if (count == 0)
        return PANNIER_OK;
    if (!results || pn_read_problem(problems, &first).code != PANNIER_OK)
        return PANNIER_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) /* a call that is made again keeps what it has */
        results[i] = NULL;
    batch_call batch = {.problems = (const char *)problems,
                        .stride = first.size,
                        .count = count,
                        .results = results};
    pn_make_call(options, solve_batch, &batch);
    return PANNIER_OK;
}
