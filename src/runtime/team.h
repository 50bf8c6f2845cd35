/* How many threads a call gets. That is all that the library decides: OpenMP schedules the tasks.
 *
 * The process has one budget of threads: the default number, or the most that a call has been
 * granted since no call was sharing work. The calls that have work to share divide it equally. No
 * result may depend on a call's share, or on which thread runs what. */
#ifndef PN_TEAM_H
#define PN_TEAM_H

#include "runtime/run.h"

/* The threads to cut work for, which are those requested. The first call may read files. */
size_t pn_threads_planned(const pn_run *run);

/* The same for a loop of this much work, or 1 if the call is still too short for threads. */
size_t pn_threads_for(const pn_run *run, double work);

static inline int pn_threads_used(const pn_run *run) {
    return run->shared ? run->team->granted : 1;
}

/* Notes that the run has this much work for tasks. True once it has had enough to pay for
 * starting threads; from then on the call has a share of the budget. */
bool pn_add_shareable_work(pn_run *run, double work);

int pn_thread_budget(void);

/* The call's share at this moment; at least 1. */
int pn_thread_share(const pn_team *team);

/* Gives the share up. */
void pn_team_end(pn_run *run);

#endif
