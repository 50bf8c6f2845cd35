/* A batch gives each thread whole problems, which beats sharing each problem among the threads.
 * Its members share one team, so the threads that run out of problems help with the hard ones. */
#include "api/call.h"
#include "api/result.h"
#include "api/solve.h"
#include "runtime/team.h"
#include "runtime/tuning.h"

#include <math.h>

typedef struct batch {
    pn_run run;
    const char *problems;
    size_t stride, count;
    size_t first, at_once; /* tasks start at this problem, and take this many each */
    pannier_result **results;
    pannier_options each;
} batch;

static const pannier_problem *problem_at(const batch *b, size_t i) {
    return (const pannier_problem *)(b->problems + i * b->stride);
}

static pannier_result *solve_member(batch *b, size_t i) {
    return pn_solve_one(problem_at(b, i),
                        &(pn_call){.options = b->each, .start = pn_now(), .batch = &b->run}, false);
}

static void solve_some(void *context, size_t index) {
    batch *b = context;
    size_t first = b->first + index * b->at_once;
    pn_report(&b->run);
    for (size_t i = first; i < pn_min_size(first + b->at_once, b->count); i++)
        if (!b->results[i])
            b->results[i] = solve_member(b, i);
}

/* Easy problems take microseconds, so the first ones are solved here until it is clear that threads
 * would pay: by the items to come, or by the time that has passed. */
static void solve_first_alone(batch *b) {
    size_t items = 0;
    for (size_t i = 0; i < b->count && items < pn_tuning.batch_items; i++)
        items += pn_min_size(problem_at(b, i)->n, pn_tuning.batch_items) + pn_tuning.problem_items;
    b->at_once = 1;
    for (b->first = 0; items < pn_tuning.batch_items && b->first < b->count &&
                       pn_now() - b->run.start < pn_tuning.batch_nanoseconds;
         b->first++)
        solve_some(b, 0);
}

/* Returns how many problems it may have had in hand at once. */
static size_t solve_the_rest(batch *b) {
    size_t left = b->count - b->first;
    size_t threads = left > 1 ? pn_min_size(pn_threads_planned(&b->run), left) : 1;
    if (b->each.memory_limit > 0)
        b->each.memory_limit = pn_max_size(b->each.memory_limit / threads, 1);
    b->at_once = (size_t)pn_clamp(left / threads / pn_tuning.tasks_per_thread, 1,
                                  (int64_t)pn_tuning.batch_problems);
    pn_parallel_for(&b->run, (left + b->at_once - 1) / b->at_once, INFINITY, solve_some, b);
    return threads;
}

static bool is_as_good(const pannier_problem *given, const pannier_result *a,
                       const pannier_result *b) {
    pannier_problem problem;
    if (a->error != PANNIER_OK || a->selection_count != b->selection_count)
        return a->error == PANNIER_OK && a->selection_count > b->selection_count;
    pn_read_problem(given, &problem);
    bool minimize = problem.rules && problem.rules->flags & PANNIER_MINIMIZE;
    return minimize ? a->value <= b->value : a->value >= b->value;
}

/* What did not fit beside the others gets the whole limit. A stop may cut that attempt short, and
 * then the first result can be the better one. */
static void retry_alone(batch *b, size_t i) {
    pannier_result *first = b->results[i];
    if (first->status != PANNIER_MEMORY_LIMIT || pn_stopped(&b->run))
        return;
    pannier_result *second = solve_member(b, i);
    bool better = is_as_good(problem_at(b, i), second, first);
    b->results[i] = better ? second : first;
    pannier_result_free(better ? first : second);
}

static void solve_batch(const pn_call *call, pn_error error, void *context) {
    batch *b = context;
    for (size_t i = 0; error.code != PANNIER_OK && i < b->count; i++)
        b->results[i] = pn_result_failed(error);
    if (error.code != PANNIER_OK)
        return;
    pn_run_begin(&b->run, call, NULL);
    b->each = call->options; /* the batch's own run keeps the time and reports progress */
    b->each.time_limit = 0;
    b->each.progress = NULL;
    solve_first_alone(b);
    bool crowded = solve_the_rest(b) > 1;
    b->each.memory_limit = call->options.memory_limit;
    for (size_t i = b->first; i < b->count && crowded; i++)
        retry_alone(b, i);
    pn_run_end(&b->run);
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
    batch b = {.problems = (const char *)problems,
               .stride = first.size,
               .count = count,
               .results = results};
    pn_make_call(options, solve_batch, &b);
    return PANNIER_OK;
}
