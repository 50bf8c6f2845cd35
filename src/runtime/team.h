/* Tasks. A call has one team: its own thread, and helpers that come and go with its share of the
 * process's threads. No result may depend on how many there are, or on which runs what. */
#ifndef PN_TEAM_H
#define PN_TEAM_H

#include "runtime/run.h"

typedef void pn_task(void *context, size_t index);

/* Calls task(context, i) for each i below count, and waits. `work` is about how many sparse states
 * take as long as all of them together; little work stays on this thread. Tasks may open loops of
 * their own. */
void pn_parallel_for(pn_run *run, size_t count, double work, pn_task *task, void *context);

/* The same with at most `width` tasks at once. They start in order, so each may wait for earlier
 * ones. */
void pn_pipeline(pn_run *run, size_t count, size_t width, double work, pn_task *task,
                 void *context);

/* The threads to cut work for. The first call may read files. */
size_t pn_threads_planned(const pn_run *run);

static inline int pn_threads_used(const pn_run *run) {
    return run->shared ? run->team->threads : 1;
}

void pn_team_end(pn_run *run);

#endif
