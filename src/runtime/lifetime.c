/* Sets a run up from the caller's options, and releases its threads and memory at the end. */
#include "runtime/lifetime.h"

#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

void pn_run_begin(pn_run *run, const pn_call *call, pn_scratch *scratch) {
    const pannier_options *options = &call->options;
    bool timed = options->time_limit > 0 && options->time_limit < 1e9;
    *run = (pn_run){
        .options = *options,
        .batch = call->batch,
        .host = call->host,
        .caller = pthread_self(),
        .start = call->start,
        .deadline = timed ? call->start + (int64_t)(options->time_limit * 1e9) : INT64_MAX,
        .next_report = call->start + pn_tuning.report_nanoseconds,
        .team = call->batch ? call->batch->team : &run->own_team,
        .workspace.limit = options->memory_limit ? options->memory_limit : SIZE_MAX,
        .workspace.pages.page_bytes = pn_tuning.page_bytes,
        .workspace.scratch = scratch,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

void pn_run_end(pn_run *run) {
    pn_team_end(run);
    pn_workspace_end(&run->workspace);
    if (run->stats)
        pn_stats_end(run);
    if (run->shared)
        pthread_mutex_destroy(&run->lock);
}
